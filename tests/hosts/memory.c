// The memory that the musician commands, and what must never command it.

#include "consequent/base.h"
#include "lv2/audio/messages.h"
#include "lv2/names.h"
#include "tests/hosts/support/notes.h"
#include "tests/hosts/support/snapshot.h"
#include "tests/support/test.h"

#include <lv2/patch/patch.h>

#include <string.h>

// Has learnt takes of 18, 3 and 5 notes.
static host* with_three_takes(void)
{
  host* h = host_playing(TUNE);
  host_set(h, "generate", 0);
  host_melody(h, 20, "C4 D4 E4");
  host_melody(h, 32, "A3 B3 C4 E4 A4");
  host_run_to(h, 44);
  return h;
}

TEST(takes_are_deleted_and_forgotten_and_come_back_with_undo)
{
  host* h = with_three_takes();
  snapshot whole = snapshot_save(h);
  const size_t notices = h->notices.count;
  assert_int_equal(notes_learnt_after(h, "delete-take 2"), TUNE_NOTES + 5);
  assert_true(h->notices.count > notices);
  assert_int_equal(notes_learnt_after(h, "undo"), TUNE_NOTES + 8);
  assert_int_equal(notes_learnt_after(h, "delete-take 4"), TUNE_NOTES + 8);
  assert_int_equal(notes_learnt_after(h, "forget"), 0);
  assert_int_equal(notes_learnt_after(h, "undo"), TUNE_NOTES + 8);
  assert_true(snapshot_is_current(h, &whole));
  assert_int_equal(notes_learnt_after(h, "undo-take"), TUNE_NOTES + 3);
  snapshot_free(&whole);
  host_free(h);
}

TEST(undo_brings_back_the_memory_that_a_preset_replaced)
{
  snapshot preset = snapshot_of_melody("C4 D4");
  host* h = with_three_takes();
  snapshot before = snapshot_save(h);
  snapshot_restore(h, &preset);
  assert_int_equal(notes_learnt_after(h, "undo"), TUNE_NOTES + 8);
  assert_true(snapshot_is_current(h, &before));
  snapshot_free(&before);
  snapshot_free(&preset);
  host_free(h);
}

TEST(a_preset_loaded_after_forgetting_is_undone_before_the_forgetting)
{
  snapshot preset = snapshot_of_melody("C4 D4");
  host* h = with_three_takes();
  assert_int_equal(notes_learnt_after(h, "forget"), 0);
  snapshot_restore(h, &preset);
  assert_int_equal(notes_learnt_after(h, "undo"), 0);
  assert_int_equal(notes_learnt_after(h, "undo"), TUNE_NOTES + 8);
  snapshot_free(&preset);
  host_free(h);
}

TEST(no_port_and_no_saved_key_can_forget)
{
  host* h = with_three_takes();
  snapshot before = snapshot_save(h);
  snapshot preset = {.count = 0};
  cq_put(snapshot_add(&preset, CQ_COMMAND_URI), "forget", sizeof("forget"));
  snapshot_restore(h, &preset);
  host_run_to(h, 45);
  for (uint32_t i = 0; i < lilv_plugin_get_num_ports(h->plugin); ++i) {
    const float usual = h->ports[i];
    const float values[] = {0, 1, 1e6F, usual};
    for (size_t v = 0; v < CQ_COUNT(values); ++v) {
      h->ports[i] = values[v];
      host_run_block(h, 1024);
    }
  }
  assert_true(snapshot_is_current(h, &before));

  notes_learnt_after(h, "forget");
  snapshot after = snapshot_save(h);
  assert_null(snapshot_find(&after, CQ_COMMAND_URI));
  snapshot_free(&after);
  snapshot_free(&preset);
  snapshot_free(&before);
  host_free(h);
}

static bool has_own_style(host* h)
{
  snapshot saved = snapshot_save(h);
  const bool same = snapshot_same_bytes(snapshot_find(&saved, CQ_OWN_STYLE_URI),
                                        snapshot_find(&saved, CQ_MEMORY_URI));
  snapshot_free(&saved);
  return same;
}

TEST(make_style_copies_the_memory_but_not_when_a_preset_presses_it)
{
  host* h = with_three_takes();
  snapshot_restore(h, &(snapshot){.count = 0});
  host_run_block(h, 256);
  host_set(h, "make_style", 1);
  host_run_to(h, 45);
  assert_false(has_own_style(h));
  host_set(h, "make_style", 0);
  host_run_block(h, 256);
  host_press(h, "make_style");
  assert_true(has_own_style(h));
  host_free(h);
}

// What it plays from memory after the tune, and perhaps an older take of 80 notes.
static own_notes remembered(bool older_take, float horizon)
{
  host* h = host_playing("");
  host_set(h, "generate", 0);
  for (int bar = 0; older_take && bar < 10; ++bar) {
    host_melody(h, 2 * bar, "G4/2 A4/2 B4/2 G5/2 F#5/2 A4/2 B4/2 E5/2");
  }
  host_run_to(h, host_melody(h, 30, TUNE) + 10);
  snapshot before = snapshot_save(h);
  host_set(h, "horizon", horizon);
  host_run_to(h, 52);
  host_locate(h, 0);
  host_set(h, "mode", 1);
  host_set(h, "generate", 1);
  host_run_to(h, 80);
  const own_notes notes = notes_all(h);
  assert_true(snapshot_is_current(h, &before));
  snapshot_free(&before);
  host_free(h);
  return notes;
}

