// Writes a phrase for several parts, bar by bar, each bar being the network's context for the next.
//
// A bar's z comes from one of the last bars played, in turn, or from between two captured ones.
// `variation` then moves it along the sphere toward a draw from the prior.

#ifndef CQ_ENSEMBLE_ARRANGER_H
#define CQ_ENSEMBLE_ARRANGER_H

#include "consequent/ensemble.h"
#include "ensemble/arrangement.h"

enum {
  CQ_MOST_ARRANGED = 1024
};

typedef struct cq_arranger cq_arranger;

// NULL if memory runs out.
cq_arranger* cq_arranger_new(void);
void cq_arranger_free(cq_arranger* arranger);

// It copies `wanted`, but the passages must stay as they are until the last bar.
cq_status cq_arrange_begin(cq_arranger* arranger, const cq_net* net, const cq_arrangement* wanted);

// Writes the next bar. False when that was the last, or memory has run out, as `status` tells.
bool cq_arrange_bar(cq_arranger* arranger, cq_status* status);

// The new notes, with no expression in their timing. With a band, each `tag` is its part's program
// plus one.
cq_passage cq_arranged_notes(const cq_arranger* arranger);

#endif
