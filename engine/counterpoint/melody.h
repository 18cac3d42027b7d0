// What lies within a cq_melody. A phrase is taken to be in the piece's main key, unless its notes
// say otherwise.

#ifndef CQ_COUNTERPOINT_MELODY_H
#define CQ_COUNTERPOINT_MELODY_H

#include "consequent/counterpoint.h"
#include "counterpoint/other_parts.h"

struct cq_melody {
  cq_heard* notes;
  size_t count;
  cq_heard* others; // The rest of the piece's pitched notes, by onset
  size_t other_count;
  cq_other_parts other_parts; // Made of those
};

#endif
