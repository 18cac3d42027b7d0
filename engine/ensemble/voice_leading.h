// What each pitch would cost the part that played it, in nats, beside what the network thinks.

#ifndef CQ_ENSEMBLE_VOICE_LEADING_H
#define CQ_ENSEMBLE_VOICE_LEADING_H

#include "ensemble/bar_task.h"
#include "ensemble/layers.h"

// For a part that is silent while it should sound.
static inline float cq_silence_cost(const cq_seat* part)
{
  return 4.0F * part->presence * part->presence;
}

typedef struct {
  float costs[CQ_NET_PITCHES]; // -CQ_NET_MASKED where no part reaches
  uint8_t parts[CQ_NET_PITCHES];
} cq_pitch_costs;

// For a note from `at` up to `until`, in one of the parts whose bit is set in `free`. The given
// notes from `next` on are still to come.
void cq_cost_pitches(const cq_bar_task* task, const cq_seat_state* states, size_t next,
                     unsigned free, int32_t at, int32_t until, cq_pitch_costs* costs);

#endif
