// Melodic motifs. Exact repeats within the voices show where one may begin; it is then traced from
// every note of the score, and ends where its occurrences save the most bits.

#ifndef CQ_MOTIFS_LINES_H
#define CQ_MOTIFS_LINES_H

#include "motifs/layout.h"

// Lists up to `most` notes at which a motif may begin, the most promising first, and returns how
// many. It notes a failure in the list.
size_t cq_find_line_starts(cq_motif_list* list, const cq_layout* layout, uint32_t* notes,
                           size_t most);

// Each of these adds a melody, if it recurs in any transformation: the one that goes on from a
// note, the one that the piece opens with in a single voice, or the one given. They spend the
// layout's budget, and look no further once it is gone.
void cq_add_line_from(cq_motif_list* list, cq_layout* layout, uint32_t first);
void cq_add_solo_opening(cq_motif_list* list, cq_layout* layout);
void cq_add_line(cq_motif_list* list, cq_layout* layout, const uint32_t* notes, uint32_t count);

#endif
