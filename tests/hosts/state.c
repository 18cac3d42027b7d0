// Saving and restoring the memory.

#include "consequent/base.h"
#include "lv2/names.h"
#include "tests/hosts/support/notes.h"
#include "tests/hosts/support/snapshot.h"
#include "tests/support/test.h"

#include <zlib.h>

#include <string.h>

#define FIRST_REFUSED CQ_MEMORY_URI CQ_REFUSED_SUFFIX "1"
#define SECOND_REFUSED CQ_MEMORY_URI CQ_REFUSED_SUFFIX "2"

static host* restored(snapshot* saved)
{
  host* h = host_new((host_options){.block = 1024});
  assert_int_equal(snapshot_restore(h, saved), LV2_STATE_SUCCESS);
  return h;
}

static void assert_status(host* h, cq_status status)
{
  host_run_block(h, 1);
  assert_int_equal(host_get(h, "status"), status);
}

static void assert_saves(host* h, const char* key, const cq_bytes* expected)
{
  snapshot saved = snapshot_save(h);
  assert_true(snapshot_same_bytes(snapshot_find(&saved, key), expected));
  snapshot_free(&saved);
}

TEST(a_new_instance_goes_on_from_what_was_saved)
{
  snapshot saved = snapshot_of_melody(TUNE);
  assert_int_equal(saved.count, 6);
  host* h = restored(&saved);
  assert_true(snapshot_is_current(h, &saved));
  host_set(h, "mode", 1);
  host_roll(h, 1);
  host_run_to(h, 10);
  const own_notes notes = notes_all(h);
  assert_true(notes.count >= 8 && notes_share(&notes, TUNE) == 1);
  assert_int_equal(host_get(h, "notes_learnt"), TUNE_NOTES);
  assert_int_equal(h->notices.count, 0);
  snapshot_free(&saved);
  host_free(h);
}

TEST(saving_includes_what_the_worker_has_not_heard)
{
  snapshot expected = snapshot_of_melody(TUNE);
  host* h = host_new((host_options){0});
  h->worker = WORKER_STALLED;
  host_roll(h, 1);
  host_run_to(h, host_melody(h, 0, TUNE));
  assert_true(snapshot_is_current(h, &expected));
  snapshot_free(&expected);
  host_free(h);
}

TEST(what_was_queued_before_a_restore_stays_out_of_the_new_memory)
{
  snapshot saved = snapshot_of_melody(TUNE);
  host* h = host_new((host_options){0});
  h->worker = WORKER_STALLED;
  host_run_to(h, host_melody(h, 0, "C3 D3 E3"));
  snapshot_restore(h, &saved);
  h->worker = WORKER_SOUND;
  host_run_to(h, 12);
  assert_true(snapshot_is_current(h, &saved));
  snapshot_free(&saved);
  host_free(h);
}

TEST(saving_and_presets_of_ports_do_not_disturb_the_music)
{
  own_notes passes[2];
  for (int pass = 0; pass < 2; ++pass) {
    host* h = host_new((host_options){0});
    host_roll(h, 1);
    host_melody(h, 0, TUNE);
    for (int step = 1; step < 50; ++step) {
      host_run_to(h, step * 0.37);
      if (pass) {
        snapshot saved = snapshot_save(h);
        snapshot_free(&saved);
        assert_int_equal(snapshot_restore(h, &(snapshot){.count = 0}), LV2_STATE_SUCCESS);
      }
    }
    assert_int_equal(host_get(h, "notes_learnt"), TUNE_NOTES);
    passes[pass] = notes_all(h);
    host_free(h);
  }
  notes_assert_equal(&passes[1], &passes[0]);
}

