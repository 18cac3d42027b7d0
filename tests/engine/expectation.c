#include "memory/expectation/expectation.h"

#include "consequent/base.h"
#include "memory/expectation/forecast.h"
#include "memory/expectation/principles.h"
#include "memory/expectation/viewpoints.h"
#include "tests/support/melody.h"
#include "tests/support/test.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
  MOST_NOTES = 64,
  BAR = 4 * CQ_QUARTER
};

static const cq_metre common_time = {4, 4};

// Nothing in the starting weights expects these.
static const char* const odd_tune = "C4 F#4 D4 Bb4 Eb4 A4 C#4 G4";
static const char* const other_tune = "C4 F#4 D4 G#3 B3 F4 E4 A#3";

static cq_situation situation_of(const cq_note* note, int tonic)
{
  return (cq_situation){.onset = note->onset,
                        .in_bar = note->in_bar,
                        .metre = note->metre,
                        .tonality = cq_tonality_told(cq_key_of_mode((uint8_t)tonic, CQ_IONIAN))};
}

// Makes a line of all but the last note of a text, and gives that note's situation and pitch.
static int lead_up(const char* text, int shift, cq_history* line, cq_situation* place)
{
  cq_note notes[MOST_NOTES];
  const size_t count = melody_read(text, common_time, notes, MOST_NOTES);
  cq_history_start(line, false);
  for (size_t n = 0; n < count; n++) {
    *place = situation_of(&notes[n], shift % 12);
    if (n + 1 < count) {
      cq_history_push(line, place, (uint8_t)(notes[n].pitch + shift));
    }
  }
  return notes[count - 1].pitch + shift;
}

// The probability of a text's last pitch, with the key told as C major moved up by `shift`.
static float chance_of(cq_expecting layers, const char* text, int shift)
{
  cq_history line;
  cq_situation place;
  const int pitch = lead_up(text, shift, &line, &place);
  float probabilities[CQ_PITCHES];
  cq_expect_pitch(&layers, &line, &place, probabilities);
  return probabilities[pitch];
}

static float chance(const cq_expectation* memory, const char* text)
{
  return chance_of((cq_expecting){.memory = memory}, text, 0);
}

static void teach(cq_expectation* expectation, const char* text, int pieces)
{
  cq_note notes[MOST_NOTES];
  const size_t count = melody_read(text, common_time, notes, MOST_NOTES);
  for (int piece = 0; piece < pieces; piece++) {
    for (size_t n = 0; n < count; n++) {
      const cq_heard heard = {.note = notes[n], .voice_start = !n, .phrase_start = !n};
      assert_int_equal(cq_expectation_learn(expectation, &heard), CQ_OK);
    }
    cq_expectation_end_piece(expectation);
  }
}

static cq_expectation* taught(const char* text, int pieces)
{
  cq_expectation* expectation = cq_expectation_new();
  assert_non_null(expectation);
  teach(expectation, text, pieces);
  return expectation;
}

static void assert_distribution(const float* probabilities, int count)
{
  double sum = 0;
  for (int n = 0; n < count; n++) {
    assert_true(probabilities[n] > 0);
    sum += probabilities[n];
  }
  assert_true(fabs(sum - 1) < 1e-5);
}

static cq_bytes written(const cq_expectation* expectation, unsigned least_pieces)
{
  cq_bytes bytes = {0};
  cq_expectation_write(expectation, least_pieces, &bytes);
  assert_false(bytes.failed);
  return bytes;
}

static cq_status read_into(cq_expectation* expectation, const uint8_t* data, size_t size)
{
  cq_expectation_clear(expectation);
  size_t bookmark = 0;
  const cq_status status =
      cq_expectation_read(expectation, &(cq_reader){data, size, false}, &bookmark);
  assert_true(status != CQ_OK || !bookmark);
  return status;
}

TEST(steps_in_the_key_are_expected_before_anything_is_learnt)
{
  const float step = chance(NULL, "C4 D4 E4 F4");
  assert_true(step > 10 * chance(NULL, "C4 D4 E4 Eb4"));
  assert_true(step > 10 * chance(NULL, "C4 D4 E4 F5"));
}

TEST(a_leap_implies_a_step_back)
{
  assert_true(chance(NULL, "E4 D4 C4 A4 G4") > 2 * chance(NULL, "E4 D4 C4 A4 B4"));
}

TEST(a_line_is_expected_to_repeat_what_it_played_two_bars_back)
{
  const float repeated = chance(NULL, "C4 E4 D4 A4 G4 E4 F4 D4 C4 E4 D4 A4");
  assert_true(repeated > .1F);
  assert_true(repeated > 10 * chance(NULL, "G4 F4 E4 F4 G4 E4 F4 D4 C4 E4 D4 A4"));
}

