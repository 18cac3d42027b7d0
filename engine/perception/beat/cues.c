#include "perception/beat/cues.h"

#include "consequent/base.h"

#include <math.h>
#include <stdlib.h>

// The scales and thresholds in this file only bring each cue to about the range from -1 to 1. What
// a cue is worth is learnt, so the network must be fitted again after any change here.

enum {
  USUAL_ATTACKS = 12, // What is usual is an average over about so many
  TOUCH_REACH = 16,   // Keys that are held are looked for among so many attacks
};

// The attack that is being described, and where its next cue goes.
typedef struct {
  cq_cue_history* history;
  const cq_attacks* attacks;
  const cq_attack* attack;
  size_t number;
  double next_seconds;
  float gap_seconds;
  unsigned landmarks; // A bit for each that this attack has turned out to be
  float* out;
} description;

static void put(description* self, float value)
{
  *self->out++ = CQ_CLAMP(value, -3.0F, 3.0F);
}

static void put_flag(description* self, bool flag)
{
  put(self, flag ? 1.0F : 0.0F);
}

// Shares 1 between the two of `count` cues that lie nearest to `position`.
static void put_among(description* self, int count, float position)
{
  position = CQ_CLAMP(position, 0.0F, (float)count - 1.0F);
  for (int i = 0; i < count; ++i) {
    put(self, CQ_MAX(1.0F - fabsf(position - (float)i), 0.0F));
  }
}

// 1 at zero, and falling to 0 at `width` to either side.
static float nearness(float value, float width)
{
  return CQ_MAX(1.0F - fabsf(value) / width, 0.0F);
}

static void mark(description* self, cq_landmark landmark, bool found)
{
  self->landmarks |= (unsigned)found << (unsigned)landmark;
  put_flag(self, found);
}

static float gap_back(const description* self, size_t steps)
{
  return self->history->gaps_seconds[(self->number - CQ_MIN(steps, self->number)) % CQ_ATTACKS];
}

static void follow_usual(description* self)
{
  cq_cue_history* history = self->history;
  const cq_attack* attack = self->attack;
  const float share = 1.0F / (float)CQ_MIN(self->number + 1, USUAL_ATTACKS);
  history->gaps_seconds[self->number % CQ_ATTACKS] = self->gap_seconds;
  history->usual.log_gap += share * (log2f(self->gap_seconds) - history->usual.log_gap);
  history->usual.low += share * ((float)attack->low - history->usual.low);
  history->usual.top += share * ((float)attack->top - history->usual.top);
  history->usual.velocity += share * ((float)attack->velocity - history->usual.velocity);
  history->usual.size += share * ((float)attack->size - history->usual.size);
}

static void describe_timing(description* self)
{
  const float log_gap = log2f(self->gap_seconds);
  const float log_ratio = log2f(self->gap_seconds / gap_back(self, 1));
  const float usual = self->history->usual.log_gap;
  put(self, log_gap / 2.0F + 1.0F);
  put_among(self, 13, 2.0F * log_gap + 9.0F);
  put(self, log_ratio);
  put_among(self, 9, 2.0F * log_ratio + 4.0F);
  put(self, nearness(log_ratio, 0.05F));
  put(self, nearness(log_ratio, 0.4F) * log_ratio * 10.0F);
  put(self, usual + 2.0F);
  put(self, log_gap - usual);
  put(self,
      log2f((self->gap_seconds + gap_back(self, 1)) / (gap_back(self, 2) + gap_back(self, 3))));
  put(self, 2.0F / (float)(self->number + 1));
  mark(self, CQ_LANDMARK_LONG_NOTE, log_gap - usual > 0.45F);
}

