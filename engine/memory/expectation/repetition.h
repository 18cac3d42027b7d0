// Expects a line to repeat itself, exactly or moved by steps.
//
// Each earlier note votes for its like to come again. Its vote is a product of learnt factors: for
// how the pitches, steps and gaps that led to it match the present ones, for how it lies in the
// metre (one, two or four bars back, say), and for its age. Four ballots are held at once, each
// with factors of its own. They are on the same pitch, pitch class, step and interval.

#ifndef CQ_MEMORY_EXPECTATION_REPETITION_H
#define CQ_MEMORY_EXPECTATION_REPETITION_H

#include "memory/expectation/history.h"
#include "memory/expectation/mixer.h"

enum {
  CQ_BALLOTS = 4,
  CQ_LIKENESSES = 5,               // Factors in a vote
  CQ_FACTORS = CQ_LIKENESSES * 64, // To choose them from
};

// A number for each ballot.
typedef float cq_quad __attribute__((vector_size(4 * CQ_BALLOTS)));

typedef struct {
  cq_quad factors[CQ_FACTORS];
} cq_repetition;

// How the earlier notes voted.
typedef struct {
  cq_quad votes[CQ_HISTORY_NOTES];
  uint8_t likeness[CQ_LIKENESSES][CQ_HISTORY_NOTES];
  cq_row tallies[CQ_BALLOTS];
  int voters;
  int first_expert;
} cq_ballots;

// Adds an opinion and clues for each ballot.
void cq_repetition_consult(const cq_repetition* repetition, const cq_history* line,
                           const cq_situation* place, cq_ballots* ballots, cq_evidence* evidence);

// The other arguments are as they were for cq_repetition_consult and cq_mixer_adapt.
void cq_repetition_adapt(cq_repetition* repetition, const cq_history* line,
                         const cq_ballots* ballots, const cq_mixture* mixture, const cq_row* error,
                         float rate);

// Brings factors that were read from a file within their bounds.
void cq_repetition_bound(cq_repetition* repetition);

#endif
