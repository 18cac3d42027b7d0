// What MusiCog would play: a line of the Cueing Model's segments, which the search then repairs.

#ifndef CQ_PRODUCTION_SKETCH_H
#define CQ_PRODUCTION_SKETCH_H

#include "production/frame.h"
#include "production/planner.h"

// The planner, having heard the tune so far.
typedef struct {
  cq_sources sources;
  cq_place place;
  cq_planner planner;
  cq_ticks offset; // From the tune's timeline to the request's
} cq_sketcher;

typedef struct {
  int count;
  cq_tune_tone tones[CQ_MOST_NEW_TONES];
} cq_sketch;

cq_sources cq_sources_of(const cq_frame* frame, const cq_model* recent);

void cq_sketcher_start(cq_sketcher* sketcher, const cq_frame* frame, const cq_model* recent,
                       const cq_draft* draft);

// Sketches the bars of the draft's plan.
void cq_sketcher_draw(const cq_sketcher* sketcher, const cq_frame* frame, const cq_draft* draft,
                      cq_random* random, cq_sketch* sketch);

// The cell that the sketch has on a beat, or -1 if the draft knows none like it.
int cq_sketch_cell(const cq_sketch* sketch, const cq_draft* draft, int beat);

// The pitch that a tone would have by the sketch's interval, or -1.
int cq_sketch_pitch(const cq_sketch* sketch, const cq_draft* draft, int tone);

#endif
