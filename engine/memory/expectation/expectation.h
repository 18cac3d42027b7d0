// What pitch tends to come next in a line, given its onset and its chord.
//
// Conklin and Witten's multiple viewpoints (viewpoints.h) are counted in tables (contexts.h) as in
// Pearce and Wiggins's model. Their predictions, the line's own repetitions (repetition.h) and
// Narmour's and Temperley's principles (principles.h) are mixed by learnt weights (mixer.h).
//
// Queries change nothing and allocate nothing.

#ifndef CQ_MEMORY_EXPECTATION_EXPECTATION_H
#define CQ_MEMORY_EXPECTATION_EXPECTATION_H

#include "consequent/base.h"
#include "memory/expectation/history.h"

typedef struct cq_expectation cq_expectation;

// The shape that model.h describes.
cq_expectation* cq_expectation_new(void);
void cq_expectation_free(cq_expectation* expectation);
void cq_expectation_clear(cq_expectation* expectation);
cq_status cq_expectation_learn(cq_expectation* expectation, const cq_heard* heard);
void cq_expectation_end_piece(cq_expectation* expectation);
void cq_expectation_write(const cq_expectation* expectation, unsigned least_pieces,
                          cq_bytes* bytes);
cq_status cq_expectation_read(cq_expectation* expectation, cq_reader* reader, size_t* bookmark);

// For a caller that does not know the notes' roles: every voice is learnt as a line of its own.
cq_status cq_expectation_learn_voice(cq_expectation* expectation, const cq_heard* heard);

// The layers that a query combines. Any may be NULL.
typedef struct {
  const cq_expectation* style;
  const cq_expectation* memory;
  const cq_expectation* recent; // The short-term layer
  float blend;                  // As in cq_layers
} cq_expecting;

// The probability of each pitch for the line's next note. All are above 0, and they sum to 1.
void cq_expect_pitch(const cq_expecting* layers, const cq_history* line, const cq_situation* place,
                     float probabilities[CQ_PITCHES]);

typedef union cq_forecast_weights cq_forecast_weights;

// For fitting and measuring the starting weights: learns a voice's note, but adapts the caller's
// weights, at the caller's rate.
cq_status cq_expectation_fit(cq_expectation* expectation, const cq_heard* heard,
                             cq_forecast_weights* weights, float rate);

// A model's own weights, which start as a copy of the starting ones. NULL if memory runs out.
cq_forecast_weights* cq_expectation_weights(cq_expectation* expectation);

#endif
