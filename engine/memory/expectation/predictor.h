// Foretells the pitches of a piece, note by note, from what the layers know and the piece so far.
//
// It is strictly causal, so it does without the listener, which looks ahead. Where several lines
// sound, it weighs which of them will move, and gives each note to the line that expected it most.

#ifndef CQ_MEMORY_EXPECTATION_PREDICTOR_H
#define CQ_MEMORY_EXPECTATION_PREDICTOR_H

#include "memory/model.h"

typedef struct cq_predictor cq_predictor;

// The layers must outlive it. NULL if memory runs out.
cq_predictor* cq_predictor_new(cq_layers layers);
void cq_predictor_free(cq_predictor* predictor);

// Forgets the piece so far.
void cq_predictor_restart(cq_predictor* predictor);

// The probability of each pitch for a note at an onset. All are above 0, and they sum to 1.
// Notes come by onset, then by pitch. An onset before the last counts as the last.
void cq_predictor_expect(cq_predictor* predictor, cq_ticks onset, int32_t in_bar, cq_metre metre,
                         float probabilities[CQ_PITCHES]);

// Tells it the note that it was last asked about.
cq_status cq_predictor_hear(cq_predictor* predictor, const cq_note* note);

#endif
