// The vector that a layer is fed (section 4.2.2.4). Nearly all of it is zero, so it is given as the
// list of its ones, and a product with it is a sum of rows.

#ifndef CQ_ENSEMBLE_INPUTS_H
#define CQ_ENSEMBLE_INPUTS_H

#include "ensemble/events.h"

// The sections of the vector. A layer reads a set of them.
enum {
  CQ_IN_BIAS = 1U << 0U,
  // The thesis's 367. The first five are an event's, and the next two its place's
  CQ_IN_OFFSET = 1U << 1U,
  CQ_IN_DURATION = 1U << 2U,
  CQ_IN_PITCH = 1U << 3U,
  CQ_IN_INSTRUMENT = 1U << 4U,
  CQ_IN_BEAT = 1U << 5U,
  CQ_IN_ACTIVE_PITCHES = 1U << 6U,
  CQ_IN_ACTIVE_INSTRUMENTS = 1U << 7U,
  CQ_IN_START = 1U << 8U,
  // Our hints: what a player reads off the page, and a decoder would have to learn to count
  CQ_IN_TIME_LEFT = 1U << 9U,
  CQ_IN_NEXT_RELEASE = 1U << 10U,
  CQ_IN_CROWD = 1U << 11U, // How many notes sound, were just released, and were just struck
  CQ_IN_LAST_PITCH = 1U << 12U,
  CQ_IN_ACTIVE_CHROMA = 1U << 13U,
  CQ_IN_RELEASED_PITCHES = 1U << 14U,
  CQ_IN_RELEASED_INSTRUMENTS = 1U << 15U,
};

// No vector has more ones.
enum {
  CQ_NET_MOST_INPUTS = 3 * CQ_NET_MOST_RINGING + 16
};

size_t cq_net_input_width(unsigned sections);

// Lists the ones, and returns their count. With no event there are only the bias and START.
// `place` may be NULL if none of its sections is read.
size_t cq_net_inputs(unsigned sections, const cq_net_event* event, const cq_net_place* place,
                     uint32_t* ones);

#endif
