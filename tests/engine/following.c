// The transcriber on the player's clock.

#include "consequent/base.h"
#include "tests/support/melody.h"
#include "tests/support/performer.h"
#include "tests/support/test.h"

#include <math.h>

enum {
  MOST = 96
};

typedef struct {
  cq_metre metre;
  const char* text;
} tune;

static const tune tunes[] = {
    {{4, 4}, "C4 C4 G4 G4 A4 A4 G4*2 F4 F4 E4 E4 D4 D4 C4*2"},
    {{4, 4}, "E4 E4 F4 G4 G4 F4 E4 D4 C4 C4 D4 E4 E4*1.5 D4/2 D4*2"},
    {{4, 4}, "G4/2 A4/2 G4/2 F4/2 E4 C4 G4/2 A4/2 G4/2 F4/2 E4 C4 C4 G3 C4*2 C4 G3 C4*2"},
    {{3, 4}, "C4 C4 D4 B3*1.5 C4/2 D4 E4 E4 F4 E4*1.5 D4/2 C4 D4 C4 B3 C4*3"},
    {{3, 4}, "D5 G4/2 A4/2 B4/2 C5/2 D5 G4 G4 E5 C5/2 D5/2 E5/2 F#5/2 G5 G4 G4*4"},
    {{6, 8},
     "G4/2 A4/2 G4/2 E4 G4/2 C5/2 B4/2 A4/2 G4*1.5 F4/2 G4/2 F4/2 D4 F4/2 E4/2 D4/2 B3/2 C4*1.5"},
};

typedef struct {
  cq_note notes[MOST];
  cq_played played[MOST];
  size_t count;
  cq_grid grid;
  double scale;
} take;

static take written(const tune* source)
{
  take heard;
  heard.count = melody_read(source->text, source->metre, heard.notes, MOST);
  return heard;
}

static void play_on(cq_transcriber* transcriber, take* heard, performer player, cq_random* random)
{
  performer_key keys[2 * MOST];
  player.detach = 0.1;
  performer_play(&player, heard->notes, heard->count, random, keys);
  performer_transcribe(transcriber, keys, 2 * heard->count, heard->played);
  heard->grid = cq_transcriber_grid(transcriber);
  heard->scale = performer_rhythm_scale(heard->notes, heard->played, heard->count);
}

static void play(take* heard, performer player, cq_random* random)
{
  cq_transcriber* transcriber = performer_follower();
  play_on(transcriber, heard, player, random);
  cq_transcriber_free(transcriber);
}

static performer human(cq_random* random)
{
  return (performer){.tempo = 60.0 + 120.0 * cq_random_unit(random),
                     .start = 1.0 + cq_random_unit(random),
                     .jitter = 0.025,
                     .drift = cq_random_below(random, 2) ? 0.1 : -0.1};
}

// When the grid puts a time on the notes' timeline.
static double seconds_of(const cq_grid* grid, cq_ticks ticks)
{
  return (grid->clock_bar_line + (double)(ticks - grid->bar_line) * grid->stretch) *
         cq_seconds_per_tick(CQ_DEFAULT_TEMPO);
}

TEST(simple_tunes_keep_their_rhythm_and_their_bar_lines)
{
  cq_random random = {0};
  int rhythms = 0;
  int bar_lines = 0;
  for (size_t i = 0; i < 120; ++i) {
    take heard = written(&tunes[i % CQ_COUNT(tunes)]);
    const performer player = human(&random);
    play(&heard, player, &random);
    rhythms += heard.scale > 0.0;
    const cq_note* last = &heard.played[heard.count - 1].note;
    assert_int_equal(heard.grid.bar_line, last->onset - last->in_bar);
    const cq_ticks since = heard.grid.bar_line - heard.played[0].note.onset;
    bar_lines +=
        heard.scale > 0.0 &&
        llrint((double)since / fmin(heard.scale, 1.0)) % cq_metre_bar(heard.notes[0].metre) == 0;
  }
  print_message("%d rhythms, %d bar lines\n", rhythms, bar_lines);
  assert_true(rhythms >= 116);
  assert_true(bar_lines >= 100);
}

TEST(quarters_and_eighths_keep_their_values_at_both_ends_of_the_range)
{
  static const tune plain = {{4, 4},
                             "A3 B3/2 C4/2 D4 E4 F4 E4/2 D4/2 E4*2 D4 C4/2 B3/2 C4 A3 B3 G#3 A3*2"};
  cq_random random = {5U << 20U};
  for (int tempo = 60; tempo <= 180; tempo += 30) {
    take heard = written(&plain);
    play(&heard, (performer){.tempo = tempo, .start = 0.3111}, &random);
    assert_true(heard.scale == 1.0);
    int same = 0;
    for (int i = 0; i < 20; ++i) {
      performer player = human(&random);
      player.tempo = tempo / (1.0 + player.drift / 2.0);
      play(&heard, player, &random);
      same += heard.scale == 1.0;
    }
    assert_in_range(same, 16, 20);
  }
}

