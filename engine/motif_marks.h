// Which notes are occurrences of the player's main motifs, cheaply enough to ask at every note.

#ifndef CQ_MOTIF_MARKS_H
#define CQ_MOTIF_MARKS_H

#include "engine/motifs/catalogue.h"

// Fills `marks` with one for each of `notes`, which are in order of onset. It allocates nothing.
static inline void cq_mark_motifs(const cq_heard* notes, size_t count, cq_motif_mark* marks)
{
  cq_catalogue catalogue;
  cq_catalogue_mine(&catalogue, notes, count, marks);
}

#endif
