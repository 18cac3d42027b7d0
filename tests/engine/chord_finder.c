// The chart that the whole listener writes of typed music and of renditions.

#include "perception/chords/chord_finder.h"

#include "consequent/analysis.h"
#include "consequent/base.h"
#include "tests/support/listening.h"
#include "tests/support/stray_notes.h"
#include "tests/support/test.h"

#include <stdio.h>
#include <stdlib.h>

static music piece;

static void type_hands(const char* left, const char* right)
{
  piece.count = 0;
  music_add(&piece, 70, 0, left);
  music_add(&piece, 90, 0, right);
}

// The symbols in C major, with the beat of any that starts within a bar, and implied ones marked.
static const char* chart_heard(void)
{
  static char text[512];
  music_hear(&piece, NULL);
  cq_lead_sheet sheet;
  assert_int_equal(cq_lead_sheet_write(piece.heard, piece.count, &sheet), CQ_OK);
  size_t used = 0;
  for (const cq_sheet_chord* each = sheet.chords; each < sheet.chords + sheet.count; ++each) {
    char symbol[CQ_CHORD_SYMBOL_SIZE];
    const int beat = (int)(each->start / CQ_QUARTER % 4);
    used += (size_t)snprintf(text + used, sizeof text - used, beat ? " %s%s@%d" : " %s%s",
                             cq_chord_symbol(each->chord, cq_key_numbered(0), symbol),
                             each->chord.implied ? "?" : "", beat + 1);
  }
  free(sheet.chords);
  return text + 1;
}

static const char* chart_of(const char* left, const char* right)
{
  type_hands(left, right);
  return chart_heard();
}

TEST(block_chords_are_named_with_their_bass_in_every_key)
{
  for (int shift = -5; shift < 7; ++shift) {
    static const char* const wanted[] = {"C", "G/B", "Am", "Fm", "Gsus4", "G7"};
    type_hands("C3+G3+E4*4 B2+G3+D4*4 A2+A3+C4+E4*4 F2+Ab3+C4+F4*4 G2+G3+C4+D4*2 G2+F3+B3+D4*2",
               "");
    for (size_t i = 0; i < piece.count; ++i) {
      piece.notes[i].pitch = (uint8_t)(piece.notes[i].pitch + shift);
    }
    music_hear(&piece, NULL);
    for (const cq_heard* each = piece.heard; each < piece.heard + piece.count; ++each) {
      char symbol[CQ_CHORD_SYMBOL_SIZE];
      cq_chord_symbol(cq_chord_moved(each->chord, -shift), cq_key_numbered(0), symbol);
      assert_string_equal(symbol,
                          wanted[each->note.onset / CQ_QUARTER / 4 + (each->note.in_bar > 0)]);
    }
  }
}

TEST(sevenths_and_ninths_that_were_played_are_kept)
{
  assert_string_equal(
      chart_of("F2+A3+C4+E4+G4*4 E2+G3+B3+D4*4 D2+F3+A3+C4+E4*4 C2+E3+G3+B3+D4*4", ""),
      "Fmaj9 Em7 Dm9 Cmaj9");
  assert_string_equal(chart_of("C3+G3+D4+E4*4 A2+G3+C4+E4*4 F2+A3+C4+E4*4 G2+F3+Ab3+B3*4",
                               "G5*2 E5*2 C5*2 E5*2 A5*2 F5*2 D5*4"),
                      "Cadd9 Am7 Fmaj7 G7b9");
}

// What usually follows must not overrule what was plainly played.
TEST(each_quality_is_heard_where_another_is_expected)
{
  static const char* const chords[][2] = {{"A2+G3+C4+E4", "Am7"},     {"A2+G3+C4+Eb4", "Am7b5"},
                                          {"A2+G3+C#4+E4", "A7"},     {"A2+G#3+C#4+E4", "Amaj7"},
                                          {"A2+F#3+C4+Eb4", "Adim7"}, {"A2+A3+C4+E4", "Am"},
                                          {"A2+F#3+C4+E4", "Am6"},    {"A2+G#3+C4+E4", "Am(maj7)"}};
  for (size_t i = 0; i < CQ_COUNT(chords); ++i) {
    char typed[128];
    char wanted[64];
    snprintf(typed, sizeof typed, "Bb2+A3+D4+F4*4 %s*4 D2+F#3+A3+C4*4 G2+F#3+B3+D4*4",
             chords[i][0]);
    snprintf(wanted, sizeof wanted, "Bbmaj7 %s D7 Gmaj7", chords[i][1]);
    assert_string_equal(chart_of(typed, ""), wanted);
  }
}

