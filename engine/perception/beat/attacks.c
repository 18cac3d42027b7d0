#include "perception/beat/attacks.h"

#include <math.h>
#include <string.h>

enum {
  KICK = 1,
  SNARE = 2,
  CRASH = 4,
  OTHER_DRUM = 8,
  CONTEXT = 12, // The attacks before one that set what is usual
};

// By General MIDI's map.
static uint8_t drum_kind(uint8_t pitch)
{
  if (pitch == 35 || pitch == 36) {
    return KICK;
  }
  if (pitch >= 37 && pitch <= 40) {
    return SNARE;
  }
  return pitch == 49 || pitch == 52 || pitch == 55 || pitch == 57 ? CRASH : OTHER_DRUM;
}

static uint64_t key_bit(uint8_t pitch)
{
  return UINT64_C(1) << (pitch % 64U);
}

static bool holds(const cq_attack* attack, uint8_t pitch)
{
  return attack->held[pitch / 64 % 2] & key_bit(pitch);
}

bool cq_attacks_joins(const cq_attacks* attacks, double seconds)
{
  return attacks->count > 0 &&
         cq_struck_together(seconds, attacks->last_key,
                            cq_attack_at(attacks, attacks->count - 1)->seconds);
}

void cq_attacks_key_down(cq_attacks* attacks, double seconds, uint8_t pitch, uint8_t velocity,
                         bool drum)
{
  if (!cq_attacks_joins(attacks, seconds)) {
    attacks->ring[attacks->count++ % CQ_ATTACKS] = (cq_attack){.seconds = seconds, .low = pitch};
  }
  attacks->last_key = seconds;
  cq_attack* attack = &attacks->ring[(attacks->count - 1) % CQ_ATTACKS];
  attack->size = (uint8_t)(attack->size + (attack->size < UINT8_MAX));
  attack->low = pitch < attack->low ? pitch : attack->low;
  attack->top = pitch > attack->top ? pitch : attack->top;
  attack->velocity = velocity > attack->velocity ? velocity : attack->velocity;
  if (drum) {
    attack->drums |= drum_kind(pitch);
  } else {
    attack->classes |= (uint16_t)(1U << (pitch % 12U));
    attack->held[pitch / 64 % 2] |= key_bit(pitch);
  }
}

void cq_attacks_key_up(cq_attacks* attacks, double seconds, uint8_t pitch)
{
  for (size_t n = attacks->count; n > cq_attacks_oldest(attacks); --n) {
    cq_attack* attack = &attacks->ring[(n - 1) % CQ_ATTACKS];
    if (holds(attack, pitch)) {
      attack->held[pitch / 64 % 2] &= ~key_bit(pitch);
      attack->length = (float)(seconds - attack->seconds);
      attack->bass_length = pitch == attack->low ? attack->length : attack->bass_length;
      return;
    }
  }
}

static float within(float value, float limit)
{
  return value > limit ? limit : value < -limit ? -limit : value;
}

static float class_count(unsigned classes)
{
  return (float)__builtin_popcount(classes);
}

// The pitch classes of the attacks from `from` up to `to`.
static unsigned classes_of(const cq_attacks* attacks, size_t from, size_t to)
{
  unsigned classes = 0;
  for (size_t n = from; n < to && n < attacks->count; ++n) {
    classes |= cq_attack_at(attacks, n)->classes;
  }
  return classes;
}

static size_t back(size_t number, size_t steps)
{
  return number > steps ? number - steps : 0;
}

typedef struct {
  float gap;
  float low;
  float top;
  float velocity;
  float size;
} usual;

static usual usual_around(const cq_attacks* attacks, size_t number, double now)
{
  const size_t from = back(number, CONTEXT);
  const float share = 1.0F / (float)(attacks->count - from);
  usual mean = {.gap = share * (float)(now - cq_attack_at(attacks, from)->seconds)};
  for (size_t n = from; n < attacks->count; ++n) {
    const cq_attack* attack = cq_attack_at(attacks, n);
    mean.low += share * (float)attack->low;
    mean.top += share * (float)attack->top;
    mean.velocity += share * (float)attack->velocity;
    mean.size += share * (float)attack->size;
  }
  return mean;
}

