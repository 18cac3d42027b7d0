// The Settings page: every control, by group.

#ifndef CQ_UI_PAGES_SETTINGS_H
#define CQ_UI_PAGES_SETTINGS_H

#include "ui/panels/port_widgets.h"

typedef struct cq_settings_page cq_settings_page;

// NULL if memory runs out.
cq_settings_page* cq_settings_page_new(cq_connection* plugin, cq_port_widgets* ports);
void cq_settings_page_free(cq_settings_page* self);

void cq_settings_page_lay_out(cq_settings_page* self, cq_widgets* list, cq_box box);

// Whether Choose was clicked since the last call, so that the host is to be asked for a network.
bool cq_settings_page_take_request(cq_settings_page* self);

#endif
