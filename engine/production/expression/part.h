// One instrument's new notes, beside the notes that show how the player plays it.

#ifndef CQ_PRODUCTION_EXPRESSION_PART_H
#define CQ_PRODUCTION_EXPRESSION_PART_H

#include "consequent/event.h"

enum {
  CQ_MOST_MODELS = 256
};

// Both lists hold pitched notes by onset, and neither is empty.
typedef struct {
  cq_heard* notes[CQ_MOST_CUE_NOTES];
  size_t count;
  cq_heard models[CQ_MOST_MODELS];
  size_t model_count;
  cq_ticks end; // Of the phrase
} cq_played_part;

#endif
