// Patterns of more than one voice. A section is all that is played for a while, and comes again
// nearly whole. Exact repeats of a few chords show where, and are lengthened through differences.

#ifndef CQ_MOTIFS_SECTIONS_H
#define CQ_MOTIFS_SECTIONS_H

#include "motifs/layout.h"
#include "motifs/patterns.h"
#include "motifs/progress.h"

// Adds up to so many patterns, and takes as many steps.
void cq_add_sections(cq_patterns* list, const cq_layout* layout, size_t most, cq_step_count* steps);

// Adds some notes, in the score's order, if they all come again at any pitch. There are at most
// CQ_LARGEST_SUBGRAPH.
void cq_add_chords(cq_patterns* list, const cq_layout* layout, const uint32_t* notes,
                   uint32_t count);

#endif