TEST(a_figure_is_expected_to_go_on_in_sequence)
{
  assert_true(chance(NULL, "C4 D4 E4 C4 D4 E4 F4 D4 E4 F4 G4 E4") >
              2 * chance(NULL, "G4 E4 D4 C4 D4 C4 C4 D4 E4 F4 G4 E4"));
}

TEST(what_is_learnt_in_one_key_serves_in_all)
{
  cq_expectation* memory = taught(odd_tune, 10);
  const char* start = "C4 F#4 D4 Bb4 Eb4";
  const float at_home = chance(memory, start);
  assert_true(at_home > 10 * chance(NULL, start));
  for (int shift = 1; shift < 24; shift++) {
    const float away = chance_of((cq_expecting){.memory = memory}, start, shift);
    assert_true(fabsf(away - at_home) < 1e-3F * at_home);
  }
  cq_expectation_free(memory);
}

TEST(a_tune_that_passes_between_voices_is_learnt_as_one_line)
{
  cq_note notes[MOST_NOTES];
  const size_t count = melody_read(odd_tune, common_time, notes, MOST_NOTES);
  cq_expectation* whole = taught(odd_tune, 1);
  cq_expectation* split = taught(odd_tune, 0);
  for (size_t n = 0; n < count; n++) {
    const cq_heard heard = {
        .note = notes[n], .role = CQ_ROLE_MELODY, .voice = (uint8_t)(n % 2), .voice_start = n < 2};
    assert_int_equal(cq_expectation_learn(split, &heard), CQ_OK);
  }
  assert_true(chance(split, odd_tune) == chance(whole, odd_tune));
  cq_expectation_free(whole);
  cq_expectation_free(split);
}

TEST(the_blend_weighs_the_style_against_the_memory)
{
  cq_expectation* style = taught(odd_tune, 100);
  cq_expectation* memory = taught(other_tune, 100);
  const char* text = "C4 F#4 D4 Bb4";
  float chances[3];
  for (int n = 0; n < 3; n++) {
    chances[n] = chance_of((cq_expecting){style, memory, NULL, (float)n / 2}, text, 0);
  }
  assert_true(chances[0] == chance(memory, text));
  assert_true(chances[2] == chance(style, text));
  assert_true(chances[1] > 10 * chances[0] && chances[1] < .7F * chances[2]);

  const float recently = chance_of((cq_expecting){.recent = style}, text, 0);
  assert_true(recently > 10 * chance(NULL, text));
  cq_expectation_free(style);
  cq_expectation_free(memory);
}

TEST(a_cleared_model_learns_as_a_new_one_does)
{
  cq_expectation* fresh = taught(odd_tune, 100);
  cq_expectation* used = taught(other_tune, 120);
  cq_expectation_clear(used);
  assert_true(chance(used, other_tune) == chance(NULL, other_tune));
  teach(used, odd_tune, 100);
  cq_bytes a = written(fresh, 1);
  cq_bytes b = written(used, 1);
  assert_int_equal(a.size, b.size);
  assert_memory_equal(a.data, b.data, a.size);
  free(a.data);
  free(b.data);
  cq_expectation_free(fresh);
  cq_expectation_free(used);
}

TEST(a_style_keeps_what_recurs_and_drops_what_one_piece_has)
{
  const char* once = "C4 B4 C#4 A#4 D4 G#4 D#4";
  cq_expectation* memory = taught(odd_tune, 100);
  teach(memory, once, 1);
  cq_expectation* style = cq_expectation_new();
  cq_bytes bytes = written(memory, 2);
  assert_int_equal(read_into(style, bytes.data, bytes.size), CQ_OK);
  assert_true(fabsf(chance(style, odd_tune) - chance(memory, odd_tune)) < .02F);
  assert_true(chance(style, once) < chance(memory, once) / 2);

  cq_bytes again = written(style, 2);
  assert_int_equal(again.size, bytes.size);
  assert_memory_equal(again.data, bytes.data, bytes.size);
  free(again.data);
  free(bytes.data);
  cq_expectation_free(style);
  cq_expectation_free(memory);
}

