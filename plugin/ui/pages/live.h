// The Live page: the roll, with its chords, tools and legend, and the gesture line that is drawn on
// it.

#ifndef CQ_UI_PAGES_LIVE_H
#define CQ_UI_PAGES_LIVE_H

#include "ui/panels/port_widgets.h"

typedef struct cq_live_page cq_live_page;

// NULL if memory runs out.
cq_live_page* cq_live_page_new(cq_connection* plugin);
void cq_live_page_free(cq_live_page* self);

// Call it after each message from the plugin. `renewed` tells of a new view, or a new window size.
void cq_live_page_hear(cq_live_page* self, bool renewed);

// Sends the gesture line, or takes the plugin's over. Returns whether the page looks different.
bool cq_live_page_tick(cq_live_page* self);

// `tools` is the room beside the tabs.
void cq_lay_out_live(cq_gui* gui, cq_box box, cq_box tools, cq_live_page* self);

// Moves the roll on to the present. Returns the part of it that must be drawn again.
cq_box cq_live_page_advance(cq_live_page* self);

// Whether the pointer, which is on the roll, draws a gesture line there.
bool cq_live_page_offers_pen(const cq_live_page* self, cq_pointer pointer);

#endif
