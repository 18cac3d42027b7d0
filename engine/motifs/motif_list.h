// Builds a list of motifs, one occurrence at a time. After a failure nothing more is added.

#ifndef CQ_MOTIFS_MOTIF_LIST_H
#define CQ_MOTIFS_MOTIF_LIST_H

#include "consequent/motifs.h"

typedef enum {
  CQ_SAME_PITCHES,
  CQ_SAME_INTERVALS,
  CQ_SAME_STEPS,
} cq_likeness;

typedef enum {
  CQ_SAME_PACE,
  CQ_AUGMENTED, // Twice as long
  CQ_DIMINISHED,
  CQ_PACES
} cq_pace;

// How an occurrence is made from its motif's first.
typedef struct {
  bool inverse;
  bool reversed;
  bool varied; // Some note is altered, missing or added, as in a fugue's tonal answer
  cq_pace pace;
  cq_likeness likeness;
} cq_transformation;

void cq_begin_motif(cq_motif_list* list, cq_motif_kind kind, float prominence);

// Adds an occurrence to the last motif, with room for the caller to put so many notes in, at least
// one. The first occurrence is the original. NULL after a failure.
cq_occurrence* cq_add_occurrence(cq_motif_list* list, size_t room, float bits,
                                 cq_transformation how);

// Puts the last motif's notes and occurrences in order, or drops it if it does not recur.
void cq_end_motif(cq_motif_list* list);

// Drops all but the first motifs.
void cq_keep_motifs(cq_motif_list* list, size_t count);

#endif
