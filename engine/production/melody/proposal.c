#include "production/melody/proposal.h"

#include <string.h>

// Nats for a beat or an interval that was proposed. Proposals count for less as a style
// prevails, because they make it harder to recognise.
static float weight_of(const cq_frame* frame)
{
  return (1 - frame->style_share) * (1 + 2 * CQ_MAX(frame->request->steering.fidelity, 0));
}

void cq_draw_proposal(cq_proposal* proposal, const cq_melody_task* task, const cq_cueing* recent,
                      cq_random* random)
{
  const cq_frame* frame = task->frame;
  const cq_layers layers = frame->request->layers;
  const bool styled = layers.style && (!layers.memory || cq_random_unit(random) < layers.blend);
  const cq_model* source = styled ? layers.style : layers.memory;
  const cq_stream* stream = cq_cueing_stream(recent, 0);
  const cq_plan_request request = {.model = source ? source->cueing : recent,
                                   .working_memory = stream,
                                   .reuse = stream ? frame->request->steering.fidelity : 0,
                                   .beat = task->draft->tune.beat,
                                   .start = task->draft->form.start,
                                   .end = task->draft->form.end};
  cq_propose(&request, random, proposal);
}

static int first_from(const cq_proposal* proposal, int32_t at)
{
  int i = 0;
  while (i < proposal->count && proposal->tones[i].at < at) {
    ++i;
  }
  return i;
}

void cq_favour_proposed_cell(const cq_proposal* proposal, const cq_melody_task* task, int beat,
                             cq_choice* choice)
{
  const cq_draft* draft = task->draft;
  const int32_t from = beat * draft->tune.beat;
  const int first = first_from(proposal, from);
  if (first == proposal->count ||
      cq_draft_plan(draft, beat / draft->tune.beats)->kind != CQ_BAR_NEW) {
    return;
  }
  int32_t onsets[CQ_MOST_CELL_ONSETS] = {0};
  const int count = first_from(proposal, from + draft->tune.beat) - first;
  for (int i = 0; i < CQ_MIN(count, CQ_MOST_CELL_ONSETS); ++i) {
    onsets[i] = proposal->tones[first + i].at - from;
  }
  for (cq_outcome* option = choice->options; option < choice->options + choice->count; ++option) {
    const cq_cell* cell = &draft->cells.of[option->value];
    if (cell->count == count && !memcmp(cell->onsets, onsets, sizeof onsets)) {
      option->score += weight_of(task->frame);
    }
  }
}

void cq_favour_proposed_pitch(const cq_proposal* proposal, const cq_melody_task* task, int tone,
                              cq_choice* choice)
{
  const cq_draft* draft = task->draft;
  const cq_tune_tone* at = &draft->tune.tones[tone];
  const int i = first_from(proposal, at->at);
  if (!i || !tone || i == proposal->count || proposal->tones[i].at != at->at ||
      cq_draft_plan(draft, at->at / draft->tune.bar)->kind >= CQ_BAR_SEQUENCES) {
    return;
  }
  const int pitch = cq_draft_shift(draft, at[-1].pitch, proposal->tones[i].steps);
  cq_choice_favour(choice, pitch, weight_of(task->frame));
}
