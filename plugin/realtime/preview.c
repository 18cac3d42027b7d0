#include "realtime/preview.h"

static const double note_seconds = 0.3;

enum {
  VELOCITY = 80
};

static void release(cq_preview* self, cq_output* output)
{
  if (self->sounds) {
    cq_output_release(output, self->key);
    self->sounds = false;
  }
}

void cq_preview_start(cq_preview* self, cq_output* output, const float controls[CQ_CONTROL_COUNT],
                      uint8_t pitch, const cq_clock* clock)
{
  release(self, output);
  self->key = cq_key_id_of(cq_controls_channel(controls, 0, 0), pitch);
  self->until = output->now + cq_clock_frames(clock, note_seconds);
  // A key that sounds in a phrase of ours is that phrase's to end.
  self->sounds = controls[CQ_CONTROL_ENABLED] > 0 && !cq_keys_has(&output->struck, self->key) &&
                 cq_output_strike(output, self->key, VELOCITY);
}

cq_frames cq_preview_play(cq_preview* self, cq_output* output)
{
  if (output->now >= self->until) {
    release(self, output);
  }
  return self->sounds ? self->until : INT64_MAX;
}
