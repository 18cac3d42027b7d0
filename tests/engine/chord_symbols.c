// Chord symbols and bars of them, read as people type them and spelt as lead sheets have them.

#include "consequent/base.h"
#include "consequent/music.h"
#include "tests/support/test.h"

#include <stdio.h>
#include <string.h>

static const char* respelt(const char* typed, int key)
{
  static char symbol[CQ_CHORD_SYMBOL_SIZE];
  cq_chord chord;
  return cq_chord_parse(typed, strlen(typed), &chord)
             ? cq_chord_symbol(chord, cq_key_numbered(key), symbol)
             : "unreadable";
}

// Each chord with its bar and beat, or the fault.
static const char* bars_of(const char* typed, int beats)
{
  static char text[256];
  static cq_progression read;
  if (!cq_progression_read(typed, (cq_metre){(uint8_t)beats, 4}, &read)) {
    snprintf(text, sizeof text, "%.*s %s", (int)read.fault_length, read.fault, read.cause);
    return text;
  }
  size_t used = 0;
  for (const cq_typed_chord* each = read.chords; each < read.chords + read.count; ++each) {
    char symbol[CQ_CHORD_SYMBOL_SIZE];
    used += (size_t)snprintf(text + used, sizeof text - used, " %d.%d:%s", each->bar + 1,
                             each->in_bar / CQ_QUARTER + 1,
                             cq_chord_symbol(each->chord, cq_key_numbered(0), symbol));
  }
  assert_int_equal(read.bars, read.chords[read.count - 1].bar + 1);
  return text + 1;
}

TEST(every_usual_way_to_type_a_chord_is_read)
{
  static const char* const pairs[][2] = {{"Am7", "Am7"},
                                         {"A-7", "Am7"},
                                         {"Amin7", "Am7"},
                                         {"Ami7", "Am7"},
                                         {"A–7", "Am7"},
                                         {"am7", "Am7"},
                                         {"Am⁷", "Am7"},
                                         {"CM7", "Cmaj7"},
                                         {"CΔ", "Cmaj7"},
                                         {"C∆7", "Cmaj7"},
                                         {"C^9", "Cmaj9"},
                                         {"CMaj7", "Cmaj7"},
                                         {"CM", "C"},
                                         {"Cmajor", "C"},
                                         {"F#ø", "F#m7b5"},
                                         {"F♯m7(♭5)", "F#m7b5"},
                                         {"B♭/D", "Bb/D"},
                                         {"G7(b9)", "G7b9"},
                                         {"G7-9", "G7b9"},
                                         {"G7(b9, #11)", "G7b9"},
                                         {"Csus", "Csus4"},
                                         {"C7sus", "C7sus4"},
                                         {"Csus2", "Csus2"},
                                         {"C6/9", "C6/9"},
                                         {"C69", "C6/9"},
                                         {"C6/9/E", "C6/9/E"},
                                         {"N.C.", "N.C."},
                                         {"Bo7", "Bdim7"},
                                         {"B°", "Bdim"},
                                         {"C+", "Caug"},
                                         {"G+7", "G7#5"},
                                         {"Cadd2", "Cadd9"},
                                         {"Cm(add9)", "Cmadd9"},
                                         {"Cm9", "Cm9"},
                                         {"CmM7", "Cm(maj7)"},
                                         {"C-Δ", "Cm(maj7)"},
                                         {"G13", "G13"},
                                         {"E5", "E5"},
                                         {"Bb5", "Bb5"},
                                         {"H7", "unreadable"},
                                         {"C7(b9", "unreadable"},
                                         {"C8", "unreadable"},
                                         {"C/", "unreadable"},
                                         {"Cxyz", "unreadable"},
                                         {"", "unreadable"}};
  for (size_t i = 0; i < CQ_COUNT(pairs); ++i) {
    assert_string_equal(respelt(pairs[i][0], 0), pairs[i][1]);
  }
}

