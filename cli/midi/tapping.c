#include "midi/tapping.h"

#include "consequent/base.h"
#include "midi/performance.h"

#include <stdlib.h>

typedef struct {
  cq_tapper* tapper;
  cq_tap* taps; // NULL once memory has run out
  size_t count;
  size_t capacity;
} tapping;

static void tap_until(tapping* self, double seconds)
{
  while (self->taps && cq_tapper_next(self->tapper, seconds, &self->taps[self->count])) {
    cq_tap* grown = cq_grow(self->taps, &self->capacity, ++self->count + 1, sizeof *grown);
    if (!grown) {
      free(self->taps);
    }
    self->taps = grown;
  }
}

static void play(tapping* self, const cq_midi_file* file, const cq_action* action)
{
  const double seconds = cq_midi_file_seconds(file, action->at);
  const uint8_t channel = action->bytes[0] % CQ_CHANNELS;
  cq_expression move;
  if (cq_expression_read(action->bytes, sizeof(action->bytes), &move) &&
      move.controller == CQ_SUSTAIN) {
    cq_tapper_pedal(self->tapper, seconds, move.value >= CQ_PEDAL_DOWN);
  } else if (action->type == CQ_ACTION_KEY_DOWN) {
    tap_until(self, seconds);
    cq_tapper_key_down(self->tapper, seconds, channel, action->bytes[1], action->bytes[2]);
  } else if (action->type == CQ_ACTION_KEY_UP) {
    tap_until(self, seconds);
    cq_tapper_key_up(self->tapper, seconds, channel, action->bytes[1]);
  }
}

cq_tap* cq_tap_file(const cq_midi_file* file, const float* tuned, size_t* count)
{
  size_t action_count = 0;
  cq_action* actions = cq_perform(file, &action_count);
  tapping self = {.tapper = cq_tapper_new(tuned)};
  if (actions && self.tapper) {
    self.taps = cq_grow(NULL, &self.capacity, 1, sizeof *self.taps);
  }
  for (size_t i = 0; self.taps && i < action_count; ++i) {
    play(&self, file, &actions[i]);
  }
  cq_tapper_free(self.tapper);
  free(actions);
  *count = self.taps ? self.count : 0;
  return self.taps;
}