TEST(an_arpeggio_alone_spells_its_chords)
{
  assert_string_equal(
      chart_of("A3/2 C4/2 E4/2 A4/2 A3/2 C4/2 E4/2 A4/2 F3/2 A3/2 C4/2 F4/2 F3/2 A3/2 C4/2 F4/2 "
               "C3/2 E3/2 G3/2 C4/2 C3/2 E3/2 G3/2 C4/2 G3/2 B3/2 D4/2 F4/2 G3/2 B3/2 D4/2 F4/2",
               ""),
      "Am F C G7");
}

TEST(a_walking_bass_changes_no_chord)
{
  assert_string_equal(chart_of("D2 E2 F2 F#2 G2 A2 B2 Db3 C3 B2 G2 Bb2 A2 G2 E2 Eb2",
                               "F3+C4*4 F3+B3*4 E3+B3*4 G3+C#4*4"),
                      "Dm7 G7 Cmaj7 A7");
}

TEST(an_alberti_bass_is_heard_under_a_tune)
{
  assert_string_equal(
      chart_of("C4/2 G4/2 E4/2 G4/2 C4/2 G4/2 E4/2 G4/2 D4/2 G4/2 F4/2 G4/2 C4/2 G4/2 E4/2 G4/2 "
               "C4/2 A4/2 F4/2 A4/2 C4/2 G4/2 E4/2 G4/2 B3/2 G4/2 D4/2 G4/2 C4/2 G4/2 E4/2 G4/2",
               "C5*2 E5 G5 B4*1.5 C5/4 D5/4 C5 r A5*2 G5 C6 G5 F5/2 E5/4 F5/4 E5 r"),
      "C G7/D C@3 F/C C@3 G/B C@3");
}

TEST(shells_and_rootless_voicings_are_named_by_their_roots)
{
  assert_string_equal(chart_of("D3+F3+C4*4 G2+F3+B3*4 C3+E3+B3*4 A2+G3+C#4*4", ""),
                      "Dm7 G7 Cmaj7 A7");
  assert_string_equal(
      chart_of(
          "F3+A3+B3+E4*4 E3+G3+B3+D4*4 G3+B3+C#4+F#4*4 F3+A3+C4+E4*4 F3+A3+B3+E4*4 E3+G3+A3+D4*4",
          "G5*2 D5*2 C5*4 A4*4 D5*2 F5*2 G5*2 D5*2 C5*4"),
      "G13 Cmaj9 A13 Dm9 G13 C6/9");
}

TEST(sevenths_in_close_position_are_not_taken_for_rootless_ninths)
{
  assert_string_equal(chart_of("F3+A3+C4+E4*4 E3+G3+B3+D4*4 D3+F3+A3+C4*4 C3+E3+G3+B3*4", ""),
                      "Fmaj7 Em7 Dm7 Cmaj7");
  assert_string_equal(chart_of("C4+E4+G4+B4*4 A3+C4+E4+G4*4 D4+F4+A4+C5*4 G3+B3+D4+F4*4", ""),
                      "Cmaj7 Am7 Dm7 G7");
}

TEST(passing_notes_are_no_part_of_the_chord)
{
  assert_string_equal(
      chart_of("C3+E3+G3*4 F3+A3+C4*4 G3+B3+D4*4 C3+E3+G3*4",
               "C5/2 D5/2 E5/2 F5/2 G5/2 F#5/2 G5/2 G#5/2 A5/2 G5/2 F5/2 E5/2 F5/2 G5/2 A5 "
               "G5/2 A5/2 B5/2 C6/2 D6/2 C6/2 B5 D6 C6*3"),
      "C F G C");
}

TEST(an_anticipated_chord_belongs_to_the_next_beat)
{
  assert_string_equal(chart_of("C3+G3+C4+E4*3.5 F2+A3+C4+F4*4 G2+G3+B3+D4*4 C3+G3+C4+E4*4.5", ""),
                      "C F G C");
  assert_int_equal(piece.heard[4].chord.root, 5);
  assert_int_equal(piece.heard[4].in_chord, -CQ_QUARTER / 2);
}

