// Taps the beat of a performance, with the tracker that follows a player in the plugin.

#include "consequent/analysis.h"

#include "consequent/music.h"
#include "perception/beat/tracker.h"

#include <stdlib.h>

// Two taps lie at least this share of a beat apart.
static const float closest = 0.45F;

struct cq_tapper {
  cq_tracker tracker;
  double attack; // When the last one came
  double tapped; // When the last tap fell
  int32_t ahead; // The next beat to consider, as in cq_tracker_forecast
};

cq_tapper* cq_tapper_new(const float* tuned)
{
  cq_tapper* self = calloc(1, sizeof *self);
  if (self) {
    self->tapped = -INFINITY;
    cq_tracker_start(&self->tracker, tuned ? tuned : cq_beat_tuned,
                     (cq_beat_guess){.tempo = CQ_DEFAULT_TEMPO, .metre = {4, 4}});
  }
  return self;
}

void cq_tapper_free(cq_tapper* self)
{
  free(self);
}

bool cq_tapper_next(cq_tapper* self, double seconds, cq_tap* tap)
{
  for (; self->tracker.attacks.count > 0; ++self->ahead) {
    const cq_beat_forecast beat = cq_tracker_forecast(&self->tracker, self->ahead);
    const double due = beat.struck ? self->attack : beat.seconds + beat.patience;
    // One attack gives no tempo to go on from.
    if (due >= seconds || cq_tracker_is_lost(&self->tracker, due) ||
        (self->ahead > 0 && self->tracker.attacks.count == 1)) {
      return false;
    }
    if ((beat.struck || beat.certain) && due >= self->attack &&
        due - self->tapped >= closest * beat.period) {
      self->tapped = due;
      *tap = (cq_tap){due, beat.downbeat};
      return true;
    }
  }
  return false;
}

void cq_tapper_key_down(cq_tapper* self, double seconds, uint8_t channel, uint8_t pitch,
                        uint8_t velocity)
{
  cq_tracker* tracker = &self->tracker;
  if (cq_tracker_is_lost(tracker, seconds)) {
    cq_tracker_start(tracker, tracker->context.tuned, cq_tracker_guess(tracker));
  }
  if (!cq_attacks_joins(&tracker->attacks, seconds)) {
    self->attack = seconds;
    self->ahead = 0;
  }
  cq_tracker_key_down(tracker, seconds, pitch, velocity, channel == CQ_DRUM_CHANNEL);
}

void cq_tapper_key_up(cq_tapper* self, double seconds, uint8_t channel, uint8_t pitch)
{
  if (channel != CQ_DRUM_CHANNEL) {
    cq_tracker_key_up(&self->tracker, seconds, pitch);
  }
}

void cq_tapper_pedal(cq_tapper* self, double seconds, bool down)
{
  cq_tracker_pedal(&self->tracker, seconds, down);
}
