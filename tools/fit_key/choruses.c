// Chord sheets, played and heard.

#include "tools/fit_key/fit.h"

#include "tests/support/hearing.h"
#include "tests/support/rendition.h"

#include <stdlib.h>

enum {
  MINOR = 12
};

// The stock choruses of the blues and of standards, which the corpora that may be used have few of.
static const struct {
  int key;
  const char* chords;
} choruses[] = {
    {CQ_BLUES, "C7 C7 C7 C7 F7 F7 C7 C7 G7 F7 C7 C7"},
    {CQ_BLUES, "C7 F7 C7 C7 F7 F7 C7 C7 G7 F7 C7 G7"},
    {CQ_BLUES, "C7 C7 C7 C7 F7 F7 C7 C7 G7 G7 C7 C7"},
    {CQ_BLUES, "C C C C7 F7 F7 C C G7 F7 C G7"},
    {CQ_BLUES, "C7 | F7 | C7 | C7 | F7 | F7 | C7 | A7 | Dm7 | G7 | C7 A7 | Dm7 G7"},
    {CQ_BLUES, "C7 | F7 | C7 | Gm7 C7 | F7 | F#dim7 | C7 | Em7 A7 | Dm7 | G7 | C7 | G7"},
    {CQ_BLUES, "C6 | F7 | C6 | C7 | F7 | F7 | C6 | A7 | D7 | G7 | C6 | G7"},
    {CQ_BLUES, "C7 C7 F7 F7 C7 C7 F7 F7"},
    {MINOR, "Cm7 Cm7 Cm7 Cm7 Fm7 Fm7 Cm7 Cm7 Ab7 G7 Cm7 G7"},
    {MINOR, "Cm6 | Dm7b5 G7 | Cm6 | C7 | Fm7 | Fm7 | Cm6 | Cm6 | Dm7b5 | G7 | Cm6 | G7"},
    {MINOR, "Dm7b5 G7 Cm7 Cm7 Fm7 Bb7 Ebmaj7 Abmaj7 Dm7b5 G7 Cm6 Cm6"},
    {MINOR, "Cm7 Cm7 F7 Cm7 Cm7 F7 Cm7 Cm7"},
    {0, "Dm7 G7 Cmaj7 Cmaj7 Em7 A7 Dm7 G7"},
    {0, "Cmaj7 A7 | Dm7 G7 | Em7 A7 | Dm7 G7 | C7 | F6 Fm6 | Em7 A7 | Dm7 G7"},
    {0, "C6 C6 D7 D7 Dm7 G7 C6 G7"},
    {0, "Cmaj7 E7 A7 Dm7 E7 Am7 D7 G7"},
    {0, "Fmaj7 Bb7 Cmaj7 A7 Dm7 G7 Cmaj7 C7"},
    {0, "Dm7 G7 Em7 A7 Dm7 G7 C6 A7"},
};

heard_piece play_opening(chord_sheet sheet, cq_random* random)
{
  enum {
    MOST_CHORDS = 24
  };
  static const float shares[TEXTURES] = {
      [TEXTURE_BLOCK] = 6,   [TEXTURE_STRIDE] = 3,  [TEXTURE_ARPEGGIO] = 3,
      [TEXTURE_COMPING] = 3, [TEXTURE_WALKING] = 1, [TEXTURE_RIFF] = 1};
  sheet.count = CQ_MIN(sheet.count, MOST_CHORDS);
  const rendition_texture texture = (rendition_texture)cq_random_choose(random, shares, TEXTURES);
  const bool with_tune = cq_random_unit(random) < 0.5;
  const rendition played = rendition_play(&sheet, texture, with_tune, cq_random_next(random));
  const heard_piece piece = {.notes = heard_allocate(played.count + 1, sizeof(cq_heard)),
                             .count = played.count};
  hear_notes(played.notes, played.count, piece.notes);
  free(played.notes);
  return piece;
}

heard_piece play_any_chorus(int* key, cq_random* random)
{
  const size_t chosen = cq_random_below(random, CQ_COUNT(choruses));
  chord_sheet once = sheet_typed(choruses[chosen].chords, (cq_metre){4, 4});
  chord_sheet twice = sheet_repeated(&once, 2);
  const heard_piece piece = play_opening(twice, random);
  sheet_free(&twice);
  sheet_free(&once);
  *key = choruses[chosen].key;
  return piece;
}
