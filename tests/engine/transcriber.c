// The transcriber on the host's grid, and what holds on every clock.

#include "consequent/base.h"
#include "tests/support/melody.h"
#include "tests/support/performer.h"
#include "tests/support/test.h"

#include <math.h>
#include <stdlib.h>

enum {
  MOST = 128,
  BAR = 4 * CQ_QUARTER
};

static const cq_metre common = {4, 4};

static const char* const plain =
    "C4 D4/2 E4/2 F4*0.75 G4/4 A4 | G4/4 F4/4 E4/4 D4/4 C4*1.5 D4/2 E4 | F4/2 G4 A4/2 G4/2 F4/4 "
    "E4/4 D4 | C4*2 E4/2 G4/2 C5";

typedef struct {
  cq_note notes[MOST];
  cq_played played[MOST];
  size_t count;
} take;

static cq_moment at(cq_ticks ticks)
{
  return (cq_moment){(double)ticks * cq_seconds_per_tick(CQ_DEFAULT_TEMPO), ticks};
}

static void set_clock(cq_transcriber* transcriber, cq_ticks now, cq_transport_change change,
                      cq_ticks song, cq_ticks bar_line, cq_metre metre)
{
  const cq_transport transport = {change, song, bar_line, CQ_DEFAULT_TEMPO, metre, false};
  cq_transcriber_set_clock(transcriber, at(now), &transport, false);
}

static void play_on(cq_transcriber* transcriber, take* heard, performer player, uint64_t seed)
{
  performer_key keys[2 * MOST];
  player.tempo = CQ_DEFAULT_TEMPO;
  performer_play(&player, heard->notes, heard->count, &(cq_random){seed << 32U}, keys);
  performer_transcribe(transcriber, keys, 2 * heard->count, heard->played);
}

// Plays from the second bar line on, and gives onsets that count from there.
static take play(const char* text, cq_metre metre, performer player, uint64_t seed)
{
  take heard;
  heard.count = melody_read(text, metre, heard.notes, MOST);
  cq_transcriber* transcriber = cq_transcriber_new();
  set_clock(transcriber, 0, CQ_TRANSPORT_LOCATE, 0, 0, metre);
  player.start += at(cq_metre_bar(metre)).seconds;
  play_on(transcriber, &heard, player, seed);
  cq_transcriber_free(transcriber);
  for (size_t i = 0; i < heard.count; ++i) {
    heard.played[i].note.onset -= cq_metre_bar(metre);
  }
  return heard;
}

static size_t misplaced(const take* heard)
{
  size_t count = 0;
  for (size_t i = 0; i < heard->count; ++i) {
    const cq_note* note = &heard->played[i].note;
    count += note->onset != heard->notes[i].onset || note->in_bar != heard->notes[i].in_bar;
  }
  return count;
}

static double misplaced_share(const char* text, cq_metre metre, performer player)
{
  double share = 0.0;
  for (uint64_t seed = 0; seed < 200; ++seed) {
    const take heard = play(text, metre, player, seed);
    share += (double)misplaced(&heard) / (double)heard.count / 200.0;
  }
  print_message("%.4f misplaced\n", share);
  return share;
}

static void strike(cq_transcriber* transcriber, cq_ticks ticks, uint8_t pitch)
{
  cq_transcriber_key_down(transcriber, at(ticks), 0, pitch, 80, pitch);
}

static cq_played next(cq_transcriber* transcriber)
{
  cq_played played;
  assert_true(cq_transcriber_next(transcriber, &played));
  return played;
}

TEST(exact_input_stays_as_it_is_even_a_tick_off)
{
  const char* text =
      "C4/8 D4/8 E4/8 F4/8 G4/2 C4/3 D4/3 E4/3 C4/5 D4/5 E4/5 F4/5 G4/5 A4*0.875 B4/8 "
      "C4/16 D4/16 E4/8 F4/4 G4/6 A4/3 C4*2/3 D4*2/3 E4*2/3 F4*0.9375 G4/16 A4";
  for (int off = -1; off <= 1; ++off) {
    const take heard = play(text, common, (performer){.start = at(off).seconds}, 0);
    assert_int_equal(misplaced(&heard), 0);
    for (size_t i = 0; i < heard.count; ++i) {
      assert_int_equal(heard.played[i].note.deviation, 0);
      assert_int_equal(heard.played[i].note.length, heard.notes[i].length);
    }
  }
}

