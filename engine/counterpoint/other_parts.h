// A piece's parts besides its tune, and how dissonant a new note would be with them.

#ifndef CQ_COUNTERPOINT_OTHER_PARTS_H
#define CQ_COUNTERPOINT_OTHER_PARTS_H

#include "consequent/base.h"
#include "consequent/music.h"

#include <stddef.h>

// A key goes down or comes up.
typedef struct {
  cq_ticks at;
  uint16_t classes; // That sound from then on. Bit n is pitch class n
  uint8_t pitch_class;
  bool down;
} cq_other_parts_change;

// Zeroed, it is silent. The caller frees `changes`.
typedef struct {
  cq_other_parts_change* changes;
  size_t count;
} cq_other_parts;

// Of pitched notes, in any order.
cq_status cq_other_parts_make(const cq_heard* notes, size_t count, cq_other_parts* other_parts);

// For each pitch class, a cost in the units of CQ_NAT. A class that only doubles costs nothing.
typedef struct {
  uint8_t of[12];
} cq_dissonances;

// The mean from one time to a later one.
cq_dissonances cq_dissonance_with(const cq_other_parts* other_parts, cq_ticks from, cq_ticks to);

#endif