static void describe_register(description* self)
{
  const cq_cue_history* history = self->history;
  const cq_attack* attack = self->attack;
  const cq_attack* before = cq_attack_back(self->attacks, 1);
  const float low_step = (float)(attack->low - before->low);
  const float top_step = (float)(attack->top - before->top);
  size_t higher = 0;
  while (higher < CQ_MIN(self->number, USUAL_ATTACKS) &&
         cq_attack_back(self->attacks, higher + 1)->low > attack->low) {
    ++higher;
  }
  put(self, log2f((float)attack->size / history->usual.size));
  put(self, log2f(history->usual.size));
  put_flag(self, attack->size == 1);
  put(self, (float)(attack->low - 60) / 15.0F);
  put(self, (float)(attack->top - 68) / 15.0F);
  put(self, ((float)attack->low - history->usual.low) / 10.0F);
  put(self, ((float)attack->top - history->usual.top) / 10.0F);
  put(self, CQ_CLAMP(low_step / 4.0F, -1.0F, 1.0F));
  put(self, CQ_CLAMP(top_step / 4.0F, -1.0F, 1.0F));
  put(self, CQ_MIN(fabsf(top_step), fabsf(low_step)) / 4.0F - 0.5F);
  put_flag(self, attack->top == before->top);
  put(self, log2f(1.0F + (float)higher) / 2.0F);
  mark(self, CQ_LANDMARK_BASS,
       (higher >= 3 || higher == self->number || attack->low <= history->bass + 2) &&
           (float)attack->low < history->usual.low - (self->number ? 2.0F : -1.0F));
  for (unsigned kind = CQ_ATTACK_KICK; kind <= CQ_ATTACK_OTHER_DRUM; kind *= 2) {
    put_flag(self, attack->drums & kind);
  }
}

// Velocities, and which keys are still down when the next attack comes.
static void describe_touch(description* self)
{
  const cq_attack* attack = self->attack;
  put(self, ((float)attack->velocity - self->history->usual.velocity) / 15.0F);
  put(self, (float)(attack->velocity - cq_attack_back(self->attacks, 1)->velocity) / 20.0F);
  put(self, (float)(attack->velocity - attack->low_velocity) / 20.0F);
  put(self, cq_pitch_set_count(&attack->held) ? 1.0F : attack->length_seconds / self->gap_seconds);
  put(self, log2f(1.0F + (float)attack->releases));
  int held = 0;
  float oldest_seconds = 0.0F;
  bool held_below = false;
  for (size_t back = 0; back < TOUCH_REACH; ++back) {
    const cq_attack* other = cq_attack_back(self->attacks, back);
    const bool exists = back <= self->number;
    const bool low_held = exists && cq_pitch_set_has(&other->held, other->low);
    if (back < 4) {
      put_flag(self, low_held);
      put_flag(self, exists && cq_pitch_set_has(&other->held, other->top));
    }
    if (exists && back > 0 && cq_pitch_set_count(&other->held)) {
      held += cq_pitch_set_count(&other->held);
      oldest_seconds = (float)(self->next_seconds - other->seconds);
      held_below = held_below || (low_held && other->low < attack->low);
    }
  }
  put(self, log2f(1.0F + (float)held));
  put(self, log2f(1.0F + oldest_seconds));
  put_flag(self, held_below);
}

// A pianist lifts the pedal just before or after a new harmony, and presses it again soon after.
static void describe_pedal(description* self)
{
  const cq_attack* attack = self->attack;
  put_flag(self, self->attacks->pedal_down);
  put_flag(self, attack->pedal_lifted);
  put(self, attack->pedal_lifted ? 2.0F * attack->lift_seconds / self->gap_seconds - 1.0F : 0.0F);
  mark(self, CQ_LANDMARK_PEDAL, attack->pedal_pressed);
}

static void describe_bass(description* self)
{
  cq_cue_history* history = self->history;
  const bool found = self->landmarks & (1U << CQ_LANDMARK_BASS);
  const int interval = cq_pitch_class(self->attack->low - history->bass);
  put_flag(self, found && interval == 0);
  put_flag(self, found && interval == 5);
  put_flag(self, found && interval == 7);
  put_flag(self, found && (interval == 1 || interval == 2));
  history->bass = found ? self->attack->low : history->bass;
}