TEST(two_bars_give_the_tempo_and_the_next_beat)
{
  cq_random random = {1U << 20U};
  int locked = 0;
  for (size_t i = 0; i < 120; ++i) {
    take heard = written(&tunes[i % CQ_COUNT(tunes)]);
    const cq_metre metre = heard.notes[0].metre;
    while (heard.notes[heard.count - 1].onset > 2 * cq_metre_bar(metre)) {
      --heard.count;
    }
    performer player = human(&random);
    player.drift = 0.0;
    play(&heard, player, &random);
    const double ticks = 2 * cq_metre_bar(metre) + cq_metre_beat(metre);
    const double beat =
        seconds_of(&heard.grid, heard.played[0].note.onset + llrint(heard.scale * ticks));
    locked += fabs(heard.grid.tempo / player.tempo - heard.scale) < 0.04 * heard.scale &&
              fabs(beat - player.start - ticks * cq_seconds_per_tick(player.tempo)) < 0.07;
  }
  print_message("%d locked\n", locked);
  assert_true(locked >= 114);
}

TEST(exact_playing_on_the_hosts_grid_stays_on_it)
{
  for (size_t i = 0; i < CQ_COUNT(tunes); ++i) {
    take heard = written(&tunes[i]);
    play(&heard, (performer){.tempo = CQ_DEFAULT_TEMPO, .start = 0.5}, &(cq_random){0});
    for (size_t n = 0; n < heard.count; ++n) {
      assert_int_equal(heard.played[n].note.onset, heard.notes[n].onset + CQ_QUARTER);
      assert_int_equal(heard.played[n].note.deviation, 0);
    }
    assert_true(heard.grid.stretch == 1.0 && heard.grid.tempo == CQ_DEFAULT_TEMPO);
    assert_true(heard.grid.bar_line == 0 && heard.grid.clock_bar_line == 0.0);
  }
}

// Hosts round their bar lines, and the next bar line may lie off the last one's sextuplets.
TEST(exact_playing_stays_on_the_hosts_grid_when_it_tells_of_a_later_bar_line)
{
  static const cq_metre metres[] = {{4, 4}, {7, 16}};
  static const cq_ticks onsets[] = {0, 960, 1920, 2240, 2560, 2880, 3840, 4800};
  const double tick = cq_seconds_per_tick(CQ_DEFAULT_TEMPO);
  for (int i = 0; i < 6; ++i) {
    const int slip = i / 2 - 1;
    cq_transport host = {CQ_TRANSPORT_LOCATE, 0, 0, CQ_DEFAULT_TEMPO, metres[i % 2], false};
    const int32_t bar = cq_metre_bar(host.metre);
    cq_transcriber* transcriber = cq_transcriber_new();
    cq_transcriber_set_clock(transcriber, (cq_moment){0}, &host, true);
    for (size_t n = 0; n < CQ_COUNT(onsets); ++n) {
      const cq_ticks ticks = onsets[n] - (n ? slip : 0);
      cq_transcriber_key_down(transcriber, (cq_moment){(double)ticks * tick, ticks}, 0, 60, 80, 0);
    }
    const cq_moment end = {5760 * tick, 5760};
    host.change = CQ_TRANSPORT_UPDATE;
    host.bar_line = cq_floor_to(end.ticks, bar) + slip;
    cq_transcriber_set_clock(transcriber, end, &host, true);
    cq_transcriber_flush(transcriber, end);
    for (size_t n = 0; n < CQ_COUNT(onsets); ++n) {
      cq_played played;
      assert_true(cq_transcriber_next(transcriber, &played));
      assert_int_equal(played.note.onset, onsets[n] + slip);
      assert_int_equal(played.note.in_bar, onsets[n] % bar);
    }
    cq_transcriber_free(transcriber);
  }
}

