// Shapes a whole phrase, whose notes already have the touch and timing of those they descend from.
#ifndef CQ_PRODUCTION_EXPRESSION_EXPRESSION_H
#define CQ_PRODUCTION_EXPRESSION_EXPRESSION_H

#include "production/form/frame.h"
#include "production/form/sheet.h"

// Plays louder where the sheet builds, slows a full close by Friberg and Sundberg's kinematic
// model, and keeps every note between the request's start and the phrase's end. The phrase is
// sorted.
void cq_express(const cq_frame* frame, const cq_sheet* sheet, cq_phrase* phrase);

#endif
