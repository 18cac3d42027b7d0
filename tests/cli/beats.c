#include "midi/transcribe.h"
#include "tests/support/beat_score.h"
#include "tests/support/command.h"
#include "tests/support/corpus.h"
#include "tests/support/melody.h"
#include "tests/support/test.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
  MOST = 64
};

// The tune's beats last `beat` of the file's ticks, and start at a tick that is on none of its
// bars.
static cq_tap* tap_tune(const char* text, cq_ticks beat, size_t* count)
{
  cq_note written[MOST];
  cq_midi_note notes[MOST];
  cq_midi_timing timing = {.tempo = CQ_DEFAULT_TEMPO, .metre = {5, 8}};
  cq_midi_file file = {.notes = notes,
                       .note_count = melody_read(text, (cq_metre){4, 4}, written, MOST),
                       .timings = &timing,
                       .timing_count = 1};
  for (size_t i = 0; i < file.note_count; ++i) {
    notes[i] = (cq_midi_note){.onset = 192 + written[i].onset * beat / CQ_QUARTER,
                              .length = written[i].length * beat / CQ_QUARTER,
                              .pitch = written[i].pitch,
                              .velocity = 80};
  }
  return cq_tap_file(&file, NULL, count);
}

TEST(every_beat_of_a_tune_is_tapped_also_where_no_note_falls)
{
  for (cq_ticks beat = 800; beat <= 1500; beat += 100) {
    size_t count = 0;
    cq_tap* taps =
        tap_tune("C4 C4 G4 G4 A4 A4 G4*2 F4 F4 E4/2 F4/2 E4 D4*1.5 E4/2 C4*2 G4 G4 F4 F4 E4*2 D4*2",
                 beat, &count);
    assert_int_equal(count, 24);
    for (size_t i = 0; i < count; ++i) {
      const double expected =
          (double)(192 + (cq_ticks)i * beat) * cq_seconds_per_tick(CQ_DEFAULT_TEMPO);
      assert_true(fabs(taps[i].seconds - expected) < 0.02);
      assert_true(i < 8 || taps[i].downbeat == (i % 4 == 0));
    }
    free(taps);
  }
}

TEST(tapping_stops_in_a_long_silence)
{
  size_t count = 0;
  cq_tap* taps = tap_tune("C4 D4 E4 F4 r*100000 C4", CQ_QUARTER, &count);
  assert_in_range(count, 5, 13);
  assert_true(taps[count - 1].seconds > 50000.0);
  free(taps);
}

TEST(later_notes_change_no_earlier_beat)
{
  NEED_CORPORA();
  cq_corpus corpus = cq_corpus_open("performed");
  for (size_t piece = 0; piece < corpus.count; piece += 13) {
    cq_midi_file file = cq_corpus_read(&corpus, piece);
    file.note_count = 160;
    size_t count = 0;
    cq_tap* taps = cq_tap_file(&file, NULL, &count);
    for (file.note_count = 10; file.note_count < 160; file.note_count += 29) {
      // Beats are printed until the last key comes up, which may be before the cut.
      const cq_midi_note* last = &file.notes[file.note_count - 1];

      const double cut = cq_midi_file_seconds(&file, last[1].onset);
      size_t early_count = 0;
      cq_tap* early = cq_tap_file(&file, NULL, &early_count);
      const double end = fmin(cut, cq_midi_file_seconds(&file, last->onset + last->length));
      size_t i = 0;
      for (; i < count && taps[i].seconds < end; ++i) {
        assert_true(i < early_count && early[i].seconds == taps[i].seconds);
        assert_int_equal(early[i].downbeat, taps[i].downbeat);
      }
      assert_true(i > 0 && (i == early_count || early[i].seconds >= end));
      free(early);
    }
    free(taps);
    cq_midi_file_free(&file);
  }
  cq_corpus_free(&corpus);
}

TEST(a_pianist_is_followed)
{
  NEED_CORPORA();
  const char* path = CQ_CORPORA "/performed/bach-prelude-bwv-880.mid";
  cq_midi_file file;
  assert_null(cq_midi_file_read(path, &file));
  size_t count = 0;
  size_t truth_count = 0;
  cq_tap* taps = cq_tap_file(&file, NULL, &count);
  cq_tap* truth = beat_truth(path, &truth_count);
  assert_true(beat_f_measure(taps, count, truth, truth_count, false) > 0.9);
  free(truth);
  free(taps);
  cq_midi_file_free(&file);
}

TEST(the_command_prints_a_table_or_says_what_is_wrong)
{
  const char* table = cq_expect(0, "", "consequent beats \"$TUNE\"");
  assert_ptr_equal(strstr(table, "seconds\tis_downbeat\n"), table);
  assert_non_null(strstr(table, "\t1\n"));
  assert_non_null(strstr(table, "\t0\n"));
  cq_expect(1, "missing.mid", "consequent beats missing.mid");
  cq_expect(2, "one MIDI file", "consequent beats");
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(every_beat_of_a_tune_is_tapped_also_where_no_note_falls),
      cmocka_unit_test(tapping_stops_in_a_long_silence),
      cmocka_unit_test(later_notes_change_no_earlier_beat),
      cmocka_unit_test(a_pianist_is_followed),
      cmocka_unit_test(the_command_prints_a_table_or_says_what_is_wrong),
  };
  return cmocka_run_group_tests(tests, cq_enter_scratch, cq_leave_scratch);
}
