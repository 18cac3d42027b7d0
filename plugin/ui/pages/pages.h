// The pages other than Live. Each lays itself out in a box, and its buttons in `tools`, which is
// the room beside the tabs.

#ifndef CQ_UI_PAGES_PAGES_H
#define CQ_UI_PAGES_PAGES_H

#include "ui/panels/port_widgets.h"

// Sketch: a few bars on which notes are placed with the mouse.

typedef struct cq_sketch_page cq_sketch_page;

// The caller frees it with free(). NULL if memory runs out.
cq_sketch_page* cq_sketch_page_new(void);

// Returns whether the sketch has been sent to be played.
bool cq_lay_out_sketch(cq_gui* gui, cq_connection* plugin, cq_box box, cq_box tools,
                       cq_sketch_page* self);

// Takes: what the memory holds.

// In place of a take's number.
enum {
  CQ_SET_ASIDE_TAKES = -1
};

// `skipped` is how many of the latest takes it has scrolled past.
void cq_lay_out_takes(cq_gui* gui, cq_connection* plugin, cq_box box, cq_box tools, int* skipped);

// Settings: every control, by group.

// What the page has in sight.
typedef struct {
  cq_port group; // The group's first port
  int first_row;
} cq_settings_place;

void cq_lay_out_settings(cq_gui* gui, cq_connection* plugin, cq_box box, cq_settings_place* place);

#endif
