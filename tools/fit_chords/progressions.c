// Made-up progressions, for the harmony that pop songs seldom have. They are strung together from
// the stock phrases that any book of harmony teaches, written here in C.

#include "tools/fit_chords/fit.h"

static const char* const with_sevenths[] = {
    "Dm7 G7 Cmaj7 Cmaj7",
    "Dm7 G7 C6 C6",
    "Dm7 G7 C C",
    "Dm7 G7 Dm7 G7",
    "Dm7 G7 Cmaj7 Fmaj7",
    "Cmaj7 Am7 Dm7 G7",
    "C6 A7 Dm7 G7",
    "Em7 A7 Dm7 G7",
    "C Am7 Dm7 G7",
    "C6 Am7 D7 G7",
    "E7 A7 D7 G7",
    "D7 D7 Dm7 G7",
    "Am7 D7 Dm7 G7",
    "Gm7 C7 Fmaj7 Fm6",
    "Gm7 C7 F6 Bb7",
    "Cmaj7 C#dim7 Dm7 G7",
    "Dm7 D#dim7 Em7 A7",
    "Em7 Ebdim7 Dm7 G7",
    "F F#dim7 C/G A7",
    "C C7 F Fm",
    "C Caug C6 C7",
    "Cmaj7 C6 Cmaj7 C6",
    "Cmaj7 Dm7 Em7 Fmaj7",
    "Fmaj7 Em7 Dm7 Cmaj7",
    "Fm7 Bb7 Cmaj7 Cmaj7",
    "Em7 Eb7 Dm7 Db7",
    "Cmaj7 Eb7 Abmaj7 Dbmaj7",
    "Dm7 G7#5 Cmaj7 A7#5",
    "Bm7b5 E7 Am7 Am7",
    "Bm7b5 E7 Am Am",
    "Bm7b5 E7#5 Am6 Am6",
    "F#m7b5 B7 Em7 A7",
    "Em7b5 A7 Dm7 G7",
    "Dm7b5 G7 Cmaj7 Cmaj7",
    "Fmaj7 Em7b5 A7 Dm7",
    "Am Am(maj7) Am7 Am6",
    "Am F#m7b5 Bm7b5 E7",
    "Am7 Dm7 F7 E7",
    "Dm Dm(maj7) Dm7 G7",
    "C7 F7 C7 C7",
    "F7 F7 C7 A7",
    "G7 F7 C7 G7",
    "C7 C7 C7 C7",
    "G7sus4 G7 Cmaj7 Cmaj7",
    "D7sus4 C7sus4 D7sus4 G7sus4",
    "Am7 Am7 Am7 D7",
    "Cmaj7 F7 Em7 A7",
    "Cmaj7 Cm7 F7 Bbmaj7",
    "C6 F7 C6 G7",
    "Dm7 Dm7/C Bm7b5 E7",
    "C Cdim7 G7 C6",
    "C C G7 G7",
    "G7 G7 C C",
    "C E7 A7 Dm",
    "Fmaj7 Fm7 Em7 Ebm7",
    "Am7 D7 Gm7 C7",
};

static const char* const with_triads[] = {
    "C F G C",       "C G/B C F",     "C Dm/F G7 C",     "C G7/D C/E F",   "F C/G G7 C",
    "C Am F G",      "Am Em F C",     "C Bdim/D C/E G",  "Dm G C Am",      "C D7/F# G G7/F",
    "C/E F Gsus4 G", "Am E/G# Am Dm", "Am Bdim/D E Am",  "Am Dm E7 Am",    "Am G F E",
    "C C G7 G7",     "G7 G7 C C",     "C C7 F F#dim",    "Am G#dim7 Am E", "C G Am E",
    "C5 Bb5 F5 C5",  "A5 C5 D5 E5",   "Csus2 C Fsus2 G", "C Bb F C",       "Am D Am G",
    "C A7 Dm G7",
};

// Mostly as written, and otherwise as another hand might have it: plainer, richer or anything at
// all.
static cq_chord varied(cq_chord chord, cq_random* random)
{
  static const cq_quality alternatives[CQ_QUALITIES][2] = {
      [CQ_CHORD_MAJ] = {CQ_CHORD_6, CQ_CHORD_MAJ7},
      [CQ_CHORD_MAJ7] = {CQ_CHORD_6, CQ_CHORD_MAJ},
      [CQ_CHORD_6] = {CQ_CHORD_MAJ7, CQ_CHORD_MAJ},
      [CQ_CHORD_MIN] = {CQ_CHORD_MIN7, CQ_CHORD_MIN6},
      [CQ_CHORD_MIN7] = {CQ_CHORD_MIN, CQ_CHORD_7},
      [CQ_CHORD_7] = {CQ_CHORD_MAJ, CQ_CHORD_AUG7},
      [CQ_CHORD_DIM7] = {CQ_CHORD_DIM, CQ_CHORD_HDIM7}};
  const double lot = cq_random_unit(random);
  const cq_quality alternative = alternatives[chord.quality][cq_random_below(random, 2)];
  if (lot < 0.07) {
    const int root = (int)cq_random_below(random, 12);
    return cq_chord_of(root, (cq_quality)(1 + cq_random_below(random, CQ_SPAN_QUALITIES)));
  }
  return lot < 0.18 && alternative != CQ_NO_CHORD ? cq_chord_of(chord.root, alternative) : chord;
}

