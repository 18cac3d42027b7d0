#include "ui/spelling.h"

#include "consequent/base.h"

// On the line of fifths, counted from C: F flat and B sharp.
enum {
  FLATTEST = -8,
  SHARPEST = 12
};

static int fifths_from(int flattest, int pitch)
{
  return flattest + cq_pitch_class(7 * pitch - flattest);
}

cq_string cq_chord_string(cq_chord chord, cq_key key)
{
  char symbol[CQ_CHORD_SYMBOL_SIZE];
  cq_string string = {""};
  for (const char* letter = cq_chord_symbol(chord, key, symbol); *letter; ++letter) {
    const char* sign = *letter == 'b' ? "♭" : *letter == '#' ? "♯" : NULL;
    string =
        sign ? cq_stringf("%s%s", string.text, sign) : cq_stringf("%s%c", string.text, *letter);
  }
  return string;
}

cq_string cq_class_string(int pitch, cq_key key)
{
  return cq_chord_string(cq_chord_of(pitch, CQ_CHORD_MAJ), key);
}

// A key's twelve notes lie in a row on the line of fifths, and reach further to the sharp side in
// minor.
cq_string cq_pitch_string(int pitch, cq_key key)
{
  const int signature = key.minor ? fifths_from(-6, key.tonic + 3) : fifths_from(-5, key.tonic);
  const int fifths =
      fifths_from(CQ_CLAMP(signature - (key.minor ? 2 : 3), FLATTEST, SHARPEST - 11), pitch);
  const int place = fifths - FLATTEST;
  const int accidental = place / 7 - 1;
  static const char* const signs[] = {"♭", "", "♯"};
  return cq_stringf("%c%s%d", "FCGDAEB"[place % 7], signs[accidental + 1],
                    (pitch - accidental + 12) / 12 - 2);
}