TEST(the_pedal_holds_a_bass_under_the_chords_that_follow)
{
  for (int pedal = 0; pedal < 2; ++pedal) {
    type_hands("A1/4 r*7.75 F1/4",
               "r C4+E4+G4 C4+E4+G4 C4+E4+G4 C4+E4+G4 C4+E4+G4 C4+E4+G4 C4+E4+G4 A3+C4+F4*4");
    piece.notes[0].sustain = (uint16_t)(pedal * 31 * CQ_QUARTER / 4);
    music_hear(&piece, NULL);
    assert_int_equal(piece.heard[piece.count - 5].chord.root, pedal ? 9 : 0);
  }
}

TEST(a_tune_alone_gets_implied_chords)
{
  assert_string_equal(chart_of("", "E4 D4 C4 D4 E4 E4 G4*2 D4 D4 B3 G3 C4 E4 C4*2"), "C? G? C?");
}

TEST(a_silent_bar_has_no_chord_and_drums_change_none)
{
  type_hands("C3+E3+G3*4 r*4 F3+A3+C4*4", "");
  music_add(&piece, 100, CQ_DRUM_CHANNEL, "C#2 D2 F#2 D2 C#2 D2 F#2 D2 C#2 D2 F#2 D2");
  assert_string_equal(chart_heard(), "C N.C. F");
}

TEST(any_notes_come_out_in_order_and_give_a_sheet_without_gaps)
{
  enum {
    COUNT = 700
  };
  static cq_heard notes[COUNT];
  static cq_chord_finder finder;
  for (uint64_t seed = 0; seed < 16; ++seed) {
    stray_notes(seed, notes, COUNT);
    finder = (cq_chord_finder){0};
    size_t out = 0;
    for (size_t i = 0; i < COUNT; ++i) {
      cq_chord_finder_hear(&finder, &notes[i]);
      if (i + 1 == COUNT || (seed % 4 > 1 && i % 37 == 0)) {
        cq_chord_finder_flush(&finder);
      }
      for (; out <= i && cq_heard_queue_next(&finder.queue, &notes[out]); ++out) {
        const cq_chord chord = notes[out].chord;
        assert_int_equal(notes[out].tag, out);
        assert_true(chord.root < 12 && chord.bass < 12 && chord.quality < CQ_QUALITIES);
        assert_int_equal(chord.quality == CQ_NO_CHORD, cq_note_is_drum(&notes[out].note));
        notes[out].key = cq_key_numbered(0);
      }
    }
    assert_int_equal(out, COUNT);
    cq_lead_sheet sheet;
    assert_int_equal(cq_lead_sheet_write(notes, COUNT, &sheet), CQ_OK);
    for (size_t i = 1; i < sheet.count; ++i) {
      assert_int_equal(sheet.chords[i].start, sheet.chords[i - 1].end);
      assert_in_range(sheet.chords[i].section.number - sheet.chords[i - 1].section.number, 0, 1);
    }
    free(sheet.chords);
  }
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(block_chords_are_named_with_their_bass_in_every_key),
      cmocka_unit_test(sevenths_and_ninths_that_were_played_are_kept),
      cmocka_unit_test(each_quality_is_heard_where_another_is_expected),
      cmocka_unit_test(an_arpeggio_alone_spells_its_chords),
      cmocka_unit_test(a_walking_bass_changes_no_chord),
      cmocka_unit_test(an_alberti_bass_is_heard_under_a_tune),
      cmocka_unit_test(shells_and_rootless_voicings_are_named_by_their_roots),
      cmocka_unit_test(sevenths_in_close_position_are_not_taken_for_rootless_ninths),
      cmocka_unit_test(passing_notes_are_no_part_of_the_chord),
      cmocka_unit_test(an_anticipated_chord_belongs_to_the_next_beat),
      cmocka_unit_test(the_pedal_holds_a_bass_under_the_chords_that_follow),
      cmocka_unit_test(a_tune_alone_gets_implied_chords),
      cmocka_unit_test(a_silent_bar_has_no_chord_and_drums_change_none),
      cmocka_unit_test(any_notes_come_out_in_order_and_give_a_sheet_without_gaps),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
