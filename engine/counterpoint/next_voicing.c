// Chooses one voicing at a time, for a tune whose next note is unknown.

#include "counterpoint/voicer.h"

#include "music/sonority.h"

// In nats.
static const float clash = 12;          // A dissonance with the tune, which may never resolve it
static const float not_contrary = 1.5F; // The bass does not move against the tune
static const float other_bass = 3;      // Three parts stand on another note than the chord's bass
static const float alternation = 1.5F;  // A counter-melody stays, or goes back to its last note

// We cannot strike a key that the player holds. Among three parts that is no great loss.
static const float held_key = 1;
static const float held_counter_key = 8;

bool cq_voicing_clashes(const cq_voiced_chord* voicing, int tune)
{
  bool clashes = voicing->pitches[CQ_BASS] && !cq_is_consonant(tune - voicing->pitches[CQ_BASS]);
  for (cq_lower_voice voice = 0; voice < CQ_LOWER_VOICES; ++voice) {
    const int pitch = voicing->pitches[voice];
    clashes |= pitch && (pitch == tune || cq_is_clash(tune - pitch));
  }
  return clashes;
}

static float live_cost(const cq_voicing_context* context, const uint16_t* held,
                       const cq_voiced_chord* voicing)
{
  const uint8_t* pitches = voicing->pitches;
  const int bass = pitches[CQ_BASS];
  const int last = context->present.pitches[CQ_BASS];
  const bool contrary = (context->tune.to - context->tune.through) * (bass - last) < 0;
  float cost =
      (cq_voicing_clashes(voicing, context->tune.to) ? clash : 0) + (contrary ? 0 : not_contrary);
  if (!pitches[CQ_ALTO]) {
    const bool alternates = bass == last || bass == context->earlier.pitches[CQ_BASS];
    return cost + (alternates ? alternation : 0) + (held[bass] ? held_counter_key : 0);
  }
  for (cq_lower_voice voice = 0; voice < CQ_LOWER_VOICES; ++voice) {
    cost += held[pitches[voice]] ? held_key : 0;
  }
  return cost + (bass % 12 == voicing->chord.bass ? 0 : other_bass);
}

cq_voiced_chord cq_next_voicing(const cq_voicing_context* context, const uint16_t held[CQ_PITCHES],
                                cq_chord chord, const cq_voice_costs* costs)
{
  cq_shortlist list = {0};
  const cq_voicing_task task = {costs, &context->limits, .tune = context->tune.to};
  cq_offer_voicings(&task, (cq_candidate){.voiced.chord = chord}, &list);
  cq_candidate best = {.cost = INFINITY};
  // The list is in order and no cost is negative, so most of it need not be looked at.
  for (size_t i = 0; i < list.count && list.items[i].cost < best.cost; ++i) {
    cq_candidate next = list.items[i];
    next.cost += live_cost(context, held, &next.voiced);
    next.cost += cq_leading_cost(costs, context->tune, &context->present, &next.voiced,
                                 best.cost - next.cost);
    best = next.cost < best.cost ? next : best;
  }
  return best.voiced;
}