TEST(a_preset_of_a_style_alone_is_played_and_keeps_the_memory)
{
  snapshot memory = snapshot_of_melody("C#3 D#3 F3 G#3 A#3 G#3 F3*2");
  snapshot tune = snapshot_of_melody(TUNE);
  const cq_bytes* journal = snapshot_find(&tune, CQ_MEMORY_URI);
  snapshot preset = {.count = 0};
  cq_put(snapshot_add(&preset, CQ_OWN_STYLE_URI), journal->data, journal->size);
  host* h = restored(&memory);
  assert_int_equal(snapshot_restore(h, &preset), LV2_STATE_SUCCESS);
  host_set(h, "style", 1);
  host_set(h, "mode", 1);
  host_roll(h, 1);
  host_run_to(h, 10);
  const own_notes notes = notes_all(h);
  assert_true(notes_share(&notes, TUNE) > 0.8);
  assert_true(snapshot_is_current(h, &memory));
  assert_saves(h, CQ_OWN_STYLE_URI, journal);
  snapshot_free(&preset);
  snapshot_free(&tune);
  snapshot_free(&memory);
  host_free(h);
}

TEST(quantised_music_takes_at_most_eight_bytes_a_note)
{
  const size_t count = 400;
  cq_random random = {1};
  host* h = host_new((host_options){.block = 1024});
  host_set(h, "generate", 0);
  host_roll(h, 1);
  double seconds = 0;
  for (size_t i = 0; i < count; ++i) {
    const double length = 0.125 * (double)(1 + cq_random_below(&random, 4));
    host_note(h, seconds, length, (uint8_t)(48 + cq_random_below(&random, 36)));
    seconds += length;
  }
  host_run_to(h, seconds + 10);
  snapshot saved = snapshot_save(h);
  assert_int_equal(host_get(h, "notes_learnt"), count);
  assert_in_range(snapshot_find(&saved, CQ_MEMORY_URI)->size, 1, 8 * count);
  snapshot_free(&saved);
  host_free(h);
}

TEST(learning_marks_the_session_as_changed_now_and_then_and_at_the_end)
{
  host* h = host_new((host_options){0});
  host_roll(h, 1);
  host_melody(h, 0, TUNE);
  double last_learnt = 0;
  while (host_seconds(h) < 30) {
    const double start = host_seconds(h);
    const float learnt = host_get(h, "notes_learnt");
    host_run_block(h, 1024);
    last_learnt = host_get(h, "notes_learnt") > learnt ? start : last_learnt;
  }
  assert_in_range(h->notices.count, 2, 12);
  for (size_t i = 1; i < h->notices.count; ++i) {
    assert_true(h->notices.items[i].frame - h->notices.items[i - 1].frame >= host_frames(h, 1));
  }
  assert_true(h->notices.items[h->notices.count - 1].frame >= host_frames(h, last_learnt));
  host_free(h);
}

TEST(a_change_is_announced_once_the_buffer_has_room)
{
  host* h = host_new((host_options){0});
  h->output_capacity = sizeof(LV2_Atom_Sequence);
  host_run_to(h, host_melody(h, 0, "C4 D4") + 12);
  h->output_capacity = 1024;
  host_run_to(h, 20);
  assert_int_equal(h->notices.count, 1);
  host_free(h);
}

// The version follows four bytes of signature, and the last four are a checksum.
static void make_newer(cq_bytes* journal)
{
  ++journal->data[4];
  const size_t end = journal->size - 4;
  const uLong checksum = crc32(0, journal->data, (uInt)end);
  for (size_t i = 0; i < 4; ++i) {
    journal->data[end + i] = (uint8_t)(checksum >> (8 * i));
  }
}

TEST(a_journal_that_cannot_be_read_is_refused_and_carried_along)
{
  snapshot good = snapshot_of_melody(TUNE);
  snapshot damaged = snapshot_of_melody("C4 D4 E4");
  snapshot too_new = snapshot_of_melody("F4 G4 A4");
  cq_bytes* cut = snapshot_find(&damaged, CQ_MEMORY_URI);
  cq_bytes* later = snapshot_find(&too_new, CQ_MEMORY_URI);
  --cut->size;
  make_newer(later);

  host* h = restored(&good);
  assert_int_not_equal(snapshot_restore(h, &damaged), LV2_STATE_SUCCESS);
  assert_status(h, CQ_DAMAGED);
  assert_non_null(strstr(h->log, cq_status_text(CQ_DAMAGED)));
  for (int again = 0; again < 2; ++again) {
    assert_int_not_equal(snapshot_restore(h, &too_new), LV2_STATE_SUCCESS);
  }
  assert_status(h, CQ_TOO_NEW);
  assert_non_null(strstr(h->log, cq_status_text(CQ_TOO_NEW)));
  assert_true(snapshot_is_current(h, &good));

  snapshot autosave = snapshot_save(h);
  assert_int_equal(autosave.count, 8);
  host* reopened = restored(&autosave);
  host* both[] = {h, reopened};
  for (size_t i = 0; i < CQ_COUNT(both); ++i) {
    assert_int_equal(snapshot_restore(both[i], &good), LV2_STATE_SUCCESS);
    assert_status(both[i], CQ_OK);
    assert_saves(both[i], FIRST_REFUSED, cut);
    assert_saves(both[i], SECOND_REFUSED, later);
    host_free(both[i]);
  }
  snapshot_free(&autosave);
  snapshot_free(&too_new);
  snapshot_free(&damaged);
  snapshot_free(&good);
}

