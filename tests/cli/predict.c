#include "analysis/prediction.h"
#include "consequent/base.h"
#include "tests/support/command.h"
#include "tests/support/test.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
  NOTES = 120
};

typedef float table[NOTES][CQ_PITCHES];

static cq_midi_timing timing = {.tempo = CQ_DEFAULT_TEMPO, .metre = {4, 4}};

static void predict(cq_predictor* predictor, cq_midi_note* notes, size_t count, table rows)
{
  const cq_midi_file file = {
      .notes = notes, .note_count = count, .timings = &timing, .timing_count = 1};
  for (size_t n = 0; n < count; n++) {
    assert_int_equal(cq_predict_note(predictor, &file, n, rows[n]), CQ_OK);
  }
}

static double mean_bits(cq_midi_note* notes, size_t from)
{
  static table rows;
  cq_predictor* predictor = cq_predictor_new((cq_layers){0});
  predict(predictor, notes, NOTES, rows);
  cq_predictor_free(predictor);
  double bits = 0;
  for (size_t n = from; n < NOTES; n++) {
    bits -= log2((double)rows[n][notes[n].pitch]);
  }
  return bits / (double)(NOTES - from);
}

// Fills in notes from one on, keeping that one's onset. Kind 0 is a melody, 1 has chords and
// drums, and 2 is also off the grid.
static void improvise(cq_midi_note* notes, size_t from, int kind, cq_random* random)
{
  cq_ticks onset = notes[from].onset;
  for (size_t n = from; n < NOTES; n++) {
    const cq_ticks gap = (cq_ticks)(cq_random_below(random, 3) + !kind) * CQ_QUARTER / 2;
    notes[n] = (cq_midi_note){
        .onset = onset,
        .length = kind ? 1 + (cq_ticks)cq_random_below(random, 2000) : gap,
        .channel = (uint8_t)(kind ? CQ_DRUM_CHANNEL - cq_random_below(random, 4) : 0),
        .pitch =
            (uint8_t)(kind ? cq_random_below(random, CQ_PITCHES) : 60 + cq_random_below(random, 8)),
        .velocity = (uint8_t)(1 + cq_random_below(random, 127))};
    onset += gap + (kind == 2 ? (cq_ticks)cq_random_below(random, 100) : 0);
  }
}

TEST(a_distribution_ignores_its_own_note_and_all_later_ones)
{
  static table first;
  static table second;
  cq_random random = {1};
  cq_predictor* predictor = cq_predictor_new((cq_layers){0});
  for (int trial = 0; trial < 30; trial++) {
    cq_midi_note notes[NOTES] = {0};
    improvise(notes, 0, trial % 3, &random);
    predict(predictor, notes, NOTES, first);
    const size_t changed = cq_random_below(&random, NOTES - 2);
    improvise(notes, changed, (trial + trial / 3) % 3, &random);
    predict(predictor, notes, NOTES, second);
    assert_memory_equal(first, second, (changed + 1) * sizeof first[0]);
    assert_memory_not_equal(first, second, sizeof first);

    for (size_t n = 0; n < NOTES; n++) {
      double sum = 0;
      for (int pitch = 0; pitch < CQ_PITCHES; pitch++) {
        assert_true(second[n][pitch] > 0);
        sum += second[n][pitch];
      }
      assert_true(fabs(sum - 1) < 1e-5);
    }
  }
  cq_predictor_free(predictor);
}

TEST(eight_pitches_at_random_cost_three_bits_or_more)
{
  cq_midi_note notes[NOTES] = {0};
  improvise(notes, 0, 0, &(cq_random){2});
  assert_true(mean_bits(notes, 0) > 3);
}

TEST(a_vamp_in_three_voices_soon_holds_no_surprise)
{
  static const uint8_t chords[] = {48, 64, 72, 53, 65, 69, 43, 62, 71, 45, 60, 76};
  cq_midi_note notes[NOTES];
  for (size_t n = 0; n < NOTES; n++) {
    notes[n] = (cq_midi_note){.onset = (cq_ticks)(n / 3) * CQ_QUARTER,
                              .length = CQ_QUARTER,
                              .pitch = chords[n % sizeof chords]};
  }
  assert_true(mean_bits(notes, NOTES / 2) < .5);
}

TEST(a_drum_beat_soon_holds_no_surprise)
{
  static const uint8_t beat[] = {36, 42, 22, 42, 38, 42, 22, 81};
  cq_midi_note notes[NOTES];
  for (size_t n = 0; n < NOTES; n++) {
    notes[n] = (cq_midi_note){.onset = (cq_ticks)(n / 2) * CQ_QUARTER / 2,
                              .length = 60,
                              .channel = CQ_DRUM_CHANNEL,
                              .pitch = beat[n % sizeof beat]};
  }
  assert_true(mean_bits(notes, NOTES / 2) < .7);
}

TEST(the_table_gives_the_bits_of_its_own_distribution)
{
  const char* header = "file\tonset_ticks\tpitch\tbits\n";
  assert_memory_equal(cq_expect(0, "", "consequent predict \"$TUNE\""), header, strlen(header));
  const char* verdict = cq_expect(
      0, "",
      "consequent predict --distribution \"$TUNE\" | awk -F'\\t' '"
      "NR == 1 { print NF, $5, $132; next }"
      "{ e = $4 + log($(5 + $3)) / log(2); bad += e * e > 1e-10 } END { print (NR > 8), bad }'");
  assert_string_equal(verdict, "132 p0 p127\n1 0\n");
}

static double bits_by(const char* arguments)
{
  const cq_outcome outcome = cq_shell(
      "consequent predict %s | awk -F'\\t' 'NR > 1 { s += $4 } END { print s / (NR - 1) }'",
      arguments);
  return strtod(outcome.out, NULL);
}

TEST(a_preset_helps_and_no_file_helps_another)
{
  cq_expect(0, "", "consequent train \"$TUNE\" -o tune.lv2");
  const double known = bits_by("--preset tune.lv2 \"$TUNE\"");
  assert_true(known > 0 && known < .8 * bits_by("\"$TUNE\""));
  assert_true(fabs(bits_by("--preset tune.lv2 \"$TUNE\" \"$TUNE\"") - known) < 1e-5);
}

TEST(bad_input_is_named_and_the_other_files_go_on)
{
  assert_non_null(
      strstr(cq_expect(1, "missing.mid", "consequent predict missing.mid \"$TUNE\""), ".mid\t"));
  assert_string_equal(cq_expect(1, "none.lv2", "consequent predict --preset none.lv2 \"$TUNE\""),
                      "");
  cq_expect(2, "no MIDI file", "consequent predict");
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_distribution_ignores_its_own_note_and_all_later_ones),
      cmocka_unit_test(eight_pitches_at_random_cost_three_bits_or_more),
      cmocka_unit_test(a_vamp_in_three_voices_soon_holds_no_surprise),
      cmocka_unit_test(a_drum_beat_soon_holds_no_surprise),
      cmocka_unit_test(the_table_gives_the_bits_of_its_own_distribution),
      cmocka_unit_test(a_preset_helps_and_no_file_helps_another),
      cmocka_unit_test(bad_input_is_named_and_the_other_files_go_on),
  };
  return cmocka_run_group_tests(tests, cq_enter_scratch, cq_leave_scratch);
}
