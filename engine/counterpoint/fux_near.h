// Fux's rules that three notes in a row are enough to judge. Every strict rule is one of these.

#ifndef CQ_COUNTERPOINT_FUX_NEAR_H
#define CQ_COUNTERPOINT_FUX_NEAR_H

#include "counterpoint/fux_rules.h"

// The rules that a note and the two before it show to be broken.
cq_faults cq_fux_near_faults(const cq_exercise* exercise, const uint8_t* pitches, size_t note);

#endif
