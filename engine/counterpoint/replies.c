#include "counterpoint/replies.h"

#include "consequent/base.h"
#include "music/figure.h"

#include <limits.h>
#include <string.h>

enum {
  LOST_VOICE = 30 * CQ_NAT,
  OUTSIDE_CHORD = 40 * CQ_NAT,
  OTHER_BASS = 2 * CQ_NAT,
  NEW_CLASS = CQ_NAT, // One that the player has not played: the key may have been misheard
  DEEP_BASS = 2 * CQ_NAT,
  HELD_KEY = CQ_NAT, // A key that the player holds cannot be struck, so our voice is lost
  HELD_COUNTER_KEY = 8 * CQ_NAT,
  ALTERNATION = 3 * CQ_NAT / 2, // Back to the voicing before, or not away from the present one
  LOWEST_DEFAULT = 36,
  LOWEST_SUNG = 40,
};

// Semitones under the tune.
typedef struct {
  uint8_t under[CQ_LOWER_VOICES];
  uint8_t cost;
} shape;

// A bare octave or fifth is safest until the player has shown a third.
static const shape counter_shapes[] = {
    {{0, 0, 12}, 6}, {{0, 0, 3}, 0},  {{0, 0, 4}, 0},  {{0, 0, 8}, 0},
    {{0, 0, 9}, 0},  {{0, 0, 15}, 2}, {{0, 0, 16}, 2}, {{0, 0, 7}, 6},
};
static const shape chord_shapes[] = {
    {{5, 12, 24}, 4}, {{5, 8, 12}, 0},  {{5, 9, 12}, 1},  {{8, 17, 24}, 0}, {{9, 17, 24}, 1},
    {{4, 9, 16}, 0},  {{3, 8, 15}, 1},  {{3, 7, 19}, 0},  {{4, 7, 19}, 1},  {{5, 12, 20}, 2},
    {{5, 12, 21}, 3}, {{7, 12, 15}, 2}, {{7, 12, 16}, 3},
};

static cq_voiced_chord default_reply(const shape* plain, const cq_reply_context* context)
{
  const int tune = context->tune.to;
  int top = tune;
  while (top - plain->under[plain->under[CQ_ALTO] ? CQ_ALTO : CQ_BASS] > context->limits.highest) {
    top -= 12;
  }
  while (top - plain->under[CQ_BASS] <
         CQ_MAX(context->limits.lowest, CQ_MIN(LOWEST_DEFAULT, top - 12))) {
    top += 12;
  }
  cq_voiced_chord reply = {.cost = plain->cost};
  unsigned classes = 1U << (unsigned)(tune % 12);
  for (cq_lower_voice voice = 0; voice < CQ_LOWER_VOICES; ++voice) {
    const int pitch = top - plain->under[voice];
    if (plain->under[voice]) {
      const bool fits = cq_limits_allow(&context->limits, pitch) && pitch != tune;
      reply.pitches[voice] = fits ? (uint8_t)pitch : 0;
      reply.cost = (uint16_t)(reply.cost + (!fits                 ? LOST_VOICE
                                            : pitch < LOWEST_SUNG ? DEEP_BASS
                                                                  : 0));
      classes |= 1U << (unsigned)(pitch % 12);
    }
  }
  // A bare fifth leads on as a major triad does.
  const int sonority = cq_sonority_of(classes, tune);
  reply.sonority = (uint8_t)(!plain->under[CQ_ALTO]       ? CQ_NO_SONORITY
                             : sonority == CQ_NO_SONORITY ? tune % 12
                                                          : sonority);
  return reply;
}

static bool is_allowed(const cq_voiced_chord* reply, const cq_voicing_limits* limits)
{
  for (cq_lower_voice voice = 0; voice < CQ_LOWER_VOICES; ++voice) {
    if (reply->pitches[voice] && !cq_limits_allow(limits, reply->pitches[voice])) {
      return false;
    }
  }
  return true;
}

