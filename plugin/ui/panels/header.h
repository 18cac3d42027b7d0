// The top row: what it is doing, the key, the tempo and the notes learnt.

#ifndef CQ_UI_PANELS_HEADER_H
#define CQ_UI_PANELS_HEADER_H

#include "ui/connection.h"
#include "ui/toolkit/widget.h"

// The product's name takes the first `name_width` of it.
void cq_lay_out_header(cq_widgets* list, const cq_connection* plugin, cq_box box,
                       double name_width);

#endif
