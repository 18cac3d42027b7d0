// What a piece sounds besides its tune, and how much a new note would rub against that.

#ifndef CQ_COUNTERPOINT_BACKDROP_H
#define CQ_COUNTERPOINT_BACKDROP_H

#include "consequent/base.h"
#include "consequent/music.h"

#include <stddef.h>

// A key goes down or comes up.
typedef struct {
  cq_ticks at;
  uint16_t classes; // That sound from then on. Bit n is pitch class n
  uint8_t pitch_class;
  bool down;
} cq_backdrop_change;

// Zeroed, it is silent. The caller frees `changes`.
typedef struct {
  cq_backdrop_change* changes;
  size_t count;
} cq_backdrop;

// Of pitched notes, in any order.
cq_status cq_backdrop_make(const cq_heard* notes, size_t count, cq_backdrop* backdrop);

// For each pitch class, a cost in the units of CQ_NAT. A class that only doubles costs nothing.
typedef struct {
  uint8_t of[12];
} cq_rubs;

// The mean from one time to a later one.
cq_rubs cq_backdrop_rubs(const cq_backdrop* backdrop, cq_ticks from, cq_ticks to);

#endif