TEST(jitter_gives_the_clean_rhythm)
{
  const performer human = {.jitter = 0.025, .detach = 0.2};
  assert_true(misplaced_share("C4 D4/2 E4/2 F4 G4 A4*1.5 G4/2 F4/2 E4/2 D4/2 C4/2 D4*2 C4", common,
                              human) < 0.003);
  assert_true(misplaced_share(plain, common, human) < 0.02);
  assert_true(misplaced_share("C4 D4/2 E4/2 F4/2 G4/2 A4*1.5 G4*0.75 F4/4 E4/2 C4",
                              (cq_metre){6, 8}, human) < 0.01);
}

TEST(deviation_velocity_and_length_are_kept)
{
  cq_transcriber* transcriber = cq_transcriber_new();
  set_clock(transcriber, 0, CQ_TRANSPORT_LOCATE, 5 * BAR, 0, common);
  cq_transcriber_key_down(transcriber, at(CQ_QUARTER + 37), 3, 60, 99, 7);
  cq_transcriber_key_up(transcriber, at(CQ_QUARTER + 437), 3, 60);
  cq_transcriber_flush(transcriber, at(BAR));
  const cq_played played = next(transcriber);
  assert_int_equal(played.note.onset, CQ_QUARTER);
  assert_int_equal(played.note.deviation, 37);
  assert_int_equal(played.note.length, 400);
  assert_int_equal(played.note.velocity, 99);
  assert_int_equal(played.note.channel, 3);
  assert_int_equal(played.song, 5 * BAR + CQ_QUARTER + 37);
  assert_int_equal(played.tag, 7);
  cq_transcriber_free(transcriber);
}

TEST(a_spread_chord_has_one_onset_and_comes_lowest_first)
{
  for (cq_ticks start = -70; start <= 20; start += 13) {
    cq_transcriber* transcriber = cq_transcriber_new();
    for (uint8_t i = 0; i < 4; ++i) {
      strike(transcriber, BAR + start + 47 * i, (uint8_t)(72 - i));
    }
    cq_transcriber_flush(transcriber, at(2 * BAR));
    for (int pitch = 69; pitch <= 72; ++pitch) {
      const cq_note note = next(transcriber).note;
      assert_int_equal(note.pitch, pitch);
      assert_int_equal(note.onset, BAR);
    }
    cq_transcriber_free(transcriber);
  }
}

TEST(swing_is_straight_eighths_that_are_late)
{
  const char* text = "C4/2 D4/2 E4/2 F4/2 G4/2 A4/2 G4 r/2 E4/2 F4/2 D4/2 C4/2 D4/2 E4/2 G4/2 C5";
  for (int swing = 10; swing <= 18; swing += 4) {
    assert_true(
        misplaced_share(text, common, (performer){.jitter = 0.012, .swing = swing / 100.0}) < 0.02);
  }
  for (int late = 12; late <= 150; late += 6) {
    const take heard = play(text, common, (performer){.swing = (double)late / CQ_QUARTER}, 0);
    assert_int_equal(misplaced(&heard), 0);
    assert_int_equal(heard.played[1].note.deviation, late);
    assert_int_equal(heard.played[9].note.deviation, late);
  }
}

TEST(triplets_are_triplets)
{
  assert_true(
      misplaced_share("C4/3 D4/3 E4/3 F4 G4/3 A4/3 G4/3 F4/3 E4/3 D4/3 C4/2 D4/2 E4/3 F4/3 G4/3 C5",
                      common, (performer){.jitter = 0.015}) < 0.02);
}