// Adds a phrase of four chords, which fill whole bars.
static void add_phrase(chord_sheet* sheet, const char* phrase, int key, int steps,
                       cq_random* random)
{
  const int32_t bar = cq_metre_bar(sheet->metre);
  const int32_t step = cq_metre_chord_step(sheet->metre);
  const bool uneven = cq_random_unit(random) < 0.12;
  chord_sheet written = sheet_typed(phrase, sheet->metre);
  for (size_t i = 0; i < written.count; ++i) {
    const cq_chord chord = cq_chord_moved(varied(written.chords[i].chord, random), key);
    sheet_chord* last = sheet->count ? &sheet->chords[sheet->count - 1] : NULL;
    const cq_ticks start = last ? last->end : 0;
    const cq_ticks wanted = (cq_ticks)step * (uneven ? 1 + (int)cq_random_below(random, 3) : steps);
    const cq_ticks to_bar_line = cq_ceil_to(start + 1, bar) - start;
    const cq_ticks length = i + 1 == written.count || (wanted > to_bar_line && start % bar)
                                ? CQ_MAX(to_bar_line, cq_floor_to(wanted, bar) * (start % bar == 0))
                                : wanted;
    if (last && cq_chord_equals(last->chord, chord)) {
      last->end += length;
    } else {
      sheet_add(sheet, chord, length);
    }
  }
  sheet_free(&written);
}

chord_sheet make_up_progression(cq_random* random)
{
  enum {
    PHRASES = 4
  };
  static const cq_metre metres[] = {{4, 4}, {3, 4}, {2, 4}, {6, 8}, {12, 8}, {5, 4}, {7, 8}};
  static const float metre_shares[] = {78, 11, 3, 4, 2, 1, 1};
  chord_sheet sheet = {.metre = metres[cq_random_choose(random, metre_shares, CQ_COUNT(metres))]};
  const int bar = cq_metre_bar(sheet.metre) / cq_metre_chord_step(sheet.metre);
  const int lengths[] = {1, (bar + 1) / 2, bar, 2 * bar};
  const bool triads = cq_random_unit(random) < 0.15;
  const float length_shares[] = {triads ? 30.0F : 6.0F, bar % 2 ? 15.0F : 50.0F, 40, 5};
  int key = (int)cq_random_below(random, 12);
  for (int i = 0; i < PHRASES; ++i) {
    const char* phrase = triads ? with_triads[cq_random_below(random, CQ_COUNT(with_triads))]
                                : with_sevenths[cq_random_below(random, CQ_COUNT(with_sevenths))];
    add_phrase(&sheet, phrase, key,
               lengths[cq_random_choose(random, length_shares, CQ_COUNT(lengths))], random);
    key += cq_random_unit(random) < 0.25 ? (int)cq_random_below(random, 12) : 0;
  }
  return sheet;
}

chord_sheet make_up_folk_chords(cq_random* random)
{
  enum {
    PHRASES = 4,
    IN_MINOR = 6
  };
  static const char* const phrases[] = {"Am Am E Am", "Am Dm E Am", "Am G Am E", "Dm Am E Am",
                                        "Am C G Am",  "Am Am Dm E", "C C G C",   "C F G C",
                                        "C C G G",    "G G C C",    "F C G C",   "C F C G",
                                        "C G G C",    "C C F C",    "C Dm G C",  "C Am F G"};
  static const cq_metre metres[] = {{4, 4}, {4, 4}, {3, 4}, {2, 4}, {6, 8}};
  chord_sheet sheet = {.metre = metres[cq_random_below(random, CQ_COUNT(metres))]};
  const int32_t bar = cq_metre_bar(sheet.metre);
  const int key = (int)cq_random_below(random, 12);
  const bool minor = cq_random_unit(random) < 0.25;
  for (int i = 0; i < PHRASES; ++i) {
    const size_t phrase = minor ? cq_random_below(random, IN_MINOR)
                                : IN_MINOR + cq_random_below(random, CQ_COUNT(phrases) - IN_MINOR);
    const bool halves = sheet.metre.count != 3 && cq_random_unit(random) < 0.4;
    chord_sheet written = sheet_typed(phrases[phrase], sheet.metre);
    for (size_t n = 0; n < written.count; ++n) {
      sheet_add(&sheet, cq_chord_moved(written.chords[n].chord, key), halves ? bar / 2 : bar);
    }
    sheet_free(&written);
  }
  return sheet;
}
