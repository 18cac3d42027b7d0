// The shelf under the roll: the alternatives or the recent answers, and what is done with them.

#ifndef CQ_UI_PAGES_SHELF_H
#define CQ_UI_PAGES_SHELF_H

#include "ui/pages/folder_chooser.h"
#include "ui/panels/port_widgets.h"

// Starts zeroed. Its owner clears the chooser in the end.
typedef struct {
  int first_answer; // The one on the first card, from 1, or 0 while the alternatives are shown
  uint64_t picked;  // The id of the recent answer that was clicked
  bool dragging;
  cq_file_path dragged; // The MIDI file of the card that is being dragged, or empty
  cq_folder_chooser chooser;
} cq_shelf;

void cq_lay_out_shelf(cq_gui* gui, cq_connection* plugin, cq_box box, cq_shelf* self);

#endif