TEST(chords_are_spelt_for_the_key)
{
  assert_string_equal(respelt("G#m7", 4), "G#m7");
  assert_string_equal(respelt("G#maj7", 3), "Abmaj7");
  assert_string_equal(respelt("Dbdim7", 0), "C#dim7");
  assert_string_equal(respelt("C#7", 0), "Db7");
  assert_string_equal(respelt("E/Ab", 21), "E/G#");
}

TEST(what_is_spelt_reads_back_the_same)
{
  cq_random random = {1};
  for (int i = 0; i < 5000; ++i) {
    cq_chord chord = cq_chord_of(i, (cq_quality)(1 + cq_random_below(&random, CQ_QUALITIES - 1)));
    chord.bass = (uint8_t)cq_random_below(&random, 12);
    chord.tones |= (uint16_t)cq_random_below(&random, 1U << 12U);
    char symbol[CQ_CHORD_SYMBOL_SIZE];
    cq_chord_symbol(chord, cq_key_numbered((int)cq_random_below(&random, 24)), symbol);
    cq_chord read;
    assert_true(cq_chord_parse(symbol, strlen(symbol), &read));
    // A triad's symbol names a seventh that it has as a colour.
    const unsigned own = cq_chord_classes(chord);
    assert_true(read.root == chord.root && read.bass == chord.bass);
    assert_int_equal(cq_chord_classes(read) & (own | ~(unsigned)chord.tones), own);
    assert_true(read.quality == chord.quality || chord.quality <= CQ_CHORD_MIN);
  }
}

TEST(bars_are_read_with_any_spacing)
{
  static const char* const ways[] = {
      "Dm7 G7(b9) | Bb/D",        "Dm7 G7b9|Bb/D",        " |: Dm7,\tG7 (b9) || B♭ / D :|\r\n",
      "D m7  G7 b9 |\nBb /D",     "dm7\u00A0g7b9 | bb/d", "Dm7 / G7b9 / | Bb/D . . .",
      "Dm7 - G7(b9, #11) | Bb/ D"};
  for (size_t i = 0; i < CQ_COUNT(ways); ++i) {
    assert_string_equal(bars_of(ways[i], 4), "1.1:Dm7 1.3:G7b9 2.1:Bb/D");
  }
}

TEST(chords_share_their_bar_and_signs_repeat_them)
{
  assert_string_equal(bars_of("C G | % | N.C.", 4), "1.1:C 1.3:G 2.1:C 2.3:G 3.1:N.C.");
  assert_string_equal(bars_of("C F G | / / / Am", 4), "1.1:C 1.3:F 1.4:G 2.1:G 2.4:Am");
  assert_string_equal(bars_of("C G | C / G", 3), "1.1:C 1.3:G 2.1:C 2.3:G");
  assert_string_equal(bars_of("C % Am - F", 4), "1.1:C 2.1:C 3.1:Am 4.1:F");
  assert_string_equal(bars_of("a b c", 4), "1.1:A 2.1:B 3.1:C");
}

TEST(what_cannot_be_read_is_named)
{
  assert_string_equal(bars_of("Dm7 Gx7 | C", 4), "Gx7 is no chord symbol");
  assert_string_equal(bars_of("% | C", 4), "% has no chord before it to repeat");
  assert_string_equal(bars_of(" | ", 4), " holds no chord");
  assert_string_equal(bars_of("C C C C C C C C C C C C C C C C D |", 4),
                      "D is one chord too many for its bar");
  char many[2 * CQ_MOST_TYPED_CHORDS + 2] = {0};
  for (size_t i = 0; i + 1 < sizeof many; ++i) {
    many[i] = "C|"[i % 2];
  }
  assert_string_equal(bars_of(many, 4), "C is one chord too many");
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(every_usual_way_to_type_a_chord_is_read),
      cmocka_unit_test(chords_are_spelt_for_the_key),
      cmocka_unit_test(what_is_spelt_reads_back_the_same),
      cmocka_unit_test(bars_are_read_with_any_spacing),
      cmocka_unit_test(chords_share_their_bar_and_signs_repeat_them),
      cmocka_unit_test(what_cannot_be_read_is_named),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
