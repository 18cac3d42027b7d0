#include "production/melody/critic.h"

#include <math.h>
#include <string.h>

enum {
  // A draft's mean typicality counts this many times, so that a draft does not gain by having more
  // notes. With a greater weight, the winner is a caricature of the style.
  TYPICAL_TONES = 6,
  LEAD_IN =
      3, // This many of the last tones are heard even if they are ours, so that the line joins up
};

// A note's typicality is the logarithm of how much likelier it is with the layers than without. It
// is capped, and more so for an uncommon note, or a wild leap would be prized merely for being less
// unlikely in this style than in others.
static const float strongest_typicality = 1.5F;
static const float common_odds = 0.25F;
static const float typicality_weight = 2.0F;

static const float surest = 0.3F;

// A note that takes more bits than this is a wild one: two standard deviations above the usual.
static const float wild_bits = 5.7F;

static cq_situation situation(const cq_critic* critic, const cq_draft* draft, int tone)
{
  const cq_tune_tone* at = &draft->tune.tones[tone];
  cq_situation place = cq_draft_situation(draft, tone, critic->tonality);
  place.chord = tone < draft->past.count ? critic->task->frame->notes[at->origin].chord
                                         : cq_task_chord(critic->task, at->at, at->length).chord;
  place.chord.implied = place.chord.implied && tone < draft->past.count;
  return place;
}

void cq_critic_start(cq_critic* critic, const cq_melody_task* task)
{
  const cq_draft* draft = task->draft;
  critic->task = task;
  critic->expected = false;
  critic->layers = cq_expecting_of(task->frame->request->layers);
  critic->style_share = task->frame->style_share;
  memset(critic->typicalities, 0, sizeof critic->typicalities);
  critic->tonality = cq_tonality_told(draft->key);
  cq_history_start(&critic->line, false);
  int first = draft->past.count;
  for (int heard = 0; first && heard < CQ_HISTORY_NOTES;) {
    heard += cq_draft_goes_by(draft, --first);
  }
  for (int i = first; i < draft->past.count; ++i) {
    if (cq_draft_goes_by(draft, i) || i + LEAD_IN >= draft->past.count) {
      cq_critic_hear(critic, draft, i);
    }
  }
  critic->past = critic->line;
}

void cq_critic_rewind(cq_critic* critic)
{
  critic->line = critic->past;
  critic->bits = 0;
  critic->typicality = 0;
  critic->outliers = 0;
  critic->tones = 0;
}

void cq_critic_expect(cq_critic* critic, const cq_draft* draft, int tone)
{
  const cq_situation place = situation(critic, draft, tone);
  cq_expect_pitch(&critic->layers, &critic->line, &place, critic->odds);
  critic->expected = true;
  if (critic->style_share > 0) {
    cq_expect_pitch(&(cq_expecting){0}, &critic->line, &place, critic->typicalities);
    for (int pitch = 0; pitch < CQ_PITCHES; ++pitch) {
      const float odds = critic->odds[pitch];
      critic->typicalities[pitch] = fminf(logf(odds / critic->typicalities[pitch]),
                                          strongest_typicality * fminf(odds / common_odds, 1));
    }
  }
}

// When chords come round again, expectation foresees the very tune that they had. So in a bar that
// is to have new pitches, no pitch counts as likelier than `surest`.
void cq_critic_advise(const cq_critic* critic, int tone, cq_choice* choice)
{
  const cq_draft* draft = critic->task->draft;
  const bool anew =
      critic->task->sheet->harmonised &&
      cq_draft_plan(draft, draft->tune.tones[tone].at / draft->tune.bar)->kind < CQ_BAR_SEQUENCES;
  for (cq_outcome* option = choice->options; option < choice->options + choice->count; ++option) {
    const float odds = critic->odds[option->value];
    option->score -= anew && odds > surest ? logf(odds / surest) : 0;
    option->score += typicality_weight * critic->style_share * critic->typicalities[option->value];
  }
}

void cq_critic_hear(cq_critic* critic, const cq_draft* draft, int tone)
{
  const cq_situation place = situation(critic, draft, tone);
  const uint8_t pitch = draft->tune.tones[tone].pitch;
  if (critic->expected) {
    critic->expected = false;
    const float bits = -log2f(critic->odds[pitch]);
    critic->bits += bits;
    critic->typicality += critic->style_share * critic->typicalities[pitch];
    critic->outliers += fmaxf(bits - wild_bits, 0);
    ++critic->tones;
  }
  cq_history_push(&critic->line, &place, pitch);
}

float cq_critic_verdict(const cq_critic* critic, float surprise)
{
  const float tones = (float)CQ_MAX(critic->tones, 1);
  return (TYPICAL_TONES * critic->typicality + surprise * critic->bits) / tones -
         0.3F * (1 - surprise) * critic->outliers;
}
