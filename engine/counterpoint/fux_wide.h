// Fux's rules that look further than three notes.

#ifndef CQ_COUNTERPOINT_FUX_WIDE_H
#define CQ_COUNTERPOINT_FUX_WIDE_H

#include "counterpoint/fux_rules.h"

// Writes one set of faults for each note.
void cq_fux_wide_faults(const cq_exercise* exercise, const uint8_t* pitches, cq_faults* faults);

#endif
