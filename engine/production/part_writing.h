// Where a style's backing is a few voices that move with the tune, as in a hymn, they are written
// as parts (harmony/chorale.h), with the style's own chords and voice leading.

#ifndef CQ_PRODUCTION_PART_WRITING_H
#define CQ_PRODUCTION_PART_WRITING_H

#include "counterpoint/chorale.h"
#include "production/form/frame.h"

bool cq_wants_parts(const cq_frame* frame);

// For a phrase that holds only its line. NULL if memory runs out.
cq_harmoniser* cq_begin_parts(const cq_frame* frame, cq_phrase* phrase);

// True while work remains. The last step adds the parts to the phrase.
bool cq_write_parts_on(cq_harmoniser* work, const cq_frame* frame, cq_phrase* phrase);

#endif
