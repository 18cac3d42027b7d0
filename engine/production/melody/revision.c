#include "production/melody/revision.h"

#include <math.h>

void cq_original_take(cq_original* original, const cq_frame* frame, const cq_draft* draft)
{
  const cq_phrase* phrase = frame->original;
  cq_tune* tune = &original->tune;
  const cq_ticks from = CQ_CLAMP(frame->from, frame->entry, frame->end);
  original->kind = frame->revision;
  original->from = draft->form.start + (int32_t)(from - frame->entry);
  original->kept = 0;
  cq_tune_take(tune, phrase->notes, phrase->count, frame->request->metre);
  const int count = CQ_MIN(tune->count, CQ_MOST_NEW_TONES);
  tune->count = 0;
  for (int i = 0; i < count; ++i) {
    const cq_ticks onset = phrase->notes[tune->tones[i].origin].note.onset;
    if (onset >= frame->entry && onset < frame->end) {
      tune->tones[tune->count] = tune->tones[i];
      tune->tones[tune->count++].at = draft->form.start + (int32_t)(onset - frame->entry);
      original->kept += onset < from;
    }
  }
}

void cq_original_cell(const cq_original* original, const cq_draft* draft, int beat,
                      cq_choice* choice)
{
  const cq_form* form = &draft->form;
  const int last = form->close ? form->close_beat : (form->end - 1) / draft->tune.beat;
  const int left = original->tune.count - (draft->tune.count - draft->past.count);
  const int closing = form->close && beat < last;
  const float wanted = (float)(left - closing) / (float)(last + 1 - closing - beat);
  for (cq_option* option = choice->options; option < choice->options + choice->count; ++option) {
    const int count = draft->cells.of[option->value].count;
    const float off = (float)count - wanted;
    option->score -=
        count > left - closing || (beat + closing == last && off != 0) ? CQ_RULE / 2 : 0;
    option->score -= CQ_MILD * off * off / fmaxf(wanted, 1);
  }
}

int cq_original_pitch(const cq_original* original, const cq_draft* draft, int tone)
{
  const int index = tone - draft->past.count;
  const int fixed = original->kind == CQ_REVISE_RHYTHM ? original->tune.count : original->kept;
  return index < fixed ? original->tune.tones[index].pitch : -1;
}

float cq_original_draft(const cq_original* original, const cq_draft* draft)
{
  const cq_tune_tone* tones = &draft->tune.tones[draft->past.count];
  const int count = draft->tune.count - draft->past.count;
  int same = 0;
  for (int i = original->kept; i < CQ_MIN(count, original->tune.count); ++i) {
    const cq_tune_tone* old = &original->tune.tones[i];
    same +=
        original->kind == CQ_REVISE_RHYTHM ? tones[i].at == old->at : tones[i].pitch == old->pitch;
  }
  const float share = (float)same / (float)CQ_MAX(count - original->kept, 1);
  return -CQ_RULE * (float)abs(count - original->tune.count) - CQ_RULE / 2 * fmaxf(share - 0.5F, 0);
}

uint8_t cq_refit_tone(const cq_steer* steer, int32_t at, int tone, int old, cq_choice* choice)
{
  const int confined = cq_steer_confine(steer, old);
  choice->count = 0;
  for (int pitch = 0; pitch < CQ_PITCHES; ++pitch) {
    const bool foreign = !cq_key_holds(steer->frame->key, pitch);
    cq_choice_add(choice, pitch)->score =
        pitch == confined
            ? 0
            : -CQ_MILD - 0.3F * (float)abs(pitch - confined) - (foreign ? CQ_MILD : 0);
  }
  cq_steer_pitch(steer, at, tone, choice);
  int best = confined;
  for (int pitch = 0; pitch < CQ_PITCHES; ++pitch) {
    best = choice->options[pitch].score > choice->options[best].score ? pitch : best;
  }
  return (uint8_t)best;
}

void cq_refit(const cq_original* original, const cq_steer* steer, cq_draft* draft,
              cq_choice* choice, cq_phrase* phrase)
{
  for (int i = 0; i < original->tune.count; ++i) {
    cq_tune_tone* tone = &draft->tune.tones[draft->past.count + i];
    *tone = original->tune.tones[i];
    if (i >= original->kept) {
      tone->pitch = cq_refit_tone(steer, tone->at, draft->past.count + i, tone->pitch, choice);
      phrase->notes[tone->origin].note.pitch = tone->pitch;
    }
  }
}
