#include "ensemble/preprocessor.h"
#include "consequent/base.h"
#include "ensemble/drawing.h"
#include "ensemble/inputs.h"
#include "tests/support/test.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NOTE(at, ticks, key)                                                                       \
  {                                                                                                \
    at, ticks, CQ_DEFAULT_TEMPO, 0, key, .program = 0                                              \
  }

// A time signature, from a bar line until the next range.
typedef struct {
  cq_ticks start;
  cq_metre metre;
} range;

static void preprocess(cq_net_bars* bars, cq_net_token* tokens, size_t count, const range* ranges,
                       size_t range_count)
{
  for (cq_net_token* token = tokens; token < tokens + count; ++token) {
    for (size_t i = 0; i < range_count && ranges[i].start <= token->onset; ++i) {
      token->metre = ranges[i].metre;
      token->bar_line = ranges[i].start;
    }
  }
  assert_int_equal(cq_net_preprocess(bars, tokens, count, false), CQ_OK);
}

// The bars as "offset:duration:pitch" in steps, or just the offset of an empty event. A piece opens
// with a star, and a bar ends with a stroke.
static void expect(cq_net_token* tokens, size_t count, const range* ranges, size_t range_count,
                   const char* expected)
{
  cq_net_bars bars = {0};
  preprocess(&bars, tokens, count, ranges, range_count);
  char text[512] = "";
  for (size_t bar = 0; bar < bars.count; ++bar) {
    const cq_net_run run = cq_net_bars_run(&bars, bar);
    for (size_t i = 0; i < run.count; ++i) {
      const uint8_t* of = run.events[i].of;
      sprintf(strchr(text, 0), "%s%d", !i && bars.bars[bar].opens ? "*" : "", cq_net_steps(of[0]));
      if (of[CQ_NET_DURATION]) {
        sprintf(strchr(text, 0), ":%d:%d", cq_net_steps(of[1]), of[2] + CQ_NET_LOWEST);
      }
      sprintf(strchr(text, 0), i + 1 < run.count ? " " : "|");
    }
  }
  assert_string_equal(text, expected);
  cq_net_bars_release(&bars);
}

#define EXPECT(count, unit, expected, ...)                                                         \
  do {                                                                                             \
    cq_net_token tokens[] = {__VA_ARGS__};                                                         \
    expect(tokens, CQ_COUNT(tokens), &(range){0, {count, unit}}, 1, expected);                     \
  } while (0)

TEST(the_time_classes_are_the_multiples_of_three_or_four)
{
  size_t next = 0;
  for (int steps = 0; steps <= CQ_NET_LONGEST; ++steps) {
    if (steps % 3 == 0 || steps % 4 == 0) {
      assert_int_equal(cq_net_time_class(steps), next);
      assert_int_equal(cq_net_steps(next++), steps);
    }
  }
  assert_int_equal(next, CQ_NET_TIMES);
}

TEST(each_instrument_is_its_own_programs_class_and_far_pitches_fold)
{
  for (unsigned instrument = 0; instrument < CQ_NET_INSTRUMENTS; ++instrument) {
    assert_int_equal(cq_net_instrument(cq_net_program((uint8_t)instrument)), instrument);
  }
  assert_int_equal(cq_net_instrument(68), CQ_NET_OBOE);
  assert_int_equal(cq_net_pitch_class(4) + CQ_NET_LOWEST, 28);
  assert_int_equal(cq_net_pitch_class(127) + CQ_NET_LOWEST, 103);
}

TEST(chords_run_upwards_and_an_empty_event_closes_the_bar)
{
  EXPECT(2, 4, "*24:24:48 0:24:67 24|0:12:60 48|", NOTE(960, 960, 67), NOTE(960, 960, 48),
         NOTE(1920, 480, 60));
}

TEST(small_gaps_overlaps_and_shifts_are_mended_and_a_real_rest_stays)
{
  EXPECT(4, 4, "*0:24:60 24:24:62 24:12:64 24:24:65 24|", NOTE(50, 780, 60), NOTE(900, 1150, 62),
         NOTE(1980, 470, 64), NOTE(2860, 940, 65));
}

TEST(a_chord_votes_on_its_length)
{
  EXPECT(2, 4, "*0:24:60 0:24:64 0:24:67 0:48:72 48|", NOTE(0, 790, 60), NOTE(10, 930, 64),
         NOTE(20, 950, 67), NOTE(5, 1920, 72));
}

TEST(triplets_meet_duplets_through_an_empty_event)
{
  EXPECT(2, 4, "*0:8:60 8:8:62 6 4:6:64 30|", NOTE(0, 320, 60), NOTE(320, 320, 62),
         NOTE(720, 240, 64));
}

TEST(compound_metres_are_triplets_and_long_notes_are_split_at_bar_lines)
{
  EXPECT(6, 8, "*0:8:60 8:16:62 16:24:64 24|", NOTE(0, 480, 60), NOTE(480, 960, 62),
         NOTE(1440, 1440, 64));
  EXPECT(4, 4, "*72:24:60 24|0:96:60 96|0:48:60 96|", NOTE(2880, 7 * 960, 60));
  EXPECT(8, 4, "*0:24:60 96|0:24:62 96|", NOTE(0, 960, 60), NOTE(3840, 960, 62));
}

