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
  if (action->type == CQ_ACTION_CONTROL) {
    const cq_midi_control* control = &file->controls[action->index];
    if (cq_midi_control_is_sustain(control)) {
      cq_tapper_pedal(self->tapper, seconds, control->data[1] >= CQ_PEDAL_DOWN);
    }
  } else if (action->type != CQ_ACTION_TIMING) {
    const cq_midi_note* note = &file->notes[action->index];
    tap_until(self, seconds);
    if (action->type == CQ_ACTION_KEY_DOWN) {
      cq_tapper_key_down(self->tapper, seconds, note->channel, note->pitch, note->velocity);
    } else {
      cq_tapper_key_up(self->tapper, seconds, note->channel, note->pitch);
    }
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
