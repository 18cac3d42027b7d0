#include "midi/performance.h"

#include "consequent/base.h"

#include <stdlib.h>

static int compare_actions(const void* left, const void* right)
{
  const cq_action* a = left;
  const cq_action* b = right;
  return CQ_ORDER(CQ_SIGN(a->at, b->at), CQ_SIGN(a->type, b->type), CQ_SIGN(a->index, b->index));
}

cq_action* cq_perform(const cq_midi_file* file, size_t* count)
{
  cq_action* actions =
      calloc(2 * file->note_count + file->timing_count + file->control_count, sizeof(*actions));
  if (!actions) {
    return NULL;
  }
  *count = 0;
  cq_action* last_up[CQ_CHANNELS][CQ_PITCHES] = {0};
  for (uint32_t i = 0; i < file->note_count; ++i) {
    const cq_midi_note* note = &file->notes[i];
    actions[(*count)++] =
        (cq_action){note->onset,
                    i,
                    CQ_ACTION_KEY_DOWN,
                    {CQ_SMF_NOTE_ON | note->channel, note->pitch, note->velocity}};
    cq_action** up = &last_up[note->channel][note->pitch];
    // Notes in unison share one key-up.
    if (!*up || file->notes[(*up)->index].onset < note->onset) {
      if (*up) {
        (*up)->at = CQ_MIN((*up)->at, note->onset);
      }
      *up = &actions[(*count)++];
    }
    **up = (cq_action){note->onset + note->length,
                       i,
                       CQ_ACTION_KEY_UP,
                       {CQ_SMF_NOTE_OFF | note->channel, note->pitch, note->velocity}};
  }
  for (uint32_t i = 0; i < file->timing_count; ++i) {
    actions[(*count)++] = (cq_action){file->timings[i].onset, i, CQ_ACTION_TIMING, {0}};
  }
  for (uint32_t i = 0; i < file->control_count; ++i) {
    const cq_midi_control* control = &file->controls[i];
    if (control->status) {
      actions[(*count)++] =
          (cq_action){control->onset,
                      i,
                      CQ_ACTION_CONTROL,
                      {control->status, control->data[0], control->data[control->size - 1]}};
    }
  }
  qsort(actions, *count, sizeof(*actions), compare_actions);
  return actions;
}