TEST(a_damaged_style_is_refused_or_still_gives_distributions)
{
  cq_expectation* expectation = taught(odd_tune, 100);
  cq_bytes bytes = written(expectation, 1);
  cq_history line;
  cq_situation place;
  lead_up(odd_tune, 0, &line, &place);
  for (size_t size = 0; size < bytes.size; size += 1 + size / 8) {
    assert_int_equal(read_into(expectation, bytes.data, size), CQ_DAMAGED);
    assert_true(chance(expectation, odd_tune) == chance(NULL, odd_tune));
  }
  cq_random random = {1};
  for (int trial = 0; trial < 200; trial++) {
    // Mostly near the start, where the counts lie.
    const double where = cq_random_unit(&random);
    uint8_t* byte = &bytes.data[(size_t)(pow(where, 6) * (double)bytes.size)];
    const uint8_t was = *byte;
    *byte = (uint8_t)cq_random_next(&random);
    const cq_status status = read_into(expectation, bytes.data, bytes.size);
    assert_true(status == CQ_OK || status == CQ_DAMAGED);
    float probabilities[CQ_PITCHES];
    cq_expect_pitch(&(cq_expecting){.style = expectation}, &line, &place, probabilities);
    assert_distribution(probabilities, CQ_PITCHES);
    *byte = was;
  }
  free(bytes.data);
  cq_expectation_free(expectation);
}

TEST(any_notes_in_any_metre_give_distributions)
{
  cq_random random = {2};
  cq_expectation* memory = cq_expectation_new();
  const cq_expecting layers = {.memory = memory};
  cq_history line;
  cq_heard heard = {0};
  cq_note* note = &heard.note;
  for (int n = 0; n < 6000; n++) {
    if (n % 300 == 0) {
      note->metre = (cq_metre){(uint8_t)(1 + cq_random_below(&random, n % 600 ? 255 : 7)),
                               (uint8_t)(1 + cq_random_below(&random, 64))};
      cq_note_set_gm_channel(note, n % 900 ? 0 : CQ_DRUM_CHANNEL);
      cq_history_start(&line, cq_note_is_drum(note));
    }
    note->onset += (cq_ticks)cq_random_below(&random, n % 97 ? 4 : 1U << 30U) * CQ_QUARTER / 3;
    note->in_bar = (int32_t)(note->onset % cq_metre_bar(note->metre));
    note->length = 1 + (int32_t)cq_random_below(&random, BAR);
    note->pitch = (uint8_t)cq_random_below(&random, CQ_PITCHES);
    heard.voice = (uint8_t)cq_random_below(&random, n % 5 ? 2 : CQ_MOST_VOICES);
    heard.phrase_start = n % 7 == 0;

    cq_situation place = situation_of(note, n % 12);
    place.sounding = (uint16_t)cq_random_below(&random, 1U << 12U);
    float probabilities[CQ_PITCHES];
    cq_expect_pitch(&layers, &line, &place, probabilities);
    assert_distribution(probabilities, CQ_PITCHES);
    cq_history_push(&line, &place, note->pitch);
    assert_int_equal(cq_expectation_learn(memory, &heard), CQ_OK);
  }
  cq_expectation_free(memory);
}

TEST(the_mixer_has_room_for_every_clue_and_expert)
{
  cq_history line;
  cq_situation place;
  lead_up(odd_tune, 0, &line, &place);
  cq_evidence evidence = {0};
  cq_row prior;
  cq_ballots ballots;
  cq_views views;
  cq_principles_consult(&line, &place, &evidence, &prior);
  cq_viewpoints_describe(&line, &place, &evidence);
  cq_repetition_consult(&cq_starting_weights.repetition, &line, &place, &ballots, &evidence);
  cq_viewpoints_link(&line, &place, &views);
  assert_int_equal(views.count, CQ_VIEWS); // Each adds a clue and an expert
  assert_in_range(evidence.kinds + CQ_VIEWS, 1, CQ_CLUE_KINDS);
  assert_in_range(evidence.expert_count + CQ_VIEWS, 1, CQ_EXPERTS);
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(steps_in_the_key_are_expected_before_anything_is_learnt),
      cmocka_unit_test(a_leap_implies_a_step_back),
      cmocka_unit_test(a_line_is_expected_to_repeat_what_it_played_two_bars_back),
      cmocka_unit_test(a_figure_is_expected_to_go_on_in_sequence),
      cmocka_unit_test(what_is_learnt_in_one_key_serves_in_all),
      cmocka_unit_test(a_tune_that_passes_between_voices_is_learnt_as_one_line),
      cmocka_unit_test(the_blend_weighs_the_style_against_the_memory),
      cmocka_unit_test(a_cleared_model_learns_as_a_new_one_does),
      cmocka_unit_test(a_style_keeps_what_recurs_and_drops_what_one_piece_has),
      cmocka_unit_test(a_damaged_style_is_refused_or_still_gives_distributions),
      cmocka_unit_test(any_notes_in_any_metre_give_distributions),
      cmocka_unit_test(the_mixer_has_room_for_every_clue_and_expert),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
