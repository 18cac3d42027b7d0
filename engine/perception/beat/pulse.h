// A Kalman filter over the time of the last attack's place and the length of the beat. With the
// beam's choice of places, it fills the two roles that Sethia's survey names: tempo tracker and
// quantiser. Its errors have heavy tails (Student's t), and their size adapts to the player.

#ifndef CQ_PERCEPTION_BEAT_PULSE_H
#define CQ_PERCEPTION_BEAT_PULSE_H

#include <math.h>

// How a player keeps time, as standard deviations.
typedef struct {
  float jitter; // Seconds, of one attack about its place
  float rubato; // Seconds that the beat shifts in a second
  float drift;  // The share that the tempo changes by in a second
  bool even;    // Outliers are rare
} cq_timekeeping;

typedef struct {
  float offset; // Seconds from the last attack to its place
  float period; // Seconds in a beat
  float offset_variance;
  float covariance;
  float period_variance;
  float scale; // Of all variances, for this player
} cq_pulse;

// `doubt` is the period's standard deviation, as a share of it.
static inline cq_pulse cq_pulse_start(float period, float doubt, const cq_timekeeping* timing)
{
  return (cq_pulse){.period = period,
                    .offset_variance = timing->jitter * timing->jitter,
                    .period_variance = doubt * doubt * period * period,
                    .scale = 1.0F};
}

// Moves on by some beats, with no attack heard.
static inline cq_pulse cq_pulse_ahead(cq_pulse pulse, float beats, const cq_timekeeping* timing)
{
  const float seconds = beats * pulse.period;
  const float drift = timing->drift * pulse.period;
  pulse.period_variance += drift * drift * seconds;
  pulse.offset += seconds;
  pulse.offset_variance += beats * (2.0F * pulse.covariance + beats * pulse.period_variance) +
                           timing->rubato * timing->rubato * seconds;
  pulse.covariance += beats * pulse.period_variance;
  return pulse;
}

// Hears the attack that was expected, `gap` seconds after the last. Returns its probability
// density.
static inline float cq_pulse_hear(cq_pulse* pulse, float gap, const cq_timekeeping* timing,
                                  float adaptation)
{
  const float freedom = timing->even ? 11.0F : 5.0F;
  const float least_scale = 0.1F;
  const float most_scale = timing->even ? 2.0F : 5.0F;
  const float error = gap - pulse->offset;
  const float scatter = pulse->offset_variance + timing->jitter * timing->jitter;
  const float variance = pulse->scale * scatter;
  const float surprise = error * error / variance;
  const float tail = freedom / (freedom + surprise);
  // An outlier moves the phase as any attack does, but says little about the tempo.
  const float trust = tail * (freedom + 1.0F) / freedom;
  const float offset_gain = pulse->offset_variance / scatter;
  const float period_gain = (trust < 1.0F ? trust : 1.0F) * pulse->covariance / scatter;
  pulse->offset = (offset_gain - 1.0F) * error;
  pulse->period += period_gain * error;
  pulse->period_variance -= period_gain * pulse->covariance;
  pulse->offset_variance *= 1.0F - offset_gain;
  pulse->covariance *= 1.0F - offset_gain;
  const float scale = pulse->scale * (1.0F + adaptation * (trust * surprise - 1.0F));
  pulse->scale = scale < least_scale ? least_scale : scale > most_scale ? most_scale : scale;
  const float cube = tail * tail * tail;
  return (timing->even ? 0.39F * cube : 0.38F) * cube / sqrtf(variance);
}

#endif
