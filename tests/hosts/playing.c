// The whole plugin, as a musician meets it.

#include "consequent/base.h"
#include "consequent/event.h"
#include "lv2/names.h"
#include "tests/hosts/support/notes.h"
#include "tests/hosts/support/snapshot.h"
#include "tests/support/melody.h"
#include "tests/support/test.h"

// Rolling, and about to hear the tune.
static host* playing_tune(host_options options)
{
  host* h = host_new(options);
  host_roll(h, 1);
  host_melody(h, 0, TUNE);
  return h;
}

static double first_onset(const host* h)
{
  const own_notes notes = notes_all(h);
  assert_true(notes.count > 0);
  return (double)notes.items[0].on / h->options.rate;
}

TEST(answers_the_first_phrase_with_nothing_set)
{
  host* h = playing_tune((host_options){0});
  host_run_to(h, 30);
  const own_notes answer = notes_all(h);
  assert_true(first_onset(h) >= TUNE_SECONDS && first_onset(h) <= TUNE_SECONDS + 2);
  assert_in_range(answer.count, TUNE_NOTES / 3, TUNE_NOTES * 2);
  notes_assert_on_grid(h, &answer, 0);
  assert_true(notes_share(&answer, TUNE) == 1);
  assert_int_equal(notes_between(h, 20, 30).count, 0);
  assert_int_equal(notes_sounding(h), 0);

  cq_note tune[TUNE_NOTES];
  melody_read(TUNE, h->transport.metre, tune, TUNE_NOTES);
  size_t echoed = 0;
  for (size_t i = 0; i < answer.count && i < TUNE_NOTES; ++i) {
    echoed += answer.items[i].pitch == tune[i].pitch;
  }
  assert_true(4 * echoed < 3 * answer.count);
  host_free(h);
}

TEST(waits_as_long_as_the_pause_says)
{
  host* h = playing_tune((host_options){0});
  host_set(h, "pause", 6);
  host_run_to(h, 14);
  assert_true(first_onset(h) >= TUNE_SECONDS + 2.9 && first_onset(h) <= TUNE_SECONDS + 4);
  host_free(h);
}

TEST(falls_silent_when_the_player_returns)
{
  host* h = playing_tune((host_options){0});
  host_run_to(h, TUNE_SECONDS);
  notes_await(h);
  host_run_to(h, host_seconds(h) + CQ_SHORTEST_NOTE_SECONDS);
  const double back = host_seconds(h);
  host_note(h, back, 5, 40);
  host_run_block(h, 1);
  assert_int_equal(notes_sounding(h), 1);
  host_run_to(h, back + 5);
  assert_int_equal(notes_between(h, back, back + 5).count, 0);
  host_free(h);
}

TEST(generate_at_a_bar_line_sounds_on_that_beat_or_the_next_if_late)
{
  for (int late = 0; late < 2; ++late) {
    host* h = playing_tune((host_options){0});
    host_set(h, "mode", 1);
    host_set(h, "generate", 0);
    host_run_to(h, late ? 10.02 : 10);
    host_set(h, "generate", 1);
    host_run_to(h, 12);
    assert_true(first_onset(h) == (late ? 10.5 : 10));
    host_free(h);
  }
}

TEST(continue_mode_goes_on_until_a_stop)
{
  host* h = playing_tune((host_options){.block = 1024});
  host_set(h, "mode", 1);
  host_run_to(h, 50);
  for (int seconds = 10; seconds < 50; seconds += 4) {
    assert_true(notes_between(h, seconds, seconds + 4).count > 0);
  }
  host_roll(h, 0);
  host_run_to(h, 60);
  assert_int_equal(notes_between(h, 50, 60).count, 0);
  host_free(h);
}

