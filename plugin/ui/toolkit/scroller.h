// Scrolls rows by a scrollbar and by the wheel.

#ifndef CQ_UI_TOOLKIT_SCROLLER_H
#define CQ_UI_TOOLKIT_SCROLLER_H

#include "ui/toolkit/widget.h"

// Starts zeroed.
typedef struct {
  int first; // The row at the top
  int most_first;
} cq_scroller;

// Comes before the rows. Keeps `first` within them, and adds a scrollbar to the right of their box
// unless they all fit.
void cq_scroller_lay_out(cq_scroller* self, cq_widgets* list, cq_box box, int rows, int fitting);

#endif
