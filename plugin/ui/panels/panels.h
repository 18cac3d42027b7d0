// The two panels that stay whichever page is shown.

#ifndef CQ_UI_PANELS_PANELS_H
#define CQ_UI_PANELS_PANELS_H

#include "ui/panels/port_widgets.h"

// The top row: the product's name, what it is doing, the key, the tempo and the notes learnt.
void cq_lay_out_header(cq_gui* gui, const cq_connection* plugin, cq_box box, double name_width);

// The main controls, down the left of the window.
void cq_lay_out_sidebar(cq_gui* gui, cq_connection* plugin, cq_box box);

#endif
