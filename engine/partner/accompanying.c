#include "partner/accompanying.h"

#include "music/top_line.h"

cq_harmoniser* cq_accompany_phrase(const cq_live* live, cq_composing* composing,
                                   const cq_turn* turn, const cq_phrase* phrase)
{
  if (!cq_live_is_on(live, CQ_CONTROL_HARMONISE)) {
    return NULL;
  }
  cq_heard* tune = calloc(phrase->count + 1, sizeof(cq_heard));
  const cq_chorale_task task = {.tune = tune,
                                .count = tune ? cq_top_line(phrase->notes, phrase->count, tune) : 0,
                                .layers = cq_composing_layers(composing),
                                .limits = cq_controls_limits(live->rules.controls),
                                .others.held = live->rules.chord.tones,
                                .sampled = true,
                                .seed = cq_live_seed(live, turn->chance),
                                .closes = turn->ending == CQ_ENDING_CLOSED && !turn->left};
  size_t pitched = 0;
  for (size_t i = 0; i < phrase->count; ++i) {
    pitched += !cq_note_is_drum(&phrase->notes[i].note);
  }
  const bool is_one_line = 4 * task.count >= 3 * pitched;
  cq_harmoniser* work = tune && is_one_line ? cq_harmoniser_new(&task) : NULL;
  if (!tune || (is_one_line && !work)) {
    composing->status = CQ_NO_MEMORY;
  }
  free(tune);
  return work;
}
