// How a style draws the tune away from the player's rhythms, as the frame's `style_share` grows.
#ifndef CQ_PRODUCTION_MELODY_STYLE_TERMS_H
#define CQ_PRODUCTION_MELODY_STYLE_TERMS_H

#include "production/melody/task.h"

// Moves the pace that the density control starts from.
void cq_style_pace(const cq_frame* frame, cq_draft* draft);

// Shares the habits' say in a beat's rhythm with the style.
void cq_style_cell(const cq_frame* frame, const cq_draft* draft, int beat, cq_choice* choice);

#endif
