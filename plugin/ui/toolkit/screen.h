// The widgets that are on the screen, and the parts of it that must be drawn again.

#ifndef CQ_UI_TOOLKIT_SCREEN_H
#define CQ_UI_TOOLKIT_SCREEN_H

#include "ui/toolkit/widget.h"

typedef struct cq_screen cq_screen;

// NULL if memory runs out.
cq_screen* cq_screen_new(double scale);
void cq_screen_free(cq_screen* self);

// It counts from the next layout.
void cq_screen_set_scale(cq_screen* self, double scale);

// Gives an empty list to fill. Ending it marks for drawing whatever differs from the last list.
cq_widgets* cq_screen_begin_layout(cq_screen* self, cq_box box);
void cq_screen_end_layout(cq_screen* self);

const cq_widgets* cq_screen_widgets(const cq_screen* self);

// Marks a box for drawing.
void cq_screen_damage(cq_screen* self, cq_box box);
bool cq_screen_is_damaged(const cq_screen* self);

// Draws what is marked, and clips `cairo` to that.
void cq_screen_draw(cq_screen* self, cairo_t* cairo);

#endif