TEST(a_take_beyond_the_horizon_is_saved_but_shapes_nothing)
{
  const own_notes without = remembered(false, 0);
  const own_notes faded = remembered(true, TUNE_NOTES);
  const own_notes with = remembered(true, 0);
  notes_assert_equal(&faded, &without);
  assert_true(notes_mean_pitch(&with) != notes_mean_pitch(&without));
}

// The first pitch of the gesture in the plugin's latest message.
static int shown_pitch(const host* h, size_t replies)
{
  size_t count = 0;
  cq_event event = {0};
  LV2_URID_Map map = h->map;
  const cq_urids urids = cq_urids_map(&map);
  for (size_t i = 0; i < h->replies.count; ++i) {
    const host_message* reply = &h->replies.items[i];
    LV2_Atom atoms[64] = {{reply->size, reply->type}};
    memcpy(atoms + 1, reply->bytes, CQ_MIN(reply->size, sizeof(atoms) - sizeof(atoms[0])));
    count += cq_read_event(&urids, atoms, &event);
  }
  assert_int_equal(count, replies);
  return event.gesture.pitches[0];
}

TEST(the_gesture_is_saved_restored_and_shown)
{
  host* h = host_new((host_options){0});
  snapshot blank = snapshot_save(h);
  host_set_text(h, 0, CQ_GESTURE_URI, "72 60");
  host_run_to(h, 0.1);
  assert_int_equal(h->notices.count, 1);
  assert_int_equal(shown_pitch(h, 1), 72);
  snapshot drawn = snapshot_save(h);
  host_free(h);

  h = host_new((host_options){0});
  snapshot_restore(h, &drawn);
  snapshot_restore(h, &(snapshot){.count = 0});
  snapshot at_once = snapshot_save(h);
  assert_true(snapshot_same_bytes(snapshot_find(&at_once, CQ_GESTURE_URI),
                                  snapshot_find(&drawn, CQ_GESTURE_URI)));
  const LV2_Atom_Object_Body get = {0, host_map(h, LV2_PATCH__Get)};
  host_send(h, 1, h->forge.Object, &get, sizeof(get));
  host_run_to(h, 2);
  assert_int_equal(shown_pitch(h, 2), 72);
  snapshot_restore(h, &blank);
  host_run_to(h, 3);
  assert_int_equal(shown_pitch(h, 3), 0);
  assert_int_equal(h->notices.count, 0);
  snapshot_free(&at_once);
  snapshot_free(&drawn);
  snapshot_free(&blank);
  host_free(h);
}

TEST(a_preset_saved_from_a_fresh_instance_wipes_nothing)
{
  snapshot preset = snapshot_of_melody("");
  host* h = with_three_takes();
  notes_learnt_after(h, "make-style");
  assert_int_equal(snapshot_restore(h, &preset), LV2_STATE_SUCCESS);
  assert_int_equal(notes_learnt_after(h, "next"), TUNE_NOTES + 8);
  assert_true(has_own_style(h));
  snapshot_free(&preset);
  host_free(h);
}

TEST(undo_outlasts_saving_and_reopening)
{
  snapshot preset = snapshot_of_melody("C4 D4");
  host* h = with_three_takes();
  snapshot before = snapshot_save(h);
  snapshot_restore(h, &preset);
  snapshot session = snapshot_save(h);
  host_free(h);

  h = host_new((host_options){0});
  assert_int_equal(snapshot_restore(h, &session), LV2_STATE_SUCCESS);
  assert_true(snapshot_is_current(h, &preset));
  assert_int_equal(notes_learnt_after(h, "undo"), TUNE_NOTES + 8);
  assert_true(snapshot_is_current(h, &before));
  notes_learnt_after(h, "forget-set-aside");
  assert_int_equal(notes_learnt_after(h, "undo"), TUNE_NOTES + 8);
  snapshot_free(&session);
  snapshot_free(&before);
  snapshot_free(&preset);
  host_free(h);
}

TEST(a_short_loop_that_is_played_over_is_learnt_once)
{
  cq_random random = {1};
  host* h = host_new((host_options){0});
  host_set(h, "generate", 0);
  h->transport.loop_end = 4;
  host_roll(h, 1);
  for (int lap = 0; lap < 20; ++lap) {
    host_melody(h, 2 * lap, "C2 G2 A2 F2");
    for (int beat = 0; beat < 4; ++beat) {
      host_note(h, 2 * lap + 0.5 * beat + 0.01 + 0.03 * cq_random_unit(&random),
                0.2 + 0.2 * cq_random_unit(&random), (uint8_t)(72 + cq_random_below(&random, 8)));
    }
  }
  host_run_to(h, 41);
  assert_int_equal(host_get(h, "notes_learnt"), 4 + 20 * 4);
  host_free(h);
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(takes_are_deleted_and_forgotten_and_come_back_with_undo),
      cmocka_unit_test(undo_brings_back_the_memory_that_a_preset_replaced),
      cmocka_unit_test(a_preset_loaded_after_forgetting_is_undone_before_the_forgetting),
      cmocka_unit_test(no_port_and_no_saved_key_can_forget),
      cmocka_unit_test(make_style_copies_the_memory_but_not_when_a_preset_presses_it),
      cmocka_unit_test(a_take_beyond_the_horizon_is_saved_but_shapes_nothing),
      cmocka_unit_test(the_gesture_is_saved_restored_and_shown),
      cmocka_unit_test(a_preset_saved_from_a_fresh_instance_wipes_nothing),
      cmocka_unit_test(undo_outlasts_saving_and_reopening),
      cmocka_unit_test(a_short_loop_that_is_played_over_is_learnt_once),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
