// The lane over the live roll: the sections, the chords heard, and the chords to come, which can be
// chosen. It moves with the roll, so it is drawn as a part of the roll's canvas.

#ifndef CQ_UI_PAGES_CHORD_LANE_H
#define CQ_UI_PAGES_CHORD_LANE_H

#include "ui/pages/chord_menu.h"
#include "ui/pages/live_roll.h"

enum {
  CQ_CHORD_LANE_HEIGHT = 42
};

// Adds what takes its clicks, which open the menu.
void cq_lay_out_chord_lane(cq_gui* gui, const cq_live_roll* live, cq_chord_menu* menu);
void cq_draw_chord_lane(cairo_t* cairo, const cq_live_roll* live, const cq_view* view);

#endif