static int cost_now(const cq_leading* leading, const cq_reply_context* context,
                    const cq_voiced_chord* reply)
{
  int cost = reply->cost + cq_leading_cost(leading, context->tune, &context->present, reply);
  const int held_cost = reply->sonority == CQ_NO_SONORITY ? HELD_COUNTER_KEY : HELD_KEY;
  const bool has_chord = context->chord.quality != CQ_NO_CHORD;
  cost += has_chord ? 0 : cq_held_chord_cost(context->held_classes, reply);
  cost += has_chord && reply->sonority != CQ_NO_SONORITY &&
                  reply->pitches[CQ_BASS] % 12 != context->chord.bass
              ? OTHER_BASS
              : 0;
  for (cq_lower_voice voice = 0; voice < CQ_LOWER_VOICES; ++voice) {
    const int pitch = reply->pitches[voice];
    if (pitch) {
      cost += (context->held[pitch] ? held_cost : 0) +
              (has_chord && !cq_chord_holds(context->chord, pitch) ? OUTSIDE_CHORD : 0) +
              (cq_has_class(context->played_classes, pitch) ? 0 : NEW_CLASS);
    }
  }
  const bool returns = reply->pitches[CQ_BASS] == context->earlier.pitches[CQ_BASS];
  const bool repeats = has_chord && reply->pitches[CQ_BASS] == context->present.pitches[CQ_BASS];
  return cost + ((returns || repeats) && reply->sonority == CQ_NO_SONORITY ? ALTERNATION : 0);
}

void cq_replies_clear(cq_replies* replies)
{
  cq_reply_table* table = (cq_reply_table*)replies->table;
  memset(table->counts, 0, sizeof table->counts);
  replies->forecast = (cq_chord_forecast){0};
}

static cq_voiced_chord look_up(const cq_replies* replies, const cq_reply_context* context)
{
  static const cq_leading rules_alone;
  const cq_reply_table* table = (const cq_reply_table*)replies->table;
  const bool chords = context->limits.kind == CQ_THREE_PARTS;
  const size_t count = table->kind == context->limits.kind ? table->counts[context->tune.to] : 0;
  cq_voiced_chord best = cq_silent_voicing();
  int least = INT_MAX;
  for (size_t i = 0; i < count; ++i) {
    const cq_voiced_chord* reply = &table->rows[context->tune.to][i];
    const int cost =
        is_allowed(reply, &context->limits) ? cost_now(&table->leading, context, reply) : INT_MAX;
    best = cost < least ? *reply : best;
    least = CQ_MIN(cost, least);
  }
  if (least < (context->chord.quality == CQ_NO_CHORD ? INT_MAX : OUTSIDE_CHORD)) {
    return best;
  }
  for (size_t i = 0; i < (chords ? CQ_COUNT(chord_shapes) : CQ_COUNT(counter_shapes)); ++i) {
    const cq_voiced_chord reply =
        default_reply(chords ? &chord_shapes[i] : &counter_shapes[i], context);
    const int cost = cost_now(&rules_alone, context, &reply);
    best = cost < least ? reply : best;
    least = CQ_MIN(cost, least);
  }
  return best;
}

cq_voiced_chord cq_replies_look_up(const cq_replies* replies, const cq_reply_context* context)
{
  // A note outside the chord leans on the nearest one inside it, and the voices go under that.
  cq_reply_context resolved = *context;
  const unsigned tones = cq_chord_tones(context->chord);
  resolved.tune.to = (uint8_t)CQ_CLAMP(cq_nearest_of(tones, context->tune.to), 0, CQ_PITCHES - 1);
  return look_up(replies, &resolved);
}

bool cq_voicing_clashes(const cq_voiced_chord* voicing, int tune)
{
  bool clashes = voicing->pitches[CQ_BASS] && !cq_is_consonant(tune - voicing->pitches[CQ_BASS]);
  for (cq_lower_voice voice = 0; voice < CQ_LOWER_VOICES; ++voice) {
    const int pitch = voicing->pitches[voice];
    clashes |= pitch && (pitch == tune || cq_is_clash(tune - pitch));
  }
  return clashes;
}
