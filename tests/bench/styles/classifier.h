// Tells the sets apart by a few bars of music. It shares nothing with the engine but the notes: it
// is a logistic regression on histograms of rhythm, melody and texture, and knows no key, register,
// channel, metre or tempo.

#ifndef CQ_TESTS_BENCH_STYLES_CLASSIFIER_H
#define CQ_TESTS_BENCH_STYLES_CLASSIFIER_H

#include "consequent/music.h"
#include "memory/styles/style.h"
#include "tests/support/factory.h"

enum {
  BINS = 32,
  HISTOGRAMS = 9,
  FEATURES = HISTOGRAMS * BINS + 1,
};

typedef struct {
  float of[FEATURES];
} features;

typedef struct {
  bool tunes_only; // It hears just the highest line
  float weights[FACTORY_LEARNT_STYLES][FEATURES];
  double accuracy; // The sets' mean, on excerpts of the pieces that it did not learn from
} classifier;

// Of notes by onset, then pitch.
features features_of(const cq_note* notes, size_t count, bool tunes_only);
double features_distance(const features* a, const features* b);

// Learns from the pieces that are held out from the styles.
void classifier_train(classifier* judge, bool tunes_only);

// The log odds of each set.
void classifier_weigh(const classifier* judge, const features* heard, float* scores);

int classifier_best(const float* scores);

#endif
