// What the controls mean, where the engine and the audio thread must agree.

#ifndef CQ_PARTNER_CONTROLS_H
#define CQ_PARTNER_CONTROLS_H

#include "consequent/counterpoint.h"
#include "consequent/event.h"

// The key that `key` and `scale` fix, or one with no scale.
cq_key cq_controls_key(const float controls[CQ_CONTROL_COUNT]);

cq_voicing_limits cq_controls_limits(const float controls[CQ_CONTROL_COUNT]);

// Whether the player is to be accompanied now.
bool cq_controls_accompany(const float controls[CQ_CONTROL_COUNT]);

// The channel of one of our notes, given the input's. Part 0 is a tune of our own, and those from
// 1 are the voices that accompany a tune.
uint8_t cq_controls_channel(const float controls[CQ_CONTROL_COUNT], uint8_t input, unsigned part);

// An accompanying voice is softer than its tune, and the more so if there are three.
uint8_t cq_accompanying_velocity(cq_accompaniment kind, uint8_t tune);

#endif
