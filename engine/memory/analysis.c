#include "consequent/analysis.h"

#include "memory/feedback.h"

cq_status cq_analyze(const cq_played* notes, size_t count, cq_heard* heard, cq_key* main_key)
{
  cq_listener* listener = cq_listener_new();
  cq_cueing* cueing = cq_cueing_new();
  const cq_predictability feedback = cq_feedback(cueing);
  cq_status status = listener && cueing ? CQ_OK : CQ_NO_MEMORY;
  for (size_t i = 0; i <= count && status == CQ_OK; ++i) {
    if (i < count) {
      cq_listener_hear(listener, &notes[i].note, notes[i].tag, &feedback);
    } else {
      cq_listener_flush(listener, &feedback);
    }
    for (cq_heard settled; status == CQ_OK && cq_listener_next(listener, &settled);) {
      *heard++ = settled;
      status = cq_cueing_learn(cueing, &settled);
    }
  }
  if (status == CQ_OK && main_key) {
    *main_key = cq_listener_main_key(listener);
  }
  cq_cueing_free(cueing);
  cq_listener_free(listener);
  return status;
}
