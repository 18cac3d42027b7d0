// The SimSegmenter: finds a pattern twice, then its other occurrences from the strongest measure to
// the weakest, substitutes them all, and starts over. Madsen and Jørgensen, section 5.4.1.

#ifndef CQ_MOTIFS_SEGMENTER_H
#define CQ_MOTIFS_SEGMENTER_H

#include "motifs/grammar.h"
#include "motifs/progress.h"
#include "motifs/simfinder.h"

typedef struct {
  cq_measure measures[CQ_MOST_MEASURES]; // The strongest first
  uint32_t measure_count;
  double gamma;
  bool partwise;
  bool genetic;         // Even where exact search is possible
  uint32_t generations; // Of each run of the SimFinder, or 0 for as many as the thesis runs
  uint64_t seed;
  cq_progress* progress; // May be NULL
} cq_segmentation;

// Partwise and exact, by seqDC with DAP, PI, DI, DII and DFI.
cq_segmentation cq_usual_segmentation(void);

// A compound's measure is the first that it matches its non-terminal's first production under.
// The grammar is to be freed even on failure, and the score's notes must outlive it.
cq_status cq_segment(const cq_score* score, const cq_segmentation* settings, cq_grammar* grammar);

#endif
