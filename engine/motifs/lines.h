// Melodic motifs. Exact repeats within the voices show where one may begin; it is then traced from
// every note of the score, and ends where its occurrences save the most bits.

#ifndef CQ_MOTIFS_LINES_H
#define CQ_MOTIFS_LINES_H

#include "motifs/progress.h"
#include "motifs/trace.h"

enum {
  CQ_SHORTEST_LINE = 4
};

// Tries so many beginnings, a step for each, and the piece's opening if that is a solo.
void cq_add_lines(cq_patterns* list, const cq_layout* layout, size_t most, cq_step_count* steps);

// Adds a melody, if it recurs in any transformation.
void cq_add_line(cq_patterns* list, const cq_layout* layout, const uint32_t* notes, uint32_t count);

#endif
