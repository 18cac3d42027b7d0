// What the files that make a rendition share.

#ifndef CQ_TESTS_SUPPORT_RENDITION_PARTS_H
#define CQ_TESTS_SUPPORT_RENDITION_PARTS_H

#include "consequent/base.h"
#include "tests/support/rendition.h"
#include "tests/support/require.h"

// Notes in strict time and straight eighths, in any order.
typedef struct {
  const chord_sheet* sheet;
  cq_random random;
  int32_t step; // The beat that chords change on
  int32_t bar;
  cq_ticks end;
  cq_midi_note* notes;
  size_t count;
  size_t capacity;
} rendition_score;

static inline bool by_chance(rendition_score* score, double chance)
{
  return cq_random_unit(&score->random) < chance;
}

// From `least` to `most`, both included.
static inline int any_from(rendition_score* score, int least, int most)
{
  return least + (int)cq_random_below(&score->random, (size_t)most - (size_t)least + 1);
}

// The lowest pitch of a class that is not below `floor`.
static inline int pitch_from(int floor, int class)
{
  return floor + cq_pitch_class(class - floor);
}

static inline void strike(rendition_score* score, cq_ticks onset, cq_ticks length, int pitch)
{
  score->notes = cq_grow(score->notes, &score->capacity, score->count + 1, sizeof *score->notes);
  require_memory(score->notes);
  score->notes[score->count++] =
      (cq_midi_note){.onset = CQ_MAX(onset, 0), .length = length, .pitch = (uint8_t)pitch};
}

// The seven or so pitch classes that a line may pass through over one of the sheet's chords.
unsigned rendition_scale(const chord_sheet* sheet, const sheet_chord* chord);

void rendition_add_tune(rendition_score* score, int lowest);

typedef enum {
  BASS_NONE,
  BASS_HELD,
  BASS_IN_TWO,
  BASS_WALKING,
  BASS_RIFF
} rendition_bass;

void rendition_add_bass(rendition_score* score, rendition_bass kind);

// Returns the pitch that a tune should stay above.
int rendition_add_accompaniment(rendition_score* score, rendition_texture texture);

#endif
