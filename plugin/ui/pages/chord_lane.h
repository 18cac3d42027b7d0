// The lane over the live roll: the sections, the chords heard, and the chords to come, which can be
// chosen. It moves with the roll, so it is drawn as a part of the roll's canvas.

#ifndef CQ_UI_PAGES_CHORD_LANE_H
#define CQ_UI_PAGES_CHORD_LANE_H

#include "ui/pages/chord_menu.h"
#include "ui/pages/live_roll.h"

enum {
  CQ_CHORD_LANE_HEIGHT = 42
};

// Adds an invisible widget over the lane. A click on a coming chord opens the menu.
void cq_lay_out_chord_lane(cq_gui* gui, const cq_scene* scene, cq_chord_menu* menu);
void cq_draw_chord_lane(cairo_t* cairo, const cq_scene* scene);

#endif
