#include "production/melody/proposal.h"

#include "consequent/base.h"

enum {
  HEARD_TONES = 24, // Enough for the planner to find its place in a phrase
};

// The player's own motifs supply half the plans, unless the style is to prevail.
static cq_sources sources_of(const cq_frame* frame, const cq_model* recent)
{
  const cq_layers layers = frame->request->layers;
  const float style = !layers.style ? 0 : layers.memory ? layers.blend : 1;
  return (cq_sources){{recent->cueing, layers.memory ? layers.memory->cueing : NULL,
                       layers.style ? layers.style->cueing : NULL},
                      {1 - frame->style_share, layers.memory ? 1 - style : 0, style}};
}

void cq_proposer_start(cq_proposer* proposer, const cq_frame* frame, const cq_model* recent,
                       const cq_draft* draft)
{
  const cq_tune_tone* tones = draft->tune.tones;
  const int count = draft->past.count;
  const cq_heard first =
      cq_frame_note(frame, cq_frame_singer(frame, draft), frame->entry, draft->tune.beat);
  proposer->offset = frame->entry - draft->form.start;
  proposer->sources = sources_of(frame, recent);
  proposer->place = (cq_planner_place){first.note, frame->key, first.voice};
  cq_planner_start(&proposer->planner, &proposer->sources, &proposer->place);
  // The planner keeps to the pace of what it hears, so a style that prevails starts afresh.
  for (int i = frame->style_share < 0.5F ? CQ_MAX(count - HEARD_TONES, 0) : count; i < count; ++i) {
    cq_heard heard = frame->notes[tones[i].origin];
    heard.note.onset = tones[i].at + proposer->offset;
    heard.under_chord = false;
    cq_planner_hear(&proposer->planner, &proposer->sources, &heard, 1);
  }
}

void cq_proposer_draw(const cq_proposer* proposer, const cq_frame* frame, const cq_draft* draft,
                      cq_random* random, cq_proposal* proposal)
{
  cq_planner planner = proposer->planner;
  if (frame->request->purpose == CQ_PURPOSE_ANSWER || frame->notes[frame->count - 1].own) {
    cq_planner_plan(&planner, &proposer->sources, random);
  }
  proposal->count = 0;
  cq_motif motif;
  for (int segment = 0;
       segment < CQ_MOST_NEW_TONES && cq_planner_next(&planner, &proposer->sources, random, &motif);
       ++segment) {
    for (size_t i = 0; i < motif.count; ++i) {
      const cq_ticks at = motif.notes[i].note.onset - proposer->offset;
      if (at >= draft->form.end || proposal->count == CQ_MOST_NEW_TONES) {
        return;
      }
      proposal->tones[proposal->count++] =
          (cq_tune_tone){.at = (int32_t)at, .pitch = motif.notes[i].note.pitch};
    }
    cq_planner_hear(&planner, &proposer->sources, motif.notes, motif.count);
  }
}

static int first_from(const cq_proposal* proposal, int32_t at)
{
  int i = 0;
  while (i < proposal->count && proposal->tones[i].at < at) {
    ++i;
  }
  return i;
}

int cq_proposal_cell(const cq_proposal* proposal, const cq_draft* draft, int beat)
{
  if (cq_draft_plan(draft, beat / draft->tune.beats)->kind != CQ_BAR_NEW) {
    return -1;
  }
  const int32_t from = beat * draft->tune.beat;
  const int first = first_from(proposal, from);
  const int count = first_from(proposal, from + draft->tune.beat) - first;
  for (int cell = 0; proposal->count && cell < draft->cells.count; ++cell) {
    const cq_cell* known = &draft->cells.of[cell];
    int same = 0;
    while (known->count == count && same < count &&
           known->onsets[same] == proposal->tones[first + same].at - from) {
      ++same;
    }
    if (known->count == count && same == count) {
      return cell;
    }
  }
  return -1;
}

int cq_proposal_pitch(const cq_proposal* proposal, const cq_draft* draft, int tone)
{
  const cq_tune_tone* tones = draft->tune.tones;
  const int i = first_from(proposal, tones[tone].at);
  if (i == proposal->count ||
      cq_draft_plan(draft, tones[tone].at / draft->tune.bar)->kind >= CQ_BAR_SEQUENCES) {
    return -1;
  }
  if (!i || !tone) {
    return proposal->tones[i].pitch;
  }
  return cq_draft_shift(draft, tones[tone - 1].pitch,
                        draft->steps[proposal->tones[i].pitch] -
                            draft->steps[proposal->tones[i - 1].pitch]);
}
