// The shelf under the roll: the alternatives or the recent answers, and what is done with them.

#ifndef CQ_UI_PAGES_SHELF_H
#define CQ_UI_PAGES_SHELF_H

#include "ui/panels/port_widgets.h"

typedef struct cq_shelf cq_shelf;

// NULL if memory runs out.
cq_shelf* cq_shelf_new(cq_connection* plugin, cq_popups* popups, cq_port_widgets* ports);
void cq_shelf_free(cq_shelf* self);

void cq_shelf_lay_out(cq_shelf* self, cq_widgets* list, cq_box box);

// The path of the MIDI file of the card that is being dragged, or NULL.
const char* cq_shelf_dragged_file(const cq_shelf* self);

#endif
