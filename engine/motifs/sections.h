// Patterns of more than one voice. A section is all that is played for a while, and comes again
// nearly whole. Exact repeats of a few chords show where, and are lengthened through differences.

#ifndef CQ_MOTIFS_SECTIONS_H
#define CQ_MOTIFS_SECTIONS_H

#include "motifs/layout.h"

// Lists up to `most` ranges of chords that come again, the largest first, and returns how many. It
// notes a failure in the list.
size_t cq_find_sections(cq_motif_list* list, const cq_layout* layout, cq_range* sections,
                        size_t most);

// Adds a range of chords, with all its repeats.
void cq_add_section(cq_motif_list* list, const cq_layout* layout, cq_range chords);

// Adds some notes, in the score's order, if they all come again at any pitch. There are at most
// CQ_LARGEST_SUBGRAPH.
void cq_add_chords(cq_motif_list* list, const cq_layout* layout, const uint32_t* notes,
                   uint32_t count);

#endif
