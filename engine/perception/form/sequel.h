// Ranks the earlier places that a piece might go on from. A small network weighs the cues.

#ifndef CQ_PERCEPTION_FORM_SEQUEL_H
#define CQ_PERCEPTION_FORM_SEQUEL_H

#include "perception/form/form.h"
#include "support/perceptron.h"

enum {
  CQ_LONGEST_LAG = 128,
  CQ_MOST_SEQUELS = 2 * CQ_LONGEST_LAG,
  CQ_SEQUEL_WINDOWS = 5, // The last 1, 2, 4, 8 and 16 bars
};

typedef enum {
  CQ_SEQUEL_CUE_ONE,
  CQ_SEQUEL_CUE_CHORDS, // In each window, how like the bars before that place they are
  CQ_SEQUEL_CUE_NOTES = CQ_SEQUEL_CUE_CHORDS + CQ_SEQUEL_WINDOWS,
  CQ_SEQUEL_CUE_FEW_BEFORE = CQ_SEQUEL_CUE_NOTES + CQ_SEQUEL_WINDOWS, // Too few bars lie before
  CQ_SEQUEL_CUE_OPENING,                                              // It is the first whole bar
  CQ_SEQUEL_CUE_EVEN_LAG,
  CQ_SEQUEL_CUE_LAG_OF_FOURS,
  CQ_SEQUEL_CUE_LAG_OF_EIGHTS,
  CQ_SEQUEL_CUE_SHORT_LAG,
  CQ_SEQUEL_CUE_DISTANCE,
  CQ_SEQUEL_CUE_TRANSPOSED,
  CQ_SEQUEL_CUE_IN_CYCLE,   // The lag is some whole times round
  CQ_SEQUEL_CUE_PHRASE_END, // A multiple of four bars has been played
  CQ_SEQUEL_CUE_RECURS,     // What follows that place had itself come a lag before
  CQ_SEQUEL_CUE_AGREEMENT,  // Other likely places go on as it does
  CQ_SEQUEL_CUES
} cq_sequel_cue;

typedef enum {
  CQ_SEQUEL_RANK,
  CQ_SEQUEL_LIKENESS,
  CQ_SEQUEL_OUTPUTS
} cq_sequel_output;

enum {
  CQ_SEQUEL_UNITS = 24,
  CQ_SEQUEL_WEIGHTS = CQ_PERCEPTRON_WEIGHTS(CQ_SEQUEL_CUES, CQ_SEQUEL_UNITS, CQ_SEQUEL_OUTPUTS),
};

static inline cq_perceptron cq_sequel_network(const float* weights)
{
  return (cq_perceptron){weights, CQ_SEQUEL_CUES, CQ_SEQUEL_UNITS, CQ_SEQUEL_OUTPUTS};
}

typedef struct {
  int lag;
  int shift; // From 0 to 11
  float cues[CQ_SEQUEL_CUES];
} cq_sequel_candidate;

// Returns how many there are. They are only whole times round in a blues, in an AABA, and in a
// piece that has been twice round a loop and done nothing else.
int cq_sequel_candidates(const cq_outline* outline,
                         cq_sequel_candidate candidates[CQ_MOST_SEQUELS]);

#endif
