// The memory's limit, in a program of its own as it takes a while to reach.

#include "lv2/names.h"
#include "memory/journal/journal.h"
#include "tests/hosts/support/notes.h"
#include "tests/hosts/support/snapshot.h"
#include "tests/support/melody.h"
#include "tests/support/test.h"

#include <string.h>

static void write_journal(size_t count, cq_bytes* bytes)
{
  cq_note tune[TUNE_NOTES];
  melody_read(TUNE, (cq_metre){4, 4}, tune, TUNE_NOTES);
  for (size_t i = 0; i < TUNE_NOTES; ++i) {
    cq_note_set_gm_channel(&tune[i], CQ_DRUM_CHANNEL); // The quickest to learn
  }
  cq_journal* journal = cq_journal_new();
  while (count) {
    const size_t part = count < TUNE_NOTES ? count : TUNE_NOTES;
    assert_int_equal(cq_journal_add_take(journal, tune, part, CQ_ORIGIN_PLAYED), CQ_OK);
    count -= part;
  }
  assert_int_equal(cq_journal_write(journal, bytes), CQ_OK);
  cq_journal_free(journal);
}

TEST(at_the_limit_learning_stops_and_nothing_is_dropped)
{
  snapshot nearly_full = {.count = 0};
  write_journal(CQ_MOST_JOURNAL_NOTES - 5, snapshot_add(&nearly_full, CQ_MEMORY_URI));
  host* h = host_new((host_options){0});
  assert_int_equal(snapshot_restore(h, &nearly_full), LV2_STATE_SUCCESS);
  host_roll(h, 1);
  host_run_block(h, 1);
  assert_int_equal(host_get(h, "status"), CQ_OK);
  host_run_to(h, host_melody(h, 2, TUNE) + 10);
  assert_int_equal(host_get(h, "notes_learnt"), CQ_MOST_JOURNAL_NOTES);
  assert_int_equal(host_get(h, "status"), CQ_FULL);
  assert_true(notes_all(h).count > 0);

  // There is no room to set the memory aside, until some of it is deleted.
  snapshot preset = snapshot_of_melody("C4 D4");
  assert_int_not_equal(snapshot_restore(h, &preset), LV2_STATE_SUCCESS);
  assert_non_null(strstr(h->log, "no room"));
  assert_int_equal(notes_learnt_after(h, "undo-take"), CQ_MOST_JOURNAL_NOTES - 5);
  assert_int_equal(snapshot_restore(h, &preset), LV2_STATE_SUCCESS);

  // What is set aside keeps its room.
  host_run_to(h, host_melody(h, host_seconds(h), TUNE) + 10);
  assert_int_equal(host_get(h, "notes_learnt"), 5);
  assert_int_equal(host_get(h, "status"), CQ_FULL);
  assert_int_equal(notes_learnt_after(h, "undo"), CQ_MOST_JOURNAL_NOTES - 2);
  snapshot_free(&preset);
  snapshot_free(&nearly_full);
  host_free(h);
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(at_the_limit_learning_stops_and_nothing_is_dropped),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
