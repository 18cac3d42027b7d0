// What the partner knows of the moment: the clock, the controls and the player's hands.

#ifndef CQ_PARTNER_STAGE_H
#define CQ_PARTNER_STAGE_H

#include "consequent/event.h"
#include "partner/hands.h"

#include <math.h>

typedef struct {
  cq_moment now;
  cq_moment last_event; // Time is reckoned from here, so that rounding does not add up
  cq_transport transport;
  cq_ticks transport_ticks; // When it was told
  double rolled_seconds;    // When it last began to roll, or was located as it rolled
  uint64_t loops;           // Since the last locate
  cq_hands hands;
  uint16_t chord;
  cq_gesture gesture;
  float controls[CQ_CONTROL_COUNT];
} cq_stage;

static inline bool cq_stage_is_on(const cq_stage* stage, cq_control control)
{
  return stage->controls[control] > 0.0F;
}

static inline int cq_stage_choice(const cq_stage* stage, cq_control control)
{
  return (int)lroundf(stage->controls[control]);
}

static inline bool cq_stage_is_rolling(const cq_stage* stage)
{
  return stage->transport.song != CQ_NOWHERE;
}

static inline bool cq_stage_follows_player(const cq_stage* stage)
{
  const int source = cq_stage_choice(stage, CQ_CONTROL_CLOCK);
  return source == CQ_CLOCK_PLAYER || (source == CQ_CLOCK_AUTO && !cq_stage_is_rolling(stage));
}

// Whether we play from the first beat that the song rolls through, with nothing to wait for.
static inline bool cq_stage_starts_with_roll(const cq_stage* stage)
{
  return cq_stage_choice(stage, CQ_CONTROL_CLOCK) != CQ_CLOCK_PLAYER &&
         (cq_stage_choice(stage, CQ_CONTROL_MODE) == CQ_MODE_CONTINUE ||
          cq_stage_is_on(stage, CQ_CONTROL_HOLD));
}

// Each of these three holds if the transport goes on as it is.

static inline cq_ticks cq_stage_song(const cq_stage* stage, cq_ticks clock)
{
  return cq_stage_is_rolling(stage) ? stage->transport.song + clock - stage->transport_ticks
                                    : CQ_NOWHERE;
}

static inline double cq_stage_seconds(const cq_stage* stage, cq_ticks clock)
{
  return stage->last_event.seconds +
         (double)(clock - stage->last_event.ticks) * cq_seconds_per_tick(stage->transport.tempo);
}

static inline cq_ticks cq_stage_clock(const cq_stage* stage, double seconds)
{
  return stage->last_event.ticks + llround((seconds - stage->last_event.seconds) /
                                           cq_seconds_per_tick(stage->transport.tempo));
}

#endif
