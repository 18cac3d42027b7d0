// Draws the live roll. The music is drawn once on a strip that is longer than what is in sight, so
// that a frame needs only a copy of that, and the few things that move with the playhead.

#ifndef CQ_UI_PAGES_LIVE_PAINTER_H
#define CQ_UI_PAGES_LIVE_PAINTER_H

#include "ui/pages/live_roll.h"

typedef struct cq_live_painter cq_live_painter;

// NULL if memory runs out.
cq_live_painter* cq_live_painter_new(void);
void cq_live_painter_free(cq_live_painter* self);

void cq_live_painter_draw(cq_live_painter* self, const cq_scene* scene, cairo_t* cairo);

#endif
