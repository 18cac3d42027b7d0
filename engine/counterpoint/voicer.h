// The hidden states that may emit a note of the tune: the voicings that can sound with it.

#ifndef CQ_COUNTERPOINT_VOICER_H
#define CQ_COUNTERPOINT_VOICER_H

#include "counterpoint/chord_model.h"
#include "counterpoint/other_parts.h"

// The cost of voices that lie outside the chord that the player holds, or a semitone from it.
int cq_held_chord_cost(unsigned chord, const cq_voiced_chord* voicing);

enum {
  CQ_MOST_VOICINGS = 128
};

// Three parts lie under the tune in this octave, which is its own unless it is very high or low.
int cq_soprano_of(const cq_voicing_limits* limits, int tune);

// Writes the likeliest, up to `most`, and returns how many. Where the limits leave no room for
// three parts they are counter-melodies, and where they leave none for that, one is silence.
// Their costs include each voice's dissonance with the piece's other parts.
size_t cq_find_voicings(const cq_chord_model* model, const cq_voicing_limits* limits, int tune,
                        cq_dissonances dissonances, cq_voiced_chord* voicings, size_t most);

#endif