// How new the attack's pitch classes are, against the last moment, the last bar or so, and the key.
static void describe_novelty(description* self)
{
  static const float spans_seconds[CQ_HARMONY_SPANS] = {0.4F, 1.5F, 15.0F};
  const cq_attack* attack = self->attack;
  for (size_t span = 0; span < CQ_HARMONY_SPANS; ++span) {
    float* weights = self->history->classes[span];
    const float kept = expf(-gap_back(self, 1) / spans_seconds[span]);
    float most = 1e-6F;
    for (int i = 0; i < 12; ++i) {
      most = CQ_MAX(most, weights[i]);
    }
    float novelty = 0.0F;
    float clash = 0.0F;
    for (int i = 0; i < 12; ++i) {
      if (cq_has_class(attack->classes, i)) {
        novelty += nearness(weights[i] / most, 0.5F);
        clash += (weights[(i + 1) % 12] + weights[(i + 11) % 12]) / most;
      }
    }
    put(self, novelty / 1.5F);
    put(self, clash / 1.5F);
    put(self, 2.0F * weights[attack->low % 12] / most - 1.0F);
    if (span + 1 == CQ_HARMONY_SPANS) {
      // A tonic has a much used fifth and major seventh or minor third.
      put(self, 2.0F * weights[(attack->low + 7) % 12] / most - 1.0F);
      put(self, 2.0F * weights[(attack->low + 4) % 12] / most - 1.0F);
      put(self, 2.0F * weights[(attack->low + 5) % 12] / most - 1.0F);
      put(self, 2.0F * weights[attack->top % 12] / most - 1.0F);
    }
    for (int i = 0; i < 12; ++i) {
      // What has all but faded is dropped before it becomes subnormal.
      weights[i] = (weights[i] > 1e-4F ? kept * weights[i] : 0.0F) +
                   (cq_has_class(attack->classes, i) ? 1.0F : 0.0F);
    }
  }
}

// The listener's chords are found from the beats, and seconds later. So the chord here is the one
// that the last three or four pitch classes spell over the bass.
static void describe_chord(description* self)
{
  cq_cue_history* history = self->history;
  const cq_attack* attack = self->attack;
  const cq_chord former = history->chord;
  unsigned classes = attack->classes;
  for (size_t back = 1; back <= 4 && __builtin_popcount(classes) < 3; ++back) {
    classes |= cq_attack_back(self->attacks, back)->classes;
  }
  const unsigned foreign = attack->classes & ~cq_chord_classes(former);
  if (foreign) {
    history->chord = cq_chord_of_keys(classes | 1U << (history->bass % 12U), history->bass);
  }
  const int root_step = cq_pitch_class(history->chord.root - former.root);
  put(self, (float)__builtin_popcount(foreign) / 1.5F);
  put_flag(self, root_step == 5);
  put_flag(self, history->chord.root == attack->low % 12);
  put_flag(self, history->chord.quality == CQ_CHORD_MAJ || history->chord.quality == CQ_CHORD_MIN);
  put_flag(self, attack->classes & cq_classes_moved(attack->classes, 6));
  mark(self, CQ_LANDMARK_CHORD,
       root_step != 0 &&
           (__builtin_popcount(foreign) > 1 || self->landmarks & (1U << CQ_LANDMARK_BASS)));
}

