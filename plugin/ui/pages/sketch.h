// The Sketch page: the sketchpad and its tools.

#ifndef CQ_UI_PAGES_SKETCH_H
#define CQ_UI_PAGES_SKETCH_H

#include "ui/panels/port_widgets.h"

typedef struct cq_sketch_page cq_sketch_page;

// `played` is called, for `owner`, when the sketch has been sent to be played. NULL if memory runs
// out.
cq_sketch_page* cq_sketch_page_new(cq_connection* plugin, void (*played)(void* owner), void* owner);
void cq_sketch_page_free(cq_sketch_page* self);

// Takes up the sketch that the plugin has kept from an earlier window, unless notes are placed.
void cq_sketch_page_restore(cq_sketch_page* self);

// `tools` is the room beside the tabs.
void cq_sketch_page_lay_out(cq_sketch_page* self, cq_widgets* list, cq_box box, cq_box tools);

#endif
