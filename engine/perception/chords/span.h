// A span is some steps of one bar, heard as one chord. A small network scores each chord for it.
//
// The network sees the span's pitch classes counted from a root, and gives a score for each quality
// on that root. It runs for all twelve roots with the same weights, so it hears every key alike.

#ifndef CQ_PERCEPTION_CHORDS_SPAN_H
#define CQ_PERCEPTION_CHORDS_SPAN_H

#include "perception/chords/steps.h"
#include "support/perceptron.h"

// Each is an amount for every pitch class. The first ones pool the steps' sounds of the same name.
typedef enum {
  CQ_SPAN_PUSHED_IN = CQ_SOUNDS, // In the step before. CQ_SOUND_PUSHED is of the last step alone
  CQ_SPAN_OPENING,               // Under the top line in the first step
  CQ_SPAN_LATER_HALF,
  CQ_SPAN_BASS,
  CQ_SPAN_LOWEST,
  CQ_SPAN_LATER_BASS, // Lowest in a later step, and about as low as the bass or lower
  CQ_SPAN_SOUNDS
} cq_span_sound;

// What does not depend on the root.
typedef enum {
  CQ_SPAN_ONE,
  CQ_SPAN_STEPS, // One for each length, from 1
  CQ_SPAN_STARTS_BAR = CQ_SPAN_STEPS + CQ_LONGEST_SPAN,
  CQ_SPAN_STARTS_HALF_BAR,
  CQ_SPAN_SLOWNESS,
  CQ_SPAN_POLYPHONY,
  CQ_SPAN_STEPWISE,
  CQ_SPAN_BASS_DEPTH,
  CQ_SPAN_BASS_STRUCK,
  CQ_SPAN_TRAITS
} cq_span_trait;

enum {
  CQ_SPAN_INPUTS = CQ_SPAN_TRAITS + 12 * CQ_SPAN_SOUNDS,
  CQ_SPAN_UNITS = 48,
  CQ_SPAN_QUALITIES = CQ_QUALITIES - 1,
  CQ_SPAN_WEIGHTS = CQ_PERCEPTRON_WEIGHTS(CQ_SPAN_INPUTS, CQ_SPAN_UNITS, CQ_SPAN_QUALITIES),
  // A label is a chord as a number: its root times CQ_SPAN_QUALITIES, plus its quality less 1.
  CQ_CHORD_LABELS = 12 * CQ_SPAN_QUALITIES,
};

typedef struct {
  float traits[CQ_SPAN_TRAITS];
  float sounds[CQ_SPAN_SOUNDS][12];
  uint8_t bass; // A pitch, or CQ_PITCHES
  uint8_t lowest;
} cq_span;

// Pools `count` steps, which follow `before` unless that is NULL.
void cq_span_pool(cq_span* span, const cq_step* before, const cq_step* const* steps, int count);

static inline cq_perceptron cq_span_network(const float* weights)
{
  return (cq_perceptron){weights, CQ_SPAN_INPUTS, CQ_SPAN_UNITS, CQ_SPAN_QUALITIES};
}

// The network's input that a sound has for a pitch class so far above the root.
static inline int cq_span_input(int sound, int above_root)
{
  return CQ_SPAN_TRAITS + 12 * sound + above_root;
}

// Scores every label. Only fitting has a use for the hidden layer of each root.
void cq_span_score(const cq_span* span, const float* weights, cq_hidden_layer hidden[12],
                   float scores[CQ_CHORD_LABELS]);

// Adds the bass and the tones that the span shows to a chord that has its root and quality.
cq_chord cq_chord_as_played(cq_chord chord, const cq_span* span);

#endif
