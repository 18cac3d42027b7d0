#include "perception/beat/follower.h"

// An attack is revised until this many have followed it, or for two slow bars.
enum {
  REVISED_ATTACKS = 32
};
static const double revised_seconds = 9.0;

// Notes keep their tempo until it is wrong by this share.
static const float tempo_slack = 0.015F;

void cq_follower_start(cq_follower* self, cq_beat_guess guess)
{
  self->next = 0;
  cq_tracker_start(&self->tracker, cq_beat_tuned, guess);
}

bool cq_follower_is_settled(const cq_follower* self, size_t number, double seconds)
{
  const cq_attacks* attacks = &self->tracker.attacks;
  return number + REVISED_ATTACKS < attacks->count ||
         seconds - cq_attack_at(attacks, number)->seconds > revised_seconds;
}

// A phrase starts in the first bar that leaves room for the pause before it.
static cq_ticks phrase_onset(const cq_beat_mark* last, const cq_beat_reading* reading)
{
  const double pause = (reading->seconds - last->seconds) / cq_seconds_per_tick(last->tempo);
  const cq_ticks earliest = (cq_ticks)fmax(pause - CQ_QUARTER / 2.0, 0.0) + last->in_bar;
  return last->onset - last->in_bar + reading->in_bar +
         cq_ceil_to(earliest - reading->in_bar, cq_metre_bar(last->metre));
}

// If the tracker has changed its mind about the phase, the interval from the last attack is
// stretched or shrunk, so that the beats on the timeline stay a whole beat apart.
static cq_ticks next_onset(const cq_beat_mark* last, const cq_beat_reading* reading)
{
  const bool compound = cq_tracked_as_compound(reading->metre);
  const int32_t beat = cq_tracked_beat(compound);
  if (compound != cq_tracked_as_compound(last->metre) || cq_metre_bar(reading->metre) % beat != 0) {
    return last->onset + reading->interval;
  }
  const cq_ticks shift = reading->in_bar - last->in_bar;
  const cq_ticks interval = shift + cq_floor_to(reading->interval - shift + beat / 2, beat);
  return last->onset + (interval < 0 ? interval + beat : interval);
}

void cq_follower_write(cq_follower* self, size_t number)
{
  if (number < self->next) {
    return;
  }
  const cq_beat_reading reading = cq_tracker_read(&self->tracker, number);
  const cq_ticks onset =
      number == 0 ? phrase_onset(&self->mark, &reading) : next_onset(&self->mark, &reading);
  self->next = number + 1;
  // Notes that are written cannot be counted again, so the tracker is held back from halving or
  // doubling the tempo within a phrase.
  cq_tracker_commit(&self->tracker, number == 0 ? 1e-5F : 0.4F);
  if (number > 0 && onset == self->mark.onset) {
    return;
  }
  self->mark = (cq_beat_mark){onset, reading.seconds, reading.in_bar, reading.tempo, reading.metre};
  if (number == 0 || (onset - self->steady_since >= cq_metre_beat(reading.metre) &&
                      fabsf(reading.tempo - self->steady_tempo) > tempo_slack * reading.tempo)) {
    self->steady_tempo = rintf(reading.tempo);
    self->steady_since = onset;
  }
}