TEST(an_early_downbeat_belongs_to_the_new_metre)
{
  const cq_metre jig = {6, 8};
  cq_transcriber* transcriber = cq_transcriber_new();
  strike(transcriber, BAR - 45, 60);
  set_clock(transcriber, BAR, CQ_TRANSPORT_UPDATE, BAR, BAR, jig);
  strike(transcriber, BAR + cq_metre_bar(jig) + 490, 62);
  cq_transcriber_flush(transcriber, at(3 * BAR));
  const cq_note early = next(transcriber).note;
  assert_int_equal(early.onset, BAR);
  assert_int_equal(early.in_bar, 0);
  assert_int_equal(early.deviation, -45);
  assert_true(cq_metre_equals(early.metre, jig));
  assert_int_equal(next(transcriber).note.in_bar, 480);
  cq_transcriber_free(transcriber);
}

TEST(a_loop_moves_the_bar_and_the_song_but_not_the_timeline)
{
  const cq_ticks wrap = 3 * CQ_QUARTER;
  cq_transcriber* transcriber = cq_transcriber_new();
  set_clock(transcriber, wrap, CQ_TRANSPORT_LOOP, 0, wrap, common);
  strike(transcriber, wrap + CQ_QUARTER, 60);
  cq_transcriber_flush(transcriber, at(2 * BAR));
  const cq_played played = next(transcriber);
  assert_int_equal(played.note.onset, wrap + CQ_QUARTER);
  assert_int_equal(played.note.in_bar, CQ_QUARTER);
  assert_int_equal(played.song, CQ_QUARTER);
  cq_transcriber_free(transcriber);
}

TEST(no_habit_outlives_a_locate)
{
  const performer loose = {.jitter = 0.04};
  for (uint64_t seed = 0; seed < 30; ++seed) {
    const take fresh = play(plain, common, loose, seed);
    cq_transcriber* transcriber = cq_transcriber_new();
    take heard;
    heard.count =
        melody_read("C4/3 D4/3 E4/3 F4/3 G4/3 A4/3 C4/3 D4/3 E4/3", common, heard.notes, MOST);
    play_on(transcriber, &heard, (performer){.start = 1.0, .jitter = 0.01}, seed);
    const cq_ticks locate = 3 * BAR + 123;
    set_clock(transcriber, locate, CQ_TRANSPORT_LOCATE, 0, locate, common);
    heard = fresh;
    play_on(transcriber, &heard,
            (performer){.start = at(locate + BAR).seconds, .jitter = loose.jitter}, seed);
    for (size_t i = 0; i < heard.count; ++i) {
      assert_int_equal(heard.played[i].note.onset - locate - BAR, fresh.played[i].note.onset);
      assert_int_equal(heard.played[i].note.deviation, fresh.played[i].note.deviation);
    }
    cq_transcriber_free(transcriber);
  }
}

TEST(a_drone_holds_the_others_up_only_until_there_is_no_room)
{
  cq_transcriber* transcriber = cq_transcriber_new();
  strike(transcriber, 0, 36);
  cq_played played;
  for (cq_ticks i = 1; i < CQ_TRANSCRIBER_NOTES; ++i) {
    strike(transcriber, i * 240, 60);
    assert_false(cq_transcriber_next(transcriber, &played));
  }
  strike(transcriber, CQ_TRANSCRIBER_NOTES * 240, 60);
  assert_int_equal(next(transcriber).note.length, CQ_TRANSCRIBER_NOTES * 240);
  assert_int_equal(next(transcriber).note.onset, 240);
  cq_transcriber_free(transcriber);
}

typedef struct {
  cq_ticks onset;
  size_t count;
  bool seen[4000];
} audit;

static void check_notes(cq_transcriber* transcriber, audit* so_far)
{
  for (cq_played played; cq_transcriber_next(transcriber, &played); ++so_far->count) {
    const cq_note* note = &played.note;
    assert_true(note->onset >= so_far->onset);
    assert_in_range(note->in_bar, 0, cq_metre_bar(note->metre) - 1);
    assert_in_range(note->length, 1, CQ_LONGEST_NOTE);
    assert_true(note->tempo >= CQ_SLOWEST_TEMPO && note->tempo <= CQ_FASTEST_TEMPO);
    assert_true(abs(note->deviation) < BAR);
    assert_false(so_far->seen[played.tag]);
    so_far->seen[played.tag] = true;
    so_far->onset = note->onset;
  }
}