TEST(an_unknown_metre_or_a_long_silence_parts_a_piece)
{
  cq_net_token tokens[] = {NOTE(0, 960, 60), NOTE(1920, 960, 61), NOTE(4800, 960, 62),
                           NOTE(9600, 960, 63), NOTE(96000, 960, 64)};
  const range ranges[] = {{0, {2, 4}}, {1920, {3, 4}}, {4800, {5, 4}}, {9600, {2, 4}}};
  expect(tokens, CQ_COUNT(tokens), ranges, CQ_COUNT(ranges),
         "*0:24:60 48|0:24:61 72|*0:24:63 48|*0:24:64 48|");
}

TEST(a_note_that_is_a_little_early_takes_the_metre_that_it_anticipates)
{
  cq_net_token tokens[] = {NOTE(0, 960, 60), NOTE(1900, 960, 62), NOTE(2880, 960, 64)};
  const range ranges[] = {{0, {2, 4}}, {1920, {3, 4}}};
  expect(tokens, CQ_COUNT(tokens), ranges, CQ_COUNT(ranges), "*0:24:60 48|0:24:62 24:24:64 48|");
}

TEST(any_notes_give_bars_that_add_up_and_lead_back_to_them)
{
  static const cq_metre metres[] = {{4, 4}, {3, 8}, {12, 4}, {4, 2}, {9, 8}, {2, 8}};
  cq_random random = {3};
  for (size_t trial = 0; trial < 300; ++trial) {
    cq_net_token tokens[24];
    cq_ticks onset = 0;
    for (size_t i = 0; i < CQ_COUNT(tokens); ++i) {
      onset += (cq_ticks)cq_random_below(&random, i % 7 ? 400 : 7000);
      tokens[i] = (cq_net_token){onset,
                                 1 + (cq_ticks)cq_random_below(&random, 4000),
                                 180.0F,
                                 (uint32_t)i % 3,
                                 (uint8_t)cq_random_below(&random, 128),
                                 .program = (uint8_t)(5 * i)};
    }
    cq_net_bars bars = {0};
    const range whole = {0, metres[trial % CQ_COUNT(metres)]};
    preprocess(&bars, tokens, CQ_COUNT(tokens), &whole, 1);
    size_t notes = 0;
    for (size_t bar = 0; bar < bars.count; ++bar) {
      const cq_net_run run = cq_net_bars_run(&bars, bar);
      int at = 0;
      for (const cq_net_event* event = run.events; event < run.events + run.count; ++event) {
        at += cq_net_steps(event->of[CQ_NET_OFFSET]);
        assert_int_equal(event->at, at);
        assert_true(event->of[CQ_NET_OFFSET] || event->of[CQ_NET_DURATION]);
        assert_true(event == run.events || event->of[CQ_NET_OFFSET] ||
                    event->of[CQ_NET_PITCH] >= event[-1].of[CQ_NET_PITCH]);
      }
      assert_in_range(at, bars.bars[bar].length, bars.bars[bar].length + 1);
    }
    free(cq_net_tokens(&bars, 0, &notes));
    assert_true(notes >= CQ_COUNT(tokens));
    cq_net_bars_release(&bars);
  }
}

TEST(the_maps_hold_what_sounds_across_a_bar_line_and_a_chord_may_not_go_down)
{
  cq_net_bars bars = {0};
  cq_net_note notes[] = {{24, 48, 30, 2}, {24, 24, 40, 3}};
  cq_net_bars_write(&bars, (cq_net_bar){.length = 48, .opens = true}, 0, notes, 2);
  cq_net_bars_open(&bars, (cq_net_bar){.length = 48});
  cq_net_place place = cq_net_bars_place(&bars, 1, 2);
  const cq_net_event event = {{0, 6, 50, 0}, 0};
  uint32_t ones[CQ_NET_MOST_INPUTS];
  const unsigned maps = CQ_IN_ACTIVE_PITCHES | CQ_IN_ACTIVE_INSTRUMENTS | CQ_IN_RELEASED_PITCHES;
  assert_int_equal(cq_net_inputs(maps, &event, &place, ones), 3);
  assert_memory_equal(ones, ((uint32_t[]){32, 96 + 2, 96 + 23 + 42}), 3 * sizeof(*ones));

  float logits[CQ_NET_PITCHES] = {0};
  cq_net_mask_lower(&place, logits);
  assert_int_equal(cq_net_likeliest(logits, CQ_NET_PITCH), 0);
  cq_net_place_sound(&place, event);
  cq_net_mask_lower(&place, logits);
  assert_int_equal(cq_net_likeliest(logits, CQ_NET_PITCH), 50);
  cq_net_bars_release(&bars);
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_time_classes_are_the_multiples_of_three_or_four),
      cmocka_unit_test(each_instrument_is_its_own_programs_class_and_far_pitches_fold),
      cmocka_unit_test(chords_run_upwards_and_an_empty_event_closes_the_bar),
      cmocka_unit_test(small_gaps_overlaps_and_shifts_are_mended_and_a_real_rest_stays),
      cmocka_unit_test(a_chord_votes_on_its_length),
      cmocka_unit_test(triplets_meet_duplets_through_an_empty_event),
      cmocka_unit_test(compound_metres_are_triplets_and_long_notes_are_split_at_bar_lines),
      cmocka_unit_test(an_unknown_metre_or_a_long_silence_parts_a_piece),
      cmocka_unit_test(a_note_that_is_a_little_early_takes_the_metre_that_it_anticipates),
      cmocka_unit_test(any_notes_give_bars_that_add_up_and_lead_back_to_them),
      cmocka_unit_test(the_maps_hold_what_sounds_across_a_bar_line_and_a_chord_may_not_go_down),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
