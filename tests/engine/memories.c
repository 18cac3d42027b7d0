// The musician's commands to the memory.

#include "consequent/base.h"
#include "memory/memory.h"
#include "memory/styles/style.h"
#include "tests/support/melody.h"
#include "tests/support/session.h"
#include "tests/support/test.h"

#include <stdlib.h>
#include <string.h>

// Lists a slot's takes by their first notes' letters, or by k if kept and ! if rejected.
static void assert_takes(session* s, cq_slot slot, const char* expected)
{
  cq_journal* journal = cq_partner_snapshot(s->partner, slot);
  assert_non_null(journal);
  char takes[32] = {0};
  for (size_t t = 0; t < cq_journal_take_count(journal); ++t) {
    const cq_take take = cq_journal_take(journal, t);
    const char marks[] = {"C D EF G A B"[take.notes[0].pitch % 12], 'k', '!'};
    takes[t] = marks[take.origin];
  }
  assert_string_equal(takes, expected);
  if (slot == CQ_SLOT_MEMORY) {
    assert_int_equal(cq_partner_report(s->partner).notes_learnt, cq_journal_note_count(journal));
  }
  cq_journal_free(journal);
}

static void play_takes(session* s, const char* letters)
{
  for (; *letters; ++letters) {
    char text[] = "X4 D4 E4 G4 F4 E4 D4 G4";
    text[0] = *letters;
    session_play(s, text, 1.0);
    session_wait_until(s, s->now + 6 * BAR);
  }
}

static session* with_takes(const char* letters)
{
  session* s = session_rolling();
  play_takes(s, letters);
  return s;
}

TEST(each_edit_can_be_undone_without_losing_later_playing)
{
  session* s = with_takes("CDEF");
  const uint64_t changes = cq_partner_report(s->partner).changes;
  session_command(s, CQ_COMMAND_DELETE_TAKE, 0);
  assert_takes(s, CQ_SLOT_MEMORY, "CDE");
  assert_true(cq_partner_report(s->partner).changes > changes);
  session_command(s, CQ_COMMAND_DELETE_TAKE, 2);
  session_command(s, CQ_COMMAND_DELETE_TAKE, 9);
  session_command(s, CQ_COMMAND_DELETE_TAKE, -3);
  play_takes(s, "G");
  assert_takes(s, CQ_SLOT_MEMORY, "CEG");
  session_command(s, CQ_COMMAND_FORGET, 0);
  session_command(s, CQ_COMMAND_FORGET, 0);
  play_takes(s, "A");
  assert_takes(s, CQ_SLOT_MEMORY, "A");
  static const char* const undone[] = {"CEGA", "CDEGA", "CDEFGA", "CDEFGA"};
  for (size_t i = 0; i < CQ_COUNT(undone); ++i) {
    session_command(s, CQ_COMMAND_UNDO, 0);
    assert_takes(s, CQ_SLOT_MEMORY, undone[i]);
  }
  session_free(s);
}

TEST(one_undo_brings_the_memory_back_after_any_number_of_presets)
{
  session* s = with_takes("CD");
  for (int i = 0; i < 12; ++i) {
    session* other = with_takes(i % 2 ? "B" : "A");
    const cq_bytes preset = session_save(other);
    session_restore(s, &preset);
    free(preset.data);
    session_free(other);
  }
  play_takes(s, "E");
  assert_takes(s, CQ_SLOT_MEMORY, "BE");
  session_command(s, CQ_COMMAND_UNDO, 0);
  assert_takes(s, CQ_SLOT_MEMORY, "CDE");
  session_free(s);
}

TEST(the_memory_becomes_the_own_style_and_stays)
{
  session* s = with_takes("CD");
  session_command(s, CQ_COMMAND_MAKE_STYLE, 0);
  play_takes(s, "E");
  session_command(s, CQ_COMMAND_MAKE_STYLE, 0);
  assert_takes(s, CQ_SLOT_OWN_STYLE, "CDE");
  session_command(s, CQ_COMMAND_UNDO, 0);
  assert_takes(s, CQ_SLOT_OWN_STYLE, "CD");
  assert_takes(s, CQ_SLOT_MEMORY, "CDE");
  session_free(s);
}

TEST(answers_are_learnt_only_when_kept_or_asked_for)
{
  session* s = with_takes("CD");
  session_command(s, CQ_COMMAND_KEEP, 1);
  session_command(s, CQ_COMMAND_KEEP, 1);
  session_command(s, CQ_COMMAND_REJECT, 2);
  assert_takes(s, CQ_SLOT_MEMORY, "CDk!");
  session_set(s, CQ_CONTROL_LEARN_OWN, 1.0F);
  play_takes(s, "EF");
  assert_takes(s, CQ_SLOT_MEMORY, "CDk!EkFk");
  session_set(s, CQ_CONTROL_LEARN, 0.0F);
  play_takes(s, "G");
  session_command(s, CQ_COMMAND_KEEP, 1);
  assert_takes(s, CQ_SLOT_MEMORY, "CDk!EkFk");
  session_free(s);
}

