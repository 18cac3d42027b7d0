#include "music/figure.h"

#include "consequent/base.h"
#include "tests/support/chord_sheet.h"
#include "tests/support/melody.h"
#include "tests/support/test.h"

#include <string.h>

static const cq_metre common_time = {4, 4};

static cq_chord chord_named(const char* symbol)
{
  cq_chord chord = {0};
  assert_true(cq_chord_parse(symbol, strlen(symbol), &chord));
  return chord;
}

typedef struct {
  cq_heard notes[CQ_MOST_FIGURE_NOTES];
  size_t count;
} bar_of_notes;

// Notes below the pitch `over_bass` are the bass.
static bar_of_notes typed(const char* text, const char* symbol, int over_bass)
{
  cq_note notes[CQ_MOST_FIGURE_NOTES];
  bar_of_notes bar = {.count = melody_read(text, common_time, notes, CQ_COUNT(notes))};
  for (size_t i = 0; i < bar.count; ++i) {
    bar.notes[i] =
        (cq_heard){.note = notes[i],
                   .key = cq_key_numbered(0),
                   .chord = chord_named(symbol),
                   .in_chord = notes[i].in_bar,
                   .role = notes[i].pitch < over_bass ? CQ_ROLE_BASS : CQ_ROLE_ACCOMPANIMENT};
  }
  return bar;
}

static cq_chart_bar bar_of(const char* chords)
{
  static cq_chart chart;
  chord_sheet sheet = sheet_typed(chords, common_time);
  sheet_chart(&sheet, &chart);
  sheet_free(&sheet);
  chart.bars[0].key = cq_key_numbered(0);
  return chart.bars[0];
}

static void assert_voiced(const bar_of_notes* model, const char* led_to, const char* chords,
                          const char* next, const char* expected)
{
  const cq_chart_bar bar = bar_of(chords);
  const bar_of_notes wanted = typed(expected, "C", 0);
  cq_heard voiced[CQ_MOST_FIGURE_NOTES];
  const size_t count =
      cq_voice_figure(&(cq_figure){model->notes, model->count, chord_named(led_to)},
                      &(cq_voicing){&bar, chord_named(next), 0, 127, false}, voiced);
  assert_int_equal(count, wanted.count);
  for (size_t i = 0; i < count; ++i) {
    assert_int_equal(voiced[i].note.onset, wanted.notes[i].note.onset);
    assert_int_equal(voiced[i].note.pitch, wanted.notes[i].note.pitch);
  }
}

TEST(a_broken_chord_moves_with_the_root)
{
  const bar_of_notes figure = typed("C3 G3 C4 E4", "C", 50);
  assert_voiced(&figure, "C", "C", "C", "C3 G3 C4 E4");
  assert_voiced(&figure, "C", "Am", "C", "A2 E3 A3 C4");
  assert_voiced(&figure, "C", "G/B", "C", "B2 D3 G3 B3");
  assert_voiced(&figure, "C", "Dsus4", "C", "D3 A3 D4 G4");
  const bar_of_notes inverted = typed("C#3 A3 C#4 E4", "A/C#", 50);
  assert_voiced(&inverted, "C", "Fm", "C", "F2 F3 Ab3 C4");
  const bar_of_notes passing = typed("A2 E3 G3 C4", "Am", 50);
  assert_voiced(&passing, "C", "C6", "C", "C3 G3 A3 E4");
  const bar_of_notes ninth = typed("G2 D3 A3 B3", "Gadd9", 45);
  assert_voiced(&ninth, "C", "Em", "C", "E2 B2 E3 G3");
  const bar_of_notes after_bass = typed("D3 F3 B3 F3", "G7", 0);
  assert_voiced(&after_bass, "C", "Cmaj7", "C", "G3 B3 E4 B3");
}

TEST(a_struck_chord_takes_the_nearest_inversion_with_its_seventh)
{
  const bar_of_notes triad = typed("C3+E4+G4+C5*4", "C", 50);
  assert_voiced(&triad, "C", "F", "C", "F3+F4+A4+C5*4");
  assert_voiced(&triad, "C", "G7", "C", "G2+F4+G4+B4*4");
  const bar_of_notes shell = typed("D3+F3+C4*4", "Dm7", 51);
  assert_voiced(&shell, "C", "G7", "C", "G2+F3+B3*4");
}

TEST(a_held_chord_is_struck_again_where_the_harmony_changes)
{
  const bar_of_notes pad = typed("C3+E4+G4*4", "C", 50);
  assert_voiced(&pad, "C", "C Em |", "C", "C3+E4+G4*2 E3+E4+G4*2");
}

TEST(a_walking_bass_aims_at_the_next_chord)
{
  const bar_of_notes walk = typed("C2 D2 E2 F#2", "C", 127);
  assert_voiced(&walk, "G", "C", "G", "C2 D2 E2 F#2");
  assert_voiced(&walk, "G", "Dm", "A", "D2 E2 F2 G#2");
}

TEST(any_figure_keeps_to_any_chord_and_to_the_range)
{
  const bar_of_notes figure = typed("E1+B2 E3+G3+B3+D4 B1 G3+D4", "Em7", 40);
  cq_chart_bar bar = bar_of("C");
  cq_heard voiced[CQ_MOST_FIGURE_NOTES];
  for (int i = 12; i < 12 * CQ_QUALITIES; ++i) {
    const cq_chord chord = bar.chords[0].chord = cq_chord_of(i % 12, (cq_quality)(i / 12));
    const size_t count = cq_voice_figure(&(cq_figure){figure.notes, figure.count, {0}},
                                         &(cq_voicing){&bar, {0}, 0, 64, false}, voiced);
    assert_int_equal(count, figure.count);
    assert_int_equal(voiced[0].note.pitch % 12, chord.bass);
    for (size_t n = 0; n < count; ++n) {
      assert_true(cq_chord_holds(chord, voiced[n].note.pitch));
      assert_in_range(voiced[n].note.pitch, 28, 64);
    }
  }
}

TEST(a_chord_inflects_the_scale_of_its_key)
{
  const cq_key c_major = cq_key_numbered(0);
  assert_int_equal(cq_chord_scale(chord_named("Dm7"), c_major), c_major.scale);
  assert_int_equal(cq_chord_scale(chord_named("Bm7b5"), c_major), c_major.scale);
  assert_int_equal(cq_chord_scale(chord_named("D7"), c_major), cq_key_numbered(7).scale);
  assert_int_equal(cq_chord_scale(chord_named("Bb"), c_major), cq_key_numbered(5).scale);
  assert_int_equal(cq_chord_scale(chord_named("Fm7"), c_major), cq_key_numbered(3).scale);
  assert_int_equal(cq_chord_scale(chord_named("Db"), c_major), cq_key_numbered(8).scale);
  assert_true(cq_has_class(cq_chord_scale(chord_named("E7"), c_major), 5));
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_broken_chord_moves_with_the_root),
      cmocka_unit_test(a_struck_chord_takes_the_nearest_inversion_with_its_seventh),
      cmocka_unit_test(a_held_chord_is_struck_again_where_the_harmony_changes),
      cmocka_unit_test(a_walking_bass_aims_at_the_next_chord),
      cmocka_unit_test(any_figure_keeps_to_any_chord_and_to_the_range),
      cmocka_unit_test(a_chord_inflects_the_scale_of_its_key),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
