// The main controls, down the left of the window.

#ifndef CQ_UI_PANELS_SIDEBAR_H
#define CQ_UI_PANELS_SIDEBAR_H

#include "ui/panels/port_widgets.h"

void cq_lay_out_sidebar(cq_widgets* list, cq_port_widgets* ports, const cq_connection* plugin,
                        cq_box box);

#endif