TEST(an_edited_memory_plays_as_if_it_had_been_restored)
{
  session* edited = with_takes("CDEFGA");
  session_command(edited, CQ_COMMAND_DELETE_TAKE, 2);
  session_wait_until(edited, edited->now + BAR);
  const cq_bytes bytes = session_save(edited);
  session* restored = session_rolling();
  session_restore(restored, &bytes);
  const cq_ticks later = edited->now;
  session_transport(edited, CQ_TRANSPORT_LOCATE, 0, (cq_metre){4, 4});
  play_takes(edited, "B");
  play_takes(restored, "B");
  assert_true(session_cues_equal(&restored->cues[0], &edited->cues[edited->cue_count - 1], later));
  free(bytes.data);
  session_free(edited);
  session_free(restored);
}

// Returns the most notes that one step learnt.
static size_t finish_steps(cq_memory* memory)
{
  size_t most = 0;
  while (cq_memory_is_busy(memory)) {
    const size_t before = cq_memory_model(memory)->notes;
    assert_int_equal(cq_memory_step(memory), CQ_OK);
    most = CQ_MAX(most, cq_memory_model(memory)->notes - before);
  }
  return most;
}

TEST(a_long_answer_is_kept_in_short_steps_and_learnt_as_if_restored)
{
  static cq_note notes[1500];
  cq_random random = {1};
  melody_read("C4/4", (cq_metre){4, 4}, notes, 1);
  for (size_t i = 1; i < CQ_COUNT(notes); ++i) {
    notes[i] = notes[0];
    notes[i].onset = (cq_ticks)i * CQ_QUARTER / 4;
    notes[i].in_bar = (int32_t)(notes[i].onset % (4 * CQ_QUARTER));
    notes[i].pitch = (uint8_t)(60 + cq_random_below(&random, 8));
  }
  cq_memory* memories[2] = {cq_memory_new(cq_journal_new())};
  for (cq_origin origin = CQ_ORIGIN_PLAYED; origin <= CQ_ORIGIN_REJECTED; ++origin) {
    assert_int_equal(cq_memory_add_take(memories[0], notes, CQ_COUNT(notes), origin), CQ_OK);
    assert_in_range(finish_steps(memories[0]), 0, 128);
  }
  assert_int_equal(cq_memory_model(memories[0])->notes, 2 * CQ_COUNT(notes));
  memories[1] = cq_memory_new(cq_journal_snapshot(cq_memory_journal(memories[0]), NULL, 0));
  cq_bytes models[2] = {{0}};
  for (size_t n = 0; n < 2; ++n) {
    cq_model_write(cq_memory_model(memories[n]), 1, &models[n]);
    cq_memory_free(memories[n]);
  }
  assert_int_equal(models[0].size, models[1].size);
  assert_memory_equal(models[0].data, models[1].data, models[0].size);
  free(models[0].data);
  free(models[1].data);
}

TEST(old_notes_fade_from_the_model_and_stay_in_the_journal)
{
  cq_note notes[10];
  const size_t count = melody_read("C4 D4 E4 F4 G4 A4 G4 F4 E4 D4", (cq_metre){4, 4}, notes, 10);
  cq_memory* memory = cq_memory_new(cq_journal_new());
  cq_memory_set_horizon(memory, 100);
  for (size_t total = count; total <= 400; total += count) {
    assert_int_equal(cq_memory_add_take(memory, notes, count, CQ_ORIGIN_PLAYED), CQ_OK);
    finish_steps(memory);
    while (cq_memory_is_stale(memory)) {
      assert_int_equal(cq_memory_rebuild(memory, 7), CQ_OK);
    }
    assert_in_range(cq_memory_model(memory)->notes, CQ_MIN(total, 100), 125);
    assert_int_equal(cq_journal_note_count(cq_memory_journal(memory)), total);
  }
  cq_memory_set_horizon(memory, 0);
  assert_int_equal(cq_memory_rebuild(memory, 400), CQ_OK);
  assert_int_equal(cq_memory_model(memory)->notes, 400);
  cq_memory_free(memory);
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(each_edit_can_be_undone_without_losing_later_playing),
      cmocka_unit_test(one_undo_brings_the_memory_back_after_any_number_of_presets),
      cmocka_unit_test(the_memory_becomes_the_own_style_and_stays),
      cmocka_unit_test(answers_are_learnt_only_when_kept_or_asked_for),
      cmocka_unit_test(an_edited_memory_plays_as_if_it_had_been_restored),
      cmocka_unit_test(a_long_answer_is_kept_in_short_steps_and_learnt_as_if_restored),
      cmocka_unit_test(old_notes_fade_from_the_model_and_stay_in_the_journal),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
