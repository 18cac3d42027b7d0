// How a style draws an answer away from the player's manner, by what memory/idiom/idiom.h knows of
// it.
//
// As the frame's `style_share` grows, new bars take the style's rhythms. A strong style_share also
// sets the texture: its own accompaniment or none, or a drum break. The player's drums always get
// drums.

#ifndef CQ_PRODUCTION_MELODY_STYLE_TERMS_H
#define CQ_PRODUCTION_MELODY_STYLE_TERMS_H

#include "memory/habits/choice.h"
#include "production/form/frame.h"

// A factory style is chosen to be heard, so it pulls at any blend. One's own style is near one's
// playing already, and pulls only beyond an even blend.
float cq_style_share(cq_layers layers);

// If the style sets the texture, gives a finished frame its backing. Where the context is of no
// use to the style, as a tune is to a drummer, it gives way to notes in `imagined`.
void cq_style_frame(cq_frame* frame, cq_heard imagined[CQ_MOST_STAND_INS]);

// Moves the pace that the density control starts from.
void cq_style_pace(const cq_frame* frame, cq_draft* draft);

// Each shares the habits' say with the style: in a beat's rhythm, and in a tone's pitch.
void cq_style_cell(const cq_frame* frame, const cq_draft* draft, int beat, cq_choice* choice);
void cq_style_pitch(const cq_frame* frame, const cq_draft* draft, int tone, cq_choice* choice);

#endif
