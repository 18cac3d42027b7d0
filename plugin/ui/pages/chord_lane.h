// The lane over the live roll: the sections, the chords heard, and the chords to come, which can be
// chosen.

#ifndef CQ_UI_PAGES_CHORD_LANE_H
#define CQ_UI_PAGES_CHORD_LANE_H

#include "ui/pages/live_roll.h"
#include "ui/toolkit/popups.h"

enum {
  CQ_CHORD_LANE_HEIGHT = 42
};

typedef struct cq_chord_lane cq_chord_lane;

// It keeps in line with the roll. NULL if memory runs out.
cq_chord_lane* cq_chord_lane_new(cq_connection* plugin, cq_popups* popups,
                                 const cq_live_roll* live);
void cq_chord_lane_free(cq_chord_lane* self);

// It moves with the roll, so it adds only what takes its clicks, and is drawn as part of the roll's
// canvas.
void cq_chord_lane_lay_out(cq_chord_lane* self, cq_widgets* list, cq_box box);
void cq_chord_lane_draw(const cq_chord_lane* self, cairo_t* cairo);

#endif
