// MusiCog's production module (Maxwell 2014, section 4.2.4): proposes one segment after another,
// from plans made top-down or inferred bottom-up, and hears what was really played.
//
//   cq_planner_start(&planner, &sources, &place);
//   cq_planner_hear(&planner, &sources, line, line_count);   // If there is a line to follow
//   while (cq_planner_next(&planner, &sources, &random, &motif)) {
//     cq_planner_hear(&planner, &sources, motif.notes, motif.count);   // Or what became of them
//   }
//
// Nothing here allocates or changes a model. A planner is a plain value: copy it to try
// alternatives. Give it the same, unchanged sources throughout.

#ifndef CQ_PRODUCTION_MELODY_PLANNER_PLANNER_H
#define CQ_PRODUCTION_MELODY_PLANNER_PLANNER_H

#include "production/melody/planner/motif.h"
#include "production/melody/planner/state.h"

// Where the planner is to play.
typedef struct {
  cq_note first; // The onset, place in the bar and register of the first note if no line is heard;
                 // the metre, tempo, channel and velocity of all
  cq_key key;    // Intervals are fitted to it
  uint8_t voice; // Whose working memory has the motifs to reuse
} cq_planner_place;

void cq_planner_start(cq_planner* planner, const cq_sources* sources,
                      const cq_planner_place* place);

// Hears notes of the line, the player's or our own, in order; those under a chord are skipped.
// After `next`, the first note stands for the planned boundary, whatever it has become, and the
// plan goes on from there however the rest is segmented. A phrase start that was not planned drops
// it.
void cq_planner_hear(cq_planner* planner, const cq_sources* sources, const cq_heard* notes,
                     size_t count);

// Top-down: drops the present plan, so that the next segment opens a phrase of a new hierarchy.
// Otherwise a line that was heard is continued bottom-up.
void cq_planner_plan(cq_planner* planner, const cq_sources* sources, cq_random* random);

// Proposes what follows the last note heard: the rest of its segment if that is unfinished, else a
// new one. False only if no source knows a segment.
bool cq_planner_next(cq_planner* planner, const cq_sources* sources, cq_random* random,
                     cq_motif* motif);

#endif