// Would wait for ever, if the worker were kept out.
static LV2_State_Status work_while_storing(LV2_State_Handle handle, uint32_t key, const void* value,
                                           size_t size, uint32_t type, uint32_t flags)
{
  (void)value, (void)size, (void)type, (void)flags;
  host* h = handle;
  if (key == host_map(h, CQ_MEMORY_URI)) {
    host_run_to(h, host_melody(h, 0, TUNE) + 2);
  }
  return LV2_STATE_SUCCESS;
}

TEST(it_answers_while_the_memory_is_being_stored)
{
  host* h = host_new((host_options){.block = 1024});
  host_roll(h, 1);
  const LV2_State_Interface* saver =
      lilv_instance_get_extension_data(h->instance, LV2_STATE__interface);
  assert_int_equal(
      saver->save(lilv_instance_get_handle(h->instance), work_while_storing, h, 0, NULL),
      LV2_STATE_SUCCESS);
  assert_true(h->output.count > h->input.count);
  host_free(h);
}

TEST(carla_keeps_the_gesture_and_does_not_bring_back_a_cleared_network)
{
  static const char* const gestures[] = {"72 60", ""};
  host* h = host_new((host_options){.kind = HOST_CARLA});
  snapshot project = {.count = 0};
  for (size_t i = 0; i < CQ_COUNT(gestures); ++i) {
    host_set_text(h, host_seconds(h), CQ_GESTURE_URI, gestures[i]);
    host_set_path(h, host_seconds(h), CQ_NETWORK_URI,
                  i ? "" : CQ_SOURCE_DIR "/engine/ensemble/shipped.net");
    host_run_to(h, host_seconds(h) + 0.1);
    snapshot_save_over(h, &project);
    snapshot wanted = snapshot_save(h);
    host* reopened = host_new((host_options){.kind = HOST_CARLA});
    assert_int_equal(snapshot_restore(reopened, &project), LV2_STATE_SUCCESS);
    assert_string_equal(reopened->log, "");
    assert_int_equal(wanted.count, project.count);
    for (size_t k = 0; k < wanted.count; ++k) {
      assert_saves(reopened, wanted.entries[k].key, &wanted.entries[k].value);
    }
    snapshot_free(&wanted);
    host_free(reopened);
  }
  snapshot_free(&project);
  host_free(h);
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_new_instance_goes_on_from_what_was_saved),
      cmocka_unit_test(it_answers_while_the_memory_is_being_stored),
      cmocka_unit_test(saving_includes_what_the_worker_has_not_heard),
      cmocka_unit_test(what_was_queued_before_a_restore_stays_out_of_the_new_memory),
      cmocka_unit_test(saving_and_presets_of_ports_do_not_disturb_the_music),
      cmocka_unit_test(a_preset_of_a_style_alone_is_played_and_keeps_the_memory),
      cmocka_unit_test(quantised_music_takes_at_most_eight_bytes_a_note),
      cmocka_unit_test(learning_marks_the_session_as_changed_now_and_then_and_at_the_end),
      cmocka_unit_test(a_change_is_announced_once_the_buffer_has_room),
      cmocka_unit_test(a_journal_that_cannot_be_read_is_refused_and_carried_along),
      cmocka_unit_test(carla_keeps_the_gesture_and_does_not_bring_back_a_cleared_network),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
