// The accompaniment: a figure for each bar, from the bar that it takes up, from other bars of the
// piece that are like it, or from the layers. The voicer (music/figure.h) puts it on the chords.
#ifndef CQ_PRODUCTION_ACCOMPANIMENT_FIGURES_H
#define CQ_PRODUCTION_ACCOMPANIMENT_FIGURES_H

#include "production/form/place.h"
#include "production/form/sheet.h"

// Adds the frame's bass, inner parts and drums to a phrase. From the second `alternative` on, which
// is number 1, they are varied as far as they can be.
void cq_add_figures(const cq_frame* frame, const cq_place* place, const cq_sheet* sheet,
                    size_t alternative, cq_phrase* phrase);

#endif