TEST(exact_playing_in_another_phase_keeps_the_transports_tempo_and_metre)
{
  static const cq_metre metres[] = {{4, 4}, {3, 4}, {5, 4}, {2, 2}, {7, 8}};
  for (size_t i = 0; i < 25; ++i) {
    const cq_transport stopped = {CQ_TRANSPORT_STOP,       CQ_NOWHERE,    0,
                                  50.0F + 7.0F * (float)i, metres[i % 5], false};
    cq_transcriber* transcriber = performer_follower();
    cq_transcriber_set_clock(transcriber, (cq_moment){0}, &stopped, true);
    take heard = written(&tunes[i / 5]);
    play_on(transcriber, &heard, (performer){.tempo = stopped.tempo, .start = 0.3111},
            &(cq_random){0});
    assert_true(heard.scale == 1.0);
    assert_float_equal(heard.grid.tempo, stopped.tempo, 0.01F);
    assert_true(cq_metre_equals(heard.grid.metre, stopped.metre));
    cq_transcriber_free(transcriber);
  }
}

TEST(exact_playing_in_another_tempo_is_not_taken_for_the_hosts)
{
  static const double tempos[] = {80, 90, 96, 100, 150, 160, 180};
  for (size_t i = 0; i < 3 * CQ_COUNT(tempos); ++i) {
    take heard = written(&tunes[i % 3]);
    play(&heard, (performer){.tempo = tempos[i / 3]}, &(cq_random){0});
    assert_true(heard.scale > 0.0);
    assert_float_equal(heard.grid.tempo, (float)(tempos[i / 3] * heard.scale), 0.01F);
  }
}

TEST(one_or_two_notes_leave_the_tempo_as_it_was)
{
  for (size_t count = 1; count <= 2; ++count) {
    take heard = written(&tunes[0]);
    heard.count = count;
    play(&heard, (performer){.tempo = 77, .start = 0.3111}, &(cq_random){0});
    assert_true(heard.grid.tempo == CQ_DEFAULT_TEMPO);
    assert_true(fabs(seconds_of(&heard.grid, heard.played[0].note.onset) - 0.3111) < 0.001);
  }
}

TEST(after_a_pause_the_tempo_is_kept_and_the_phase_is_found_again)
{
  cq_random random = {2U << 20U};
  int kept[2] = {0};
  for (size_t i = 0; i < 60; ++i) {
    performer player = human(&random);
    player.drift = 0.0;
    take heard = written(&tunes[i / 2 % 5]);
    performer_key keys[4 * MOST];
    cq_played played[2 * MOST];
    performer_play(&player, heard.notes, heard.count, &random, keys);
    const size_t half = 2 * heard.count;
    // Some pauses are too short for the tracker to give the phase up by itself.
    player.start = keys[half - 2].seconds + (i % 2 ? 5.0 : 0.0) +
                   (4.0 + cq_random_unit(&random)) * 60.0 / player.tempo;
    performer_play(&player, heard.notes, heard.count, &random, keys + half);
    for (size_t k = half; k < 2 * half; ++k) {
      keys[k].index += (uint32_t)heard.count;
    }
    cq_transcriber* transcriber = performer_follower();
    performer_transcribe(transcriber, keys, 2 * half, played);
    cq_transcriber_free(transcriber);
    const double scale = performer_rhythm_scale(heard.notes, played, heard.count);
    kept[i % 2] += scale > 0.0 && played[heard.count].note.in_bar % CQ_QUARTER == 0 &&
                   performer_rhythm_scale(heard.notes, played + heard.count, heard.count) == scale;
  }
  print_message("%d and %d kept\n", kept[0], kept[1]);
  assert_true(kept[0] >= 27 && kept[1] >= 28);
}

TEST(swing_and_triplets_are_heard_as_such)
{
  static const tune swung = {{4, 4},
                             "C4/2 D4/2 E4/2 G4/2 A4 G4 E4/2 G4/2 E4/2 D4/2 C4*2 D4/2 E4/2 F4/2 "
                             "A4/2 G4 E4 D4/2 E4/2 D4/2 B3/2 C4*2"};
  static const tune triplets = {{4, 4},
                                "C4 E4/2 G4/2 A4/3 G4/3 F4/3 E4 D4/2 E4/2 F4/2 D4/2 G4/3 F4/3 E4/3 "
                                "D4 C4/2 E4/2 G4/3 A4/3 B4/3 C5*2"};
  cq_random random = {3U << 20U};
  int swings = 0;
  int threes = 0;
  for (int i = 0; i < 20; ++i) {
    performer player = {.tempo = 90 + 3 * i, .start = 0.3111, .jitter = 0.012};
    take heard = written(&triplets);
    play(&heard, player, &random);
    threes += heard.scale == 1.0;
    player.swing = i % 2 ? 0.12 : 1.0 / 6.0;
    heard = written(&swung);
    play(&heard, player, &random);
    swings += heard.scale == 1.0 && heard.played[3].note.deviation > 40;
  }
  print_message("%d swung, %d with triplets\n", swings, threes);
  assert_true(swings >= 18 && threes >= 18);
}