static float* describe(const cq_attacks* attacks, size_t number, double now, const usual* mean,
                       float* out)
{
  const cq_attack* attack = cq_attack_at(attacks, number);
  const cq_attack* before = cq_attack_at(attacks, back(number, 1));
  const double next =
      number + 1 < attacks->count ? cq_attack_at(attacks, number + 1)->seconds : now;
  const float age = (float)(now - attack->seconds);
  const float length = attack->held[0] || attack->held[1] ? age : attack->length;
  const float bass_length = holds(attack, attack->low) ? age : attack->bass_length;
  const float low_step = (float)(attack->low - before->low);
  const float top_step = (float)(attack->top - before->top);
  *out++ = 0.5F;
  *out++ = within(1.5F * logf((float)(next - attack->seconds) / mean->gap), 3.0F);
  *out++ = logf((float)attack->size / mean->size) * 1.5F;
  *out++ = within(((float)attack->low - mean->low) / 10.0F, 2.5F);
  *out++ = within(((float)attack->top - mean->top) / 10.0F, 2.5F);
  *out++ = within(logf(0.4F + length / mean->gap), 2.0F);
  *out++ = within(logf(0.4F + bass_length / mean->gap), 2.0F);
  *out++ = within(((float)attack->velocity - mean->velocity) / 15.0F, 2.0F);
  *out++ = class_count(attack->classes & ~classes_of(attacks, back(number, 3), number)) / 2.0F;
  *out++ = within(low_step / 4.0F, 1.0F);
  *out++ = within(top_step / 4.0F, 1.0F);
  *out++ = within(fminf(fabsf(top_step), fabsf(low_step)) / 3.0F, 2.0F) - 1.0F;
  return out;
}

void cq_accent_inputs(const cq_attacks* attacks, size_t number, double now,
                      float inputs[CQ_ACCENT_INPUTS])
{
  memset(inputs, 0, CQ_ACCENT_INPUTS * sizeof *inputs);
  const usual mean = usual_around(attacks, number, now);
  const cq_attack* attack = cq_attack_at(attacks, number);
  const unsigned before = classes_of(attacks, back(number, 4), number);
  const unsigned after = classes_of(attacks, number, number + CQ_ACCENT_REACH + 1);
  size_t higher = 0;
  while (higher < CONTEXT && higher < number &&
         cq_attack_at(attacks, number - higher - 1)->low > attack->low) {
    ++higher;
  }
  float* out = inputs;
  *out++ = 1.0F;
  *out++ = within(logf(mean.gap / 0.25F), 2.5F);
  *out++ = logf(mean.size);
  *out++ = class_count(after & ~before) / 2.0F;
  *out++ = class_count(before & ~after) / 2.0F;
  *out++ = class_count(after) / 4.0F - 1.0F;
  *out++ = logf(1.0F + (float)higher);
  *out++ = attack->classes & (unsigned)(attack->classes - 1) ? 1.0F : 0.0F;
  for (unsigned kind = KICK; kind <= OTHER_DRUM; kind *= 2) {
    *out++ = attack->drums & kind ? 1.0F : 0.0F;
  }
  const size_t first = back(number, CQ_ACCENT_REACH);
  const size_t each = (CQ_ACCENT_INPUTS - (size_t)(out - inputs)) / (2 * CQ_ACCENT_REACH + 1);
  out += each * (first + CQ_ACCENT_REACH - number);
  for (size_t n = first; n <= number + CQ_ACCENT_REACH && n < attacks->count; ++n) {
    out = describe(attacks, n, now, &mean, out);
  }
}

CQ_WIDE void cq_accent_judge(cq_attacks* attacks, const float* weights, size_t number, double now,
                             float levels[CQ_BEAT_LEVELS])
{
  float inputs[CQ_ACCENT_INPUTS];
  cq_accent_inputs(attacks, number, now, inputs);
  cq_hidden_layer hidden;
  cq_perceptron_run(cq_accent_network(weights), inputs, &hidden, levels);
  cq_log_softmax(levels, CQ_BEAT_LEVELS);
  cq_attack* attack = &attacks->ring[number % CQ_ATTACKS];
  attack->downbeat = expf(levels[CQ_LEVEL_DOWNBEAT]);
  attack->on_beat = 1.0F - expf(levels[CQ_LEVEL_DIVISION]) - expf(levels[CQ_LEVEL_LOWER]);
}
