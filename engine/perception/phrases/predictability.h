// Memory's help to perception: how predictable, from 0 to 1, the last of a segment's notes is
// after those before it.

#ifndef CQ_PERCEPTION_PHRASES_PREDICTABILITY_H
#define CQ_PERCEPTION_PHRASES_PREDICTABILITY_H

#include "consequent/music.h"

typedef struct {
  float (*of)(const void* memory, const cq_note* segment, size_t count);
  const void* memory;
} cq_predictability;

#endif