// The time from the last landmark of each kind to the next attack, against that between the last
// two. The network could hardly add up so many gaps by itself.
static void describe_landmarks(description* self)
{
  cq_cue_history* history = self->history;
  history->landmarks_at[self->number % CQ_ATTACKS] = (uint8_t)self->landmarks;
  for (unsigned kind = 0; kind < CQ_LANDMARKS; ++kind) {
    double* seconds = &history->landmarks[kind].seconds;
    float* interval = &history->landmarks[kind].interval_seconds;
    if (self->number == 0 || self->landmarks & (1U << kind)) {
      *interval = self->number ? (float)(self->attack->seconds - *seconds) : 2.0F;
      *seconds = self->attack->seconds;
    }
    const float since = log2f((float)(self->next_seconds - *seconds));
    const float log_ratio = since - log2f(*interval);
    put(self, since / 1.5F);
    put(self, nearness(log_ratio + 1.0F, 0.2F));
    put(self, nearness(log_ratio, 0.2F));
    put(self, nearness(log_ratio - 1.0F, 0.2F));
  }
}

static float step_likeness(int a, int b)
{
  return (a > 0) != (b > 0) || (a < 0) != (b < 0) ? 0.0F : abs(a - b) <= 1 ? 1.0F : 0.5F;
}

// From 0 to 1: how much the attack resembles the one `lag` before it, in rhythm, contour and chord.
static float likeness(const description* self, size_t lag)
{
  const cq_attack* own = self->attack;
  const cq_attack* own_before = cq_attack_back(self->attacks, 1);
  const cq_attack* other = cq_attack_back(self->attacks, lag);
  const cq_attack* other_before = cq_attack_back(self->attacks, lag + 1);
  const float gap = gap_back(self, lag);
  return 0.3F * nearness((self->gap_seconds - gap) / (self->gap_seconds + gap), 0.25F) +
         0.2F * step_likeness(own->top - own_before->top, other->top - other_before->top) +
         0.3F * step_likeness(own->low - own_before->low, other->low - other_before->low) +
         (own->size == other->size ? 0.1F : 0.0F) + (own->low == other->low ? 0.1F : 0.0F);
}

// How many attacks long the figure is that repeats, how long it lasts, and what came next before.
static void describe_repetition(description* self)
{
  static const size_t figures[] = {2, 3, 4, 6, 8, 12, 16};
  float* repetition = self->history->repetition;
  float matches[CQ_REPETITION_LAGS] = {0};
  size_t best = 3;
  for (size_t lag = 1; lag <= CQ_REPETITION_LAGS && lag <= self->number; ++lag) {
    matches[lag - 1] = likeness(self, lag) - 0.45F;
    repetition[lag - 1] += 0.12F * (matches[lag - 1] - repetition[lag - 1]);
    best = lag > best && repetition[lag - 1] > repetition[best - 1] + 0.02F ? lag : best;
  }
  for (size_t i = 0; i < CQ_COUNT(figures); ++i) {
    put(self, 2.0F * matches[figures[i] - 1]);
    put(self, 4.0F * repetition[figures[i] - 1]);
  }
  const cq_attack* followed = cq_attack_back(self->attacks, best - 1);
  const size_t its_number = self->number - CQ_MIN(best - 1, self->number);
  put(self, 4.0F * repetition[best - 1]);
  put_among(self, 9, 2.0F * log2f((float)(self->next_seconds - followed->seconds)) + 3.0F);
  for (unsigned kind = 0; kind < CQ_LANDMARKS; ++kind) {
    put_flag(self, self->history->landmarks_at[its_number % CQ_ATTACKS] & (1U << kind));
  }
}

void cq_beat_cues(cq_cue_history* history, const cq_attacks* attacks, double seconds,
                  float cues[CQ_BEAT_CUES])
{
  const cq_attack* attack = cq_attack_back(attacks, 0);
  description self = {.history = history,
                      .attacks = attacks,
                      .attack = attack,
                      .number = attacks->count - 1,
                      .next_seconds = seconds,
                      .gap_seconds = (float)(seconds - attack->seconds)};
  cues[0] = 1.0F; // The bias
  self.out = cues + 1;
  follow_usual(&self);
  describe_timing(&self);
  describe_register(&self);
  describe_touch(&self);
  describe_pedal(&self);
  describe_bass(&self);
  describe_novelty(&self);
  describe_chord(&self);
  describe_landmarks(&self);
  describe_repetition(&self);
}
