// The motifs that MusiCog's planner proposes for a draft, as terms of the score. See task.h.

#ifndef CQ_PRODUCTION_MELODY_PROPOSAL_H
#define CQ_PRODUCTION_MELODY_PROPOSAL_H

#include "production/melody/planner.h"
#include "production/melody/task.h"

// Plans the draft's bars from the style or the memory, and from the working memory of `recent`.
void cq_draw_proposal(cq_proposal* proposal, const cq_melody_task* task, const cq_cueing* recent,
                      cq_random* random);

// Both leave alone a bar that takes its rhythm or its pitches from an earlier one.
void cq_favour_proposed_cell(const cq_proposal* proposal, const cq_melody_task* task, int beat,
                             cq_choice* choice);
void cq_favour_proposed_pitch(const cq_proposal* proposal, const cq_melody_task* task, int tone,
                              cq_choice* choice);

#endif
