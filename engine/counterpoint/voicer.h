// The hidden states that may emit a note of the tune: the voicings that can sound with it.

#ifndef CQ_COUNTERPOINT_VOICER_H
#define CQ_COUNTERPOINT_VOICER_H

#include "counterpoint/backdrop.h"
#include "counterpoint/chord_model.h"

typedef enum {
  CQ_COUNTER_MELODY,
  CQ_THREE_PARTS
} cq_accompaniment;

// The range and the scale are hard limits.
typedef struct {
  cq_accompaniment kind;
  uint8_t lowest;
  uint8_t highest;
  cq_key key; // With no scale, the key is as heard and chromatic notes are allowed
} cq_voicing_limits;

static inline bool cq_limits_allow(const cq_voicing_limits* limits, int pitch)
{
  return pitch > 0 && pitch >= limits->lowest && pitch <= limits->highest &&
         (!limits->key.scale || cq_key_holds(limits->key, pitch));
}

// For the voices that stray from, or rub against, the pitch classes that the player holds, if any.
int cq_held_chord_cost(unsigned chord, const cq_voicing* voicing);

enum {
  CQ_MOST_VOICINGS = 128
};

// Three parts lie under the tune in this octave, which is its own unless it is very high or low.
int cq_soprano_of(const cq_voicing_limits* limits, int tune);

// Writes the likeliest, up to `most`, and returns how many. Where the limits leave no room for
// three parts they are counter-melodies, and where they leave none for that, one is silence.
// Their costs include each voice's rub.
size_t cq_find_voicings(const cq_chord_model* model, const cq_voicing_limits* limits, int tune,
                        cq_rubs rubs, cq_voicing* voicings, size_t most);

#endif