TEST(continues_when_asked_for_as_many_bars_as_are_set)
{
  host* h = playing_tune((host_options){.exporting = true});
  host_set(h, "bars", 2);
  host_set(h, "pause", 8);
  host_ask_to_continue(h, TUNE_SECONDS, 4 * (cq_ticks)CQ_QUARTER);
  host_run_to(h, 20);
  const own_notes notes = notes_all(h);
  assert_true(first_onset(h) == TUNE_SECONDS + 2);
  assert_in_range(notes.items[notes.count - 1].off, host_frames(h, 13), host_frames(h, 14));
  host_free(h);
}

TEST(without_a_rolling_transport_it_keeps_the_last_tempo)
{
  host* h = host_new((host_options){0});
  host_set(h, "clock", 1);
  transport_set_tempo(&h->transport, 100);
  host_roll(h, 1);
  host_run_to(h, 1);
  host_roll(h, 0);
  host_run_to(h, host_melody(h, 2.4, TUNE) + 12);
  const own_notes answer = notes_all(h);
  notes_assert_on_grid(h, &answer, 0);
  host_free(h);
}

TEST(learn_can_be_automated)
{
  host* h = playing_tune((host_options){0});
  host_set(h, "generate", 0);
  host_set(h, "learn", 0);
  host_run_to(h, 2.02); // A block late, as in Ardour
  host_set(h, "learn", 1);
  host_run_to(h, 5.99);
  host_set(h, "learn", 0);
  host_run_to(h, 20);
  assert_int_equal(host_get(h, "notes_learnt"), 10);
  host_free(h);
}

TEST(with_learn_off_it_answers_and_the_memory_stays)
{
  host* h = playing_tune((host_options){0});
  host_set(h, "learn", 0);
  snapshot before = snapshot_save(h);
  host_run_to(h, 20);
  assert_true(notes_all(h).count > 0);
  assert_true(snapshot_is_current(h, &before));
  assert_int_equal(h->notices.count, 0);
  snapshot_free(&before);
  host_free(h);
}

TEST(a_region_that_is_looped_and_replayed_is_learnt_once)
{
  for (host_kind kind = 0; kind < HOST_SILENT; ++kind) {
    host* h = playing_tune((host_options){.kind = kind, .block = 1000});
    host_set(h, "generate", 0);
    h->transport.loop_end = 16;
    host_melody(h, 8, TUNE);
    host_melody(h, 16, TUNE);
    host_run_to(h, 24);
    host_roll(h, 0);
    host_run_to(h, 25.3);
    host_roll(h, 1);
    host_run_to(h, host_melody(h, 25.3, TUNE) + 10);
    assert_int_equal(host_get(h, "notes_learnt"), TUNE_NOTES);
    host_free(h);
  }
}

TEST(controllers_change_no_note_of_the_answer)
{
  host* clean = playing_tune((host_options){0});
  host* busy = playing_tune((host_options){0});
  for (int i = 0; i < 400; ++i) {
    host_midi(busy, i / 20.0, i % 2 ? 0xB0 : 0xE0, 1, (uint8_t)(i % 128));
  }
  host_run_to(clean, 20);
  host_run_to(busy, 20);
  const own_notes expected = notes_all(clean);
  const own_notes notes = notes_all(busy);
  notes_assert_equal(&notes, &expected);
  host_free(busy);
  host_free(clean);
}

// An answer that is interrupted, a new tempo, and then Continue mode over a loop and chords.
static own_notes rehearse(host_options options, float seed)
{
  host* h = playing_tune(options);
  host_set(h, "seed", seed);
  host_melody(h, 11.03, "B4/2 C5/2 D5 G4+B4");
  host_set(h, "split", 48);
  host_melody(h, 17.2, "C2+E2+G2*2 D2+F#2+A2*2");
  host_set_text(h, 19.3, CQ_COMMAND_URI, "next");
  host_run_to(h, 12);
  transport_set_tempo(&h->transport, 150);
  host_run_to(h, 15.2);
  host_set(h, "mode", 1);
  h->transport.loop_start = 32;
  h->transport.loop_end = 40;
  host_run_to(h, 21);
  const own_notes notes = notes_all(h);
  assert_true(notes_between(h, 18.4, 21).count > 0);
  host_free(h);
  return notes;
}

