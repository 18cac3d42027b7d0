// Plays notes as the player plays them: velocity, articulation, swing, and the final ritard.

#ifndef CQ_PRODUCTION_EXPRESSION_EXPRESSION_H
#define CQ_PRODUCTION_EXPRESSION_EXPRESSION_H

#include "production/form/frame.h"

// Adds the draft's new tones. Each takes its touch from the note that it restates, or else from
// the player's note that is most like it in length and place.
void cq_express_line(const cq_frame* frame, const cq_draft* draft, cq_phrase* phrase);

// Moves each note off the grid as the player does at that place in the beat, and slows a full close
// by Friberg and Sundberg's kinematic model.
void cq_express_timing(const cq_frame* frame, cq_phrase* phrase);

#endif
