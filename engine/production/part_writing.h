// Where a style's backing is a few voices that move with the tune, as in a hymn, they are written
// as parts (harmony/chorale.h), with the style's own chords and voice leading.

#ifndef CQ_PRODUCTION_PART_WRITING_H
#define CQ_PRODUCTION_PART_WRITING_H

#include "engine/production/frame.h"

bool cq_wants_parts(const cq_frame* frame);

// Adds the parts to a phrase that holds only its line.
cq_status cq_add_parts(const cq_frame* frame, cq_phrase* phrase);

#endif
