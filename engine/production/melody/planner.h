// MusiCog's production module (Maxwell 2014, sections 4.2.4 and 4.2.5). It draws a plan at the top
// level of the Cueing Model and unwinds it into motifs, some of which give way to motifs in working
// memory. The result is a proposal, which the search follows as far as its other terms allow.

#ifndef CQ_PRODUCTION_MELODY_PLANNER_H
#define CQ_PRODUCTION_MELODY_PLANNER_H

#include "memory/cueing/cueing.h"

enum {
  CQ_MOST_PROPOSED_TONES = 256
};

typedef struct {
  const cq_cueing* model;
  const cq_stream* working_memory; // May be NULL if `reuse` is 0
  float reuse;                     // The share of motifs that come from working memory
  int32_t beat;                    // Beats lie at its multiples
  int32_t start;
  int32_t end;
} cq_plan_request;

typedef struct {
  int32_t at;
  int steps; // Of the scale, from the tone before
} cq_proposed_tone;

typedef struct {
  int count;
  cq_proposed_tone tones[CQ_MOST_PROPOSED_TONES];
} cq_proposal;

// Proposes a line from `start` to `end`. It stops short if the model has too few motifs that suit
// the beat.
void cq_propose(const cq_plan_request* request, cq_random* random, cq_proposal* proposal);

#endif