TEST(plays_the_same_notes_at_any_block_size_and_in_export)
{
  static const host_options hosts[] = {
      {.kind = HOST_SPARE, .block = 1},       {.kind = HOST_SPARE, .block = 1024},
      {.kind = HOST_ARDOUR, .block = 37},     {.kind = HOST_ARDOUR, .block = 1024},
      {.kind = HOST_CARLA, .block = 64},      {.kind = HOST_CARLA, .block = 1000},
      {.block = 1024, .exporting = true},     {.block = 128, .exporting = true},
      {.block = 512, .positions_last = true},
  };
  const own_notes expected = rehearse((host_options){0}, 7);
  for (size_t i = 0; i < CQ_COUNT(hosts); ++i) {
    const own_notes notes = rehearse(hosts[i], 7);
    notes_assert_equal(&notes, &expected);
  }
}

TEST(another_seed_plays_other_notes)
{
  const own_notes a = rehearse((host_options){0}, 1);
  const own_notes b = rehearse((host_options){0}, 2);
  size_t different = 0;
  for (size_t i = 0; i < a.count && i < b.count; ++i) {
    different += a.items[i].pitch != b.items[i].pitch;
  }
  assert_true(different > 0);
}

static own_notes answer_to_repeated_notes(double overlap)
{
  static const uint8_t pitches[] = {60, 62, 64, 64, 64, 67, 67, 60};
  host* h = host_new((host_options){0});
  host_roll(h, 1);
  for (size_t i = sizeof(pitches); i-- > 0;) {
    const bool repeated = i + 1 < sizeof(pitches) && pitches[i + 1] == pitches[i];
    host_note(h, (double)i, 1 + (repeated ? overlap : -0.01), pitches[i]);
  }
  host_run_to(h, 20);
  const own_notes notes = notes_all(h);
  assert_int_equal(notes_between(h, 0, sizeof(pitches)).count, 0);
  assert_int_equal(notes_sounding(h), 0);
  host_free(h);
  return notes;
}

TEST(a_repeated_note_that_overlaps_the_last_is_held_to_its_own_end)
{
  const own_notes touching = answer_to_repeated_notes(0);
  const own_notes overlapping = answer_to_repeated_notes(0.06);
  notes_assert_equal(&touching, &overlapping);
}

TEST(a_lost_note_off_is_mended_by_the_next_stroke_of_that_key)
{
  host* h = host_playing("r C4 E4 D4");
  host_midi(h, 0, 0x90, 60, 80);
  host_run_to(h, 5);
  assert_true(notes_between(h, 2, 5).count > 0);
  host_free(h);
}

TEST(a_late_return_from_a_rest_does_not_cut_the_phrase_in_two)
{
  host* h = host_playing("C4 D4 E4 F4 G4 E4 D4");
  host_melody(h, 4.515, "E4 F4 G4 E4 D4 D4 C4");
  host_run_to(h, 20);
  assert_int_equal(notes_between(h, 4, 4.515).count, 1);
  const own_notes answer = notes_between(h, 8, 20);
  assert_true(answer.items[answer.count - 1].on - answer.items[0].on > host_frames(h, 5));
  host_free(h);
}

TEST(nothing_starts_over_a_key_held_through_loops)
{
  for (int mode = CQ_MODE_ANSWER; mode <= CQ_MODE_CONTINUE; ++mode) {
    for (host_kind kind = 0; kind < HOST_SILENT; ++kind) {
      host* h = host_new((host_options){.kind = kind, .block = 1024});
      host_set(h, "mode", (float)mode);
      h->transport.loop_end = 4;
      host_roll(h, 1);
      host_run_to(h, host_melody(h, 0, "G4 A4 B4 D5*8") + 3);
      assert_true(first_onset(h) >= 5.3 && first_onset(h) <= 7.5);
      assert_int_equal(host_get(h, "notes_learnt"), 4);
      host_free(h);
    }
  }
}

