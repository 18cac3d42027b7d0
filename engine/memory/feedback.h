// MusiCog's feedback from memory to perception.

#ifndef CQ_MEMORY_FEEDBACK_H
#define CQ_MEMORY_FEEDBACK_H

#include "memory/cueing/cueing.h"
#include "perception/listener.h"

static inline float cq_cueing_feedback(const void* cueing, const cq_note* segment, size_t count)
{
  return cq_cueing_predictability(cueing, segment, count);
}

static inline cq_predictability cq_feedback(const cq_cueing* cueing)
{
  return (cq_predictability){cq_cueing_feedback, cueing};
}

#endif
