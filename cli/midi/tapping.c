#include "midi/tapping.h"

#include "consequent/base.h"
#include "midi/performance.h"

#include <stdlib.h>

static cq_tap* tap_actions(cq_tapper* tapper, const cq_midi_file* file, const cq_action* actions,
                           size_t action_count, size_t* count)
{
  size_t capacity = 0;
  cq_tap* taps = cq_grow(NULL, &capacity, 1, sizeof *taps);
  for (size_t i = 0; taps && i < action_count; ++i) {
    if (actions[i].type == CQ_ACTION_TIMING || actions[i].type == CQ_ACTION_CONTROL) {
      continue;
    }
    const double seconds = cq_midi_file_seconds(file, actions[i].at);
    while (cq_tapper_next(tapper, seconds, &taps[*count])) {
      cq_tap* grown = cq_grow(taps, &capacity, ++*count + 1, sizeof *taps);
      if (!grown) {
        free(taps);
        return NULL;
      }
      taps = grown;
    }
    const cq_midi_note* note = &file->notes[actions[i].index];
    if (actions[i].type == CQ_ACTION_KEY_DOWN) {
      cq_tapper_key_down(tapper, seconds, note->channel, note->pitch, note->velocity);
    } else {
      cq_tapper_key_up(tapper, seconds, note->channel, note->pitch);
    }
  }
  return taps;
}

cq_tap* cq_tap_file(const cq_midi_file* file, const float* tuned, size_t* count)
{
  *count = 0;
  size_t action_count = 0;
  cq_action* actions = cq_perform(file, &action_count);
  cq_tapper* tapper = cq_tapper_new(tuned);
  cq_tap* taps = actions && tapper ? tap_actions(tapper, file, actions, action_count, count) : NULL;
  cq_tapper_free(tapper);
  free(actions);
  return taps;
}
