// The steps of composing that lie around the tune (melody/search.h), in the order in which the
// composer takes them. Each is in the file that its comment names.
#ifndef CQ_PRODUCTION_STEPS_H
#define CQ_PRODUCTION_STEPS_H

#include "production/form/place.h"
#include "production/form/sheet.h"

// Each step draws its own random numbers, so that a change to one does not disturb the others.
enum {
  CQ_FORM_STREAM = 11,
  CQ_CHORDS_STREAM,
  CQ_FIGURES_STREAM,
  CQ_REWORKING_STREAM,
};

// form/form.c writes the sheet's bars, each with the chords of the bar that it takes up, and
// settles the frame's close and key. A bar comes from the piece, or from memory if that knows the
// song.
void cq_plan_form(cq_sheet* sheet, cq_frame* frame, const cq_place* place);

// On the way, form/closeness.c decides how closely each bar keeps to the one that it takes up.
void cq_choose_closeness(cq_sheet* sheet, const cq_frame* frame, const cq_place* place);

// chords/progression.c settles the chords. In order of precedence they are the typed or held ones,
// those of the other parts, and those of the bars taken up, as Changes and a cadence alter them.
void cq_choose_chords(cq_sheet* sheet, const cq_frame* frame, const cq_place* place);

// accompaniment/figures.c adds the bass, inner parts and drums. For any `alternative` but number 0
// they are varied as far as they can be.
void cq_add_figures(const cq_frame* frame, const cq_place* place, const cq_sheet* sheet,
                    size_t alternative, cq_phrase* phrase);

// expression/expression.c shapes the sorted phrase as a whole, and keeps every note between the
// request's start and the phrase's end.
void cq_express(const cq_frame* frame, const cq_sheet* sheet, cq_phrase* phrase);

// expression/nuance.c adds pedal, curves, keyswitches and MPE channels, once the timing is final.
void cq_add_nuance(const cq_frame* frame, cq_phrase* phrase);

#endif