TEST(nothing_starts_over_a_key_held_as_the_transport_starts)
{
  for (int resumes = 0; resumes < 2; ++resumes) {
    host* h = host_new((host_options){.block = 1024});
    host_set(h, "mode", CQ_MODE_CONTINUE);
    host_set(h, "generate", 0);
    host_roll(h, 1);
    host_run_to(h, host_melody(h, 0, TUNE));
    host_roll(h, 0);
    host_note(h, 9, 4, 67);
    host_run_to(h, 9.5);
    host_set(h, "generate", 1);
    host_locate(h, resumes ? transport_song(&h->transport) : 0);
    host_run_to(h, 10);
    host_roll(h, 1);
    host_run_to(h, 16);
    assert_true(first_onset(h) >= 13 && first_onset(h) <= 14);
    host_free(h);
  }
}

TEST(a_regions_note_that_the_loop_never_ends_holds_up_one_lap_only)
{
  host* h = host_new((host_options){.block = 1024});
  h->transport.loop_end = 16;
  host_roll(h, 1);
  for (int lap = 0; lap < 4; ++lap) {
    host_midi(h, host_melody(h, 8 * lap + 6, "G4 A4 B4"), 0x90, 74, 80);
  }
  host_run_to(h, 32);
  assert_int_equal(notes_between(h, 0, 16).count, 0);
  assert_true(notes_between(h, 16, 22).count > 0 && notes_between(h, 24, 30).count > 0);
  host_free(h);
}

TEST(nothing_starts_over_a_key_held_while_a_preset_is_loaded)
{
  snapshot preset = snapshot_of_melody(TUNE);
  host* h = host_playing("G4 A4*8");
  host_set(h, "mode", CQ_MODE_CONTINUE);
  host_run_to(h, 1);
  assert_int_equal(snapshot_restore(h, &preset), LV2_STATE_SUCCESS);
  host_run_to(h, 8);
  assert_true(first_onset(h) >= 4.3 && first_onset(h) <= 5);
  assert_true(snapshot_is_current(h, &preset));
  snapshot_free(&preset);
  host_free(h);
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(answers_the_first_phrase_with_nothing_set),
      cmocka_unit_test(waits_as_long_as_the_pause_says),
      cmocka_unit_test(falls_silent_when_the_player_returns),
      cmocka_unit_test(generate_at_a_bar_line_sounds_on_that_beat_or_the_next_if_late),
      cmocka_unit_test(continue_mode_goes_on_until_a_stop),
      cmocka_unit_test(continues_when_asked_for_as_many_bars_as_are_set),
      cmocka_unit_test(without_a_rolling_transport_it_keeps_the_last_tempo),
      cmocka_unit_test(learn_can_be_automated),
      cmocka_unit_test(with_learn_off_it_answers_and_the_memory_stays),
      cmocka_unit_test(a_region_that_is_looped_and_replayed_is_learnt_once),
      cmocka_unit_test(controllers_change_no_note_of_the_answer),
      cmocka_unit_test(plays_the_same_notes_at_any_block_size_and_in_export),
      cmocka_unit_test(another_seed_plays_other_notes),
      cmocka_unit_test(a_repeated_note_that_overlaps_the_last_is_held_to_its_own_end),
      cmocka_unit_test(a_lost_note_off_is_mended_by_the_next_stroke_of_that_key),
      cmocka_unit_test(a_late_return_from_a_rest_does_not_cut_the_phrase_in_two),
      cmocka_unit_test(nothing_starts_over_a_key_held_through_loops),
      cmocka_unit_test(nothing_starts_over_a_key_held_as_the_transport_starts),
      cmocka_unit_test(a_regions_note_that_the_loop_never_ends_holds_up_one_lap_only),
      cmocka_unit_test(nothing_starts_over_a_key_held_while_a_preset_is_loaded),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
