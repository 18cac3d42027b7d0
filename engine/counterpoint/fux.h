// Judges a whole line by all of Fux's rules.

#ifndef CQ_COUNTERPOINT_FUX_H
#define CQ_COUNTERPOINT_FUX_H

#include "counterpoint/fux_near.h"
#include "counterpoint/fux_wide.h"

// Range, climax and variety belong to a passage of the usual length for an exercise, so a longer
// line is taken in sections. Returns the one that starts at a note.
cq_exercise cq_fux_section(const cq_exercise* exercise, size_t first);

// Writes all the faults of each note, and returns the score.
float cq_fux_judge(const cq_exercise* exercise, const uint8_t* pitches, cq_faults* faults);

#endif
