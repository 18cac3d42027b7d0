// Pedals a part as the player pedals: afresh at each new chord, and wherever else in the bar the
// player changes the pedal. A player who leaves the pedal alone is answered without it.

#ifndef CQ_PRODUCTION_EXPRESSION_PEDAL_H
#define CQ_PRODUCTION_EXPRESSION_PEDAL_H

#include "production/request.h"

enum {
  CQ_MOST_MODELS = 256
};

// One instrument's new notes, beside the models that show how the player plays it. Both lists hold
// pitched notes by onset, and neither is empty.
typedef struct {
  cq_heard* notes[CQ_MOST_PHRASE_NOTES];
  size_t count;
  cq_heard models[CQ_MOST_MODELS];
  size_t model_count;
  cq_ticks end; // Of the phrase
} cq_played_part;

void cq_add_pedal(cq_played_part* part);

#endif
