// What MusiCog would play: a line of the Cueing Model's segments, which the search then repairs.

#ifndef CQ_PRODUCTION_MELODY_PROPOSAL_H
#define CQ_PRODUCTION_MELODY_PROPOSAL_H

#include "production/form/frame.h"
#include "production/melody/planner/planner.h"

// The planner, having heard the tune so far.
typedef struct {
  cq_sources sources;
  cq_planner_place place;
  cq_planner planner;
  cq_ticks offset; // From the tune's timeline to the request's
} cq_proposer;

typedef struct {
  int count;
  cq_tune_tone tones[CQ_MOST_NEW_TONES];
} cq_proposal;

void cq_proposer_start(cq_proposer* proposer, const cq_frame* frame, const cq_model* recent,
                       const cq_draft* draft);

// Proposes the bars of the draft's plan.
void cq_proposer_draw(const cq_proposer* proposer, const cq_frame* frame, const cq_draft* draft,
                      cq_random* random, cq_proposal* proposal);

// The cell that the proposal has on a beat, or -1 if the draft knows none like it.
int cq_proposal_cell(const cq_proposal* proposal, const cq_draft* draft, int beat);

// The pitch that a tone would have by the proposal's interval, or -1.
int cq_proposal_pitch(const cq_proposal* proposal, const cq_draft* draft, int tone);

#endif