TEST(a_drummer_is_followed_with_the_snare_on_the_backbeat)
{
  const char* bar = "C2+F#2/2 F#2/2 D2+F#2/2 F#2/2 C2+F#2/2 C2+F#2/2 D2+F#2/2 F#2/2";
  cq_random random = {4U << 20U};
  int followed = 0;
  for (int i = 0; i < 20; ++i) {
    take heard = written(&(tune){{4, 4}, bar});
    const size_t each = heard.count;
    for (heard.count = 0; heard.count < 4 * each; ++heard.count) {
      cq_note* note = &heard.notes[heard.count];
      *note = heard.notes[heard.count % each];
      note->onset += (cq_ticks)(heard.count / each) * 4 * CQ_QUARTER;
      note->channel = CQ_DRUM_CHANNEL;
    }
    play(&heard,
         (performer){.tempo = 75 + 4 * i, .start = 0.3111, .jitter = 0.015, .spread = 0.005},
         &random);
    followed += heard.scale == 1.0 && heard.played[3].note.in_bar % (2 * CQ_QUARTER) == CQ_QUARTER;
  }
  print_message("%d followed\n", followed);
  assert_true(followed >= 18);
}

TEST(the_notes_tempo_is_whole_and_changes_once_a_beat_at_most)
{
  take heard = written(&tunes[2]);
  play(&heard, (performer){.tempo = 90, .start = 0.3111, .drift = 0.15}, &(cq_random){0});
  cq_ticks changed = heard.played[0].note.onset;
  for (size_t i = 1; i < heard.count; ++i) {
    const cq_note* note = &heard.played[i].note;
    assert_true(note->tempo == rintf(note->tempo));
    if (note->tempo != heard.played[i - 1].note.tempo) {
      assert_true(note->onset - changed >= CQ_QUARTER);
      changed = note->onset;
    }
    assert_in_range(note->length, heard.notes[i].length * 85 / 100,
                    heard.notes[i].length * 95 / 100);
  }
  assert_true(heard.played[heard.count - 1].note.tempo > 1.07F * heard.played[0].note.tempo);
}

TEST(the_hosts_grid_goes_on_after_a_player_who_ran_ahead_of_it)
{
  cq_transcriber* transcriber = performer_follower();
  take heard = written(&tunes[2]);
  play_on(transcriber, &heard, (performer){.tempo = 170, .start = 0.3111}, &(cq_random){0});
  const cq_ticks last = heard.played[heard.count - 1].note.onset;
  const cq_moment now = performer_moment(6.0);
  assert_true(last > now.ticks);
  const cq_transport rolling = {CQ_TRANSPORT_LOCATE, 0, now.ticks, CQ_DEFAULT_TEMPO, {4, 4}, false};
  cq_transcriber_set_clock(transcriber, now, &rolling, false);
  play_on(transcriber, &heard, (performer){.tempo = CQ_DEFAULT_TEMPO, .start = now.seconds},
          &(cq_random){0});
  assert_true(heard.scale == 1.0 && heard.played[0].note.onset >= last);
  assert_true(fabs(seconds_of(&heard.grid, heard.played[0].note.onset) - now.seconds) < 1e-6);
  cq_transcriber_free(transcriber);
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(simple_tunes_keep_their_rhythm_and_their_bar_lines),
      cmocka_unit_test(quarters_and_eighths_keep_their_values_at_both_ends_of_the_range),
      cmocka_unit_test(two_bars_give_the_tempo_and_the_next_beat),
      cmocka_unit_test(exact_playing_on_the_hosts_grid_stays_on_it),
      cmocka_unit_test(exact_playing_stays_on_the_hosts_grid_when_it_tells_of_a_later_bar_line),
      cmocka_unit_test(exact_playing_in_another_phase_keeps_the_transports_tempo_and_metre),
      cmocka_unit_test(exact_playing_in_another_tempo_is_not_taken_for_the_hosts),
      cmocka_unit_test(one_or_two_notes_leave_the_tempo_as_it_was),
      cmocka_unit_test(after_a_pause_the_tempo_is_kept_and_the_phase_is_found_again),
      cmocka_unit_test(swing_and_triplets_are_heard_as_such),
      cmocka_unit_test(a_drummer_is_followed_with_the_snare_on_the_backbeat),
      cmocka_unit_test(the_notes_tempo_is_whole_and_changes_once_a_beat_at_most),
      cmocka_unit_test(the_hosts_grid_goes_on_after_a_player_who_ran_ahead_of_it),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