static void random_clock(cq_transcriber* transcriber, cq_moment now, cq_transport* transport,
                         cq_random* random)
{
  static const cq_metre metres[] = {{4, 4},   {6, 8}, {7, 8}, {2, 2}, {1, 64},
                                    {255, 1}, {5, 3}, {3, 8}, {9, 16}};
  static const float tempos[] = {CQ_SLOWEST_TEMPO, 60, 120, 200, CQ_FASTEST_TEMPO};
  transport->change = (cq_transport_change)cq_random_below(random, CQ_TRANSPORT_LOOP + 1);
  transport->metre = metres[cq_random_below(random, CQ_COUNT(metres))];
  transport->tempo = tempos[cq_random_below(random, CQ_COUNT(tempos))];
  transport->bar_line =
      now.ticks - (cq_ticks)cq_random_below(random, (size_t)cq_metre_bar(transport->metre));
  cq_transcriber_set_clock(transcriber, now, transport, cq_random_below(random, 2));
}

TEST(whatever_is_played_each_note_comes_once_and_in_order)
{
  for (uint64_t seed = 0; seed < 12; ++seed) {
    cq_random random = {seed << 32U};
    cq_transcriber* transcriber = cq_transcriber_new();
    cq_transcriber* copy = cq_transcriber_new();
    cq_transport transport = {.tempo = CQ_DEFAULT_TEMPO};
    audit so_far = {.onset = INT64_MIN};
    cq_moment now = {0};
    uint32_t struck = 0;
    const double longest_gap = pow(4.0, (double)(seed % 6)) / 150.0;
    while (struck < 700) {
      const double gap = longest_gap * pow(cq_random_unit(&random), 4.0);
      now = (cq_moment){now.seconds + gap,
                        now.ticks + llrint(gap / cq_seconds_per_tick(transport.tempo))};
      const size_t choice = cq_random_below(&random, seed < 6 ? 100 : 3000);
      const uint8_t pitch = (uint8_t)(cq_random_below(&random, 10) * 14);
      const uint8_t channel = cq_random_below(&random, 4) ? 0 : CQ_DRUM_CHANNEL;
      if (choice < 3 || struck == 1) {
        random_clock(transcriber, now, &transport, &random);
        check_notes(transcriber, &so_far);
      }
      if (choice == 3) {
        cq_transcriber_flush(transcriber, now);
      } else if (choice % 3 == 0) {
        cq_transcriber_key_up(transcriber, now, channel, pitch);
      } else {
        cq_transcriber_key_down(transcriber, now, channel, pitch, 80, struck++);
      }
      check_notes(transcriber, &so_far);
      if (choice % 50 == 4 || struck == 700) {
        audit ahead = so_far;
        cq_transcriber_copy(copy, transcriber);
        cq_transcriber_flush(copy, now);
        check_notes(copy, &ahead);
        assert_int_equal(ahead.count, struck);
        assert_true(isfinite(cq_transcriber_grid(copy).clock_bar_line));
      }
    }
    cq_transcriber_free(copy);
    cq_transcriber_free(transcriber);
  }
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(exact_input_stays_as_it_is_even_a_tick_off),
      cmocka_unit_test(jitter_gives_the_clean_rhythm),
      cmocka_unit_test(deviation_velocity_and_length_are_kept),
      cmocka_unit_test(a_spread_chord_has_one_onset_and_comes_lowest_first),
      cmocka_unit_test(swing_is_straight_eighths_that_are_late),
      cmocka_unit_test(triplets_are_triplets),
      cmocka_unit_test(an_early_downbeat_belongs_to_the_new_metre),
      cmocka_unit_test(a_loop_moves_the_bar_and_the_song_but_not_the_timeline),
      cmocka_unit_test(no_habit_outlives_a_locate),
      cmocka_unit_test(a_drone_holds_the_others_up_only_until_there_is_no_room),
      cmocka_unit_test(whatever_is_played_each_note_comes_once_and_in_order),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
