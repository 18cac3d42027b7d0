// Taps the beat of a performance, with the tracker that follows a player in the plugin.

#include "consequent/analysis.h"

#include "perception/beat/tracker.h"

#include <stdlib.h>

// Two taps lie at least this share of a beat apart.
static const float closest = 0.45F;

typedef struct {
  cq_tracker tracker;
  int32_t ahead; // The next beat to consider, as in cq_tracker_forecast
  cq_tap* taps;  // NULL once memory has run out
  size_t count;
  size_t capacity;
} tapper;

static void add_tap(tapper* self, cq_tap tap)
{
  self->taps[self->count++] = tap;
  cq_tap* grown = cq_grow(self->taps, &self->capacity, self->count + 1, sizeof *grown);
  if (!grown) {
    free(self->taps);
  }
  self->taps = grown;
}

static void tap_until(tapper* self, double seconds)
{
  const cq_attacks* attacks = &self->tracker.attacks;
  for (; self->taps && attacks->count > 0; ++self->ahead) {
    const cq_beat_forecast beat = cq_tracker_forecast(&self->tracker, self->ahead);
    const double attack = cq_attack_back(attacks, 0)->seconds;
    const double due = beat.struck ? attack : beat.seconds + beat.patience;
    // One attack gives no tempo to go on from.
    if (due >= seconds || cq_tracker_is_lost(&self->tracker, due) ||
        (self->ahead > 0 && attacks->count == 1)) {
      return;
    }
    if ((beat.struck || beat.certain) && due >= attack &&
        (!self->count || due - self->taps[self->count - 1].seconds >= closest * beat.period)) {
      add_tap(self, (cq_tap){due, beat.downbeat});
    }
  }
}

static void hear(tapper* self, const cq_event* event)
{
  cq_tracker* tracker = &self->tracker;
  const double seconds = event->at.seconds;
  if (event->type == CQ_EVENT_KEY_DOWN) {
    tap_until(self, seconds);
    if (cq_tracker_is_lost(tracker, seconds)) {
      cq_tracker_start(tracker, tracker->context.tuned, cq_tracker_guess(tracker));
    }
    self->ahead = cq_attacks_joins(&tracker->attacks, seconds) ? self->ahead : 0;
    cq_tracker_key_down(tracker, seconds, event->key.pitch, event->key.velocity,
                        event->key.channel == CQ_DRUM_CHANNEL);
  } else if (event->type == CQ_EVENT_KEY_UP) {
    tap_until(self, seconds);
    if (event->key.channel != CQ_DRUM_CHANNEL) {
      cq_attacks_key_up(&tracker->attacks, seconds, event->key.pitch);
    }
  } else if (event->type == CQ_EVENT_EXPRESSION && event->expression.controller == CQ_SUSTAIN) {
    cq_attacks_pedal(&tracker->attacks, seconds, event->expression.value >= CQ_PEDAL_DOWN);
  }
}

cq_tap* cq_tap_beats(cq_event_source* source, const void* handle, size_t event_count,
                     const float* tuned, size_t* count)
{
  *count = 0;
  tapper* self = calloc(1, sizeof *self);
  if (!self) {
    return NULL;
  }
  self->taps = cq_grow(NULL, &self->capacity, 1, sizeof *self->taps);
  cq_tracker_start(&self->tracker, tuned ? tuned : cq_beat_tuned,
                   (cq_beat_guess){.tempo = CQ_DEFAULT_TEMPO, .metre = {4, 4}});
  for (size_t i = 0; self->taps && i < event_count; ++i) {
    const cq_event event = source(handle, i);
    hear(self, &event);
  }
  cq_tap* taps = self->taps;
  *count = taps ? self->count : 0;
  free(self);
  return taps;
}
