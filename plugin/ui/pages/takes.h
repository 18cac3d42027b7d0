// The Takes page: what the memory holds.

#ifndef CQ_UI_PAGES_TAKES_H
#define CQ_UI_PAGES_TAKES_H

#include "ui/panels/port_widgets.h"

// In place of a take's number.
enum {
  CQ_SET_ASIDE_TAKES = -1
};

typedef struct cq_takes_page cq_takes_page;

// NULL if memory runs out.
cq_takes_page* cq_takes_page_new(cq_connection* plugin, cq_popups* popups);
void cq_takes_page_free(cq_takes_page* self);

// `tools` is the room beside the tabs.
void cq_takes_page_lay_out(cq_takes_page* self, cq_widgets* list, cq_box box, cq_box tools);

// How many of the latest takes it has scrolled past.
size_t cq_takes_page_skipped(const cq_takes_page* self);

#endif
