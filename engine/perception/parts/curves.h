// Traces each held note's wheels, breath and pressure, and thins them to the few corners that a
// cq_nuance holds. The corner that lies nearest to the line between its neighbours goes first.

#ifndef CQ_PERCEPTION_PARTS_CURVES_H
#define CQ_PERCEPTION_PARTS_CURVES_H

#include "perception/parts/keystroke.h"

enum {
  CQ_MOST_TRACES = 16, // A further note keeps the values that it started with
  CQ_TRACE_CORNERS = 3 * CQ_MOST_POINTS,
};

typedef struct {
  float seconds; // Since the key went down
  uint16_t value;
  uint8_t controller;
} cq_corner;

typedef struct {
  uint8_t channel;
  uint8_t pitch;
  uint8_t count; // 0 for a trace that is free
  bool is_member;
  cq_corner corners[CQ_TRACE_CORNERS]; // In order of time
} cq_curve_trace;

// Starts zeroed.
typedef struct {
  uint8_t moved[CQ_CHANNELS]; // Bit n: controller n is away from its default, and in `values`
  uint16_t values[CQ_CHANNELS][CQ_VOLUME];
  cq_curve_trace traces[CQ_MOST_TRACES];
} cq_curves;

// `instrument` is the note's own channel, or its zone's manager channel.
void cq_curves_strike(cq_curves* self, cq_keystroke* key, uint8_t instrument);

// For each move, first tell every key that is held, and then remember it.
void cq_curves_follow(cq_curves* self, const cq_keystroke* key, uint8_t instrument, double seconds,
                      cq_expression move);
void cq_curves_remember(cq_curves* self, cq_expression move);

// Writes the curves into the note, whose key has come up.
void cq_curves_release(cq_curves* self, cq_keystroke* key);

#endif
