#include "tests/bench/styles/classifier.h"

#include "consequent/base.h"
#include "midi/transcribe.h"
#include "support/perceptron.h"
#include "tests/support/factory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
  EXCERPT = 16 * CQ_QUARTER,
  LEAST_NOTES = 8,
  MOST_EXCERPTS_A_PIECE = 24,
  MOST_EXCERPTS = 2048, // Of a set
  MOST_NOTES = 512,
  STEPS = 120000,
};

enum {
  TOP_GAP,
  TOP_PLACE,
  TOP_MOVE,
  TOP_MOVES, // Two in a row
  TOP_GAPS,
  THICKNESS,
  BASS_MOVE,
  SPAN,
  LOWER_GAP,
};

static const float rate = 0.05F;
static const float shrink = 3e-4F;

static void count_in(features* made, int histogram, int bin)
{
  ++made->of[histogram * BINS + CQ_CLAMP(bin, 0, BINS - 1)];
}

// Three classes to each doubling.
static int gap_class(cq_ticks gap)
{
  return (int)lround(3 * log2((double)gap * 16 / CQ_QUARTER));
}

static int move_class(int move)
{
  return 2 + (move > 0) + (move > 2) - (move < 0) - (move < -2);
}

static void count_top(features* made, const cq_note* top, const cq_note* const before[2])
{
  count_in(made, TOP_PLACE, top->in_bar % CQ_QUARTER * 12 / CQ_QUARTER);
  if (before[0]) {
    count_in(made, TOP_GAP, gap_class(top->onset - before[0]->onset));
    count_in(made, TOP_MOVE, CQ_CLAMP(top->pitch - before[0]->pitch, -13, 13) + 13);
  }
  if (before[1]) {
    count_in(made, TOP_MOVES,
             5 * move_class(before[0]->pitch - before[1]->pitch) +
                 move_class(top->pitch - before[0]->pitch));
    count_in(made, TOP_GAPS,
             BINS / 2 + gap_class(top->onset - before[0]->onset) -
                 gap_class(before[0]->onset - before[1]->onset));
  }
}

features features_of(const cq_note* notes, size_t count, bool tunes_only)
{
  features made = {{0}};
  const cq_note* tops[2] = {NULL, NULL};
  const cq_note* bass = NULL;
  for (size_t first = 0, stop = 0; first < count; first = stop) {
    while (stop < count && notes[stop].onset == notes[first].onset) {
      ++stop;
    }
    const cq_note* low = &notes[first];
    const cq_note* top = &notes[stop - 1];
    const bool covered = tops[0] && top->pitch < tops[0]->pitch &&
                         tops[0]->onset + tops[0]->length > top->onset + CQ_QUARTER / 8;
    if (!covered) {
      count_top(&made, top, tops);
      tops[1] = tops[0];
      tops[0] = top;
    }
    if (!tunes_only) {
      count_in(&made, THICKNESS, 2 * (int)CQ_MIN(stop - first, 6) + covered);
      count_in(&made, SPAN, (tops[0]->pitch - low->pitch + 1) / 2);
      if (low != tops[0] && bass) {
        count_in(&made, BASS_MOVE, abs(low->pitch - bass->pitch));
        count_in(&made, LOWER_GAP, gap_class(low->onset - bass->onset));
      }
      bass = low != tops[0] ? low : bass;
    }
  }
  for (float* bins = made.of; bins < made.of + FEATURES - 1; bins += BINS) {
    float sum = 0;
    for (int i = 0; i < BINS; ++i) {
      sum += bins[i];
    }
    for (int i = 0; i < BINS && sum > 0; ++i) {
      bins[i] = sqrtf(bins[i] / sum);
    }
  }
  made.of[FEATURES - 1] = 1;
  return made;
}

double features_distance(const features* a, const features* b)
{
  double sum = 0;
  for (int i = 0; i < FEATURES; ++i) {
    sum += (a->of[i] - b->of[i]) * (a->of[i] - b->of[i]);
  }
  return sqrt(sum);
}

typedef struct {
  size_t count;
  features items[MOST_EXCERPTS];
} excerpts;

static void add_excerpts(const cq_midi_file* file, bool tunes_only, excerpts* set)
{
  cq_played* played = cq_transcribe(file);
  for (size_t i = 0, taken = 0; played && i < file->note_count && taken < MOST_EXCERPTS_A_PIECE;
       ++taken) {
    cq_note notes[MOST_NOTES];
    size_t count = 0;
    for (const cq_ticks end = cq_floor_to(played[i].note.onset, EXCERPT) + EXCERPT;
         i < file->note_count && played[i].note.onset < end && count < MOST_NOTES; ++i) {
      notes[count++] = played[i].note;
    }
    if (count >= LEAST_NOTES && set->count < MOST_EXCERPTS) {
      set->items[set->count++] = features_of(notes, count, tunes_only);
    }
  }
  free(played);
}

void classifier_weigh(const classifier* judge, const features* heard, float* scores)
{
  for (int set = 0; set < FACTORY_LEARNT_STYLES; ++set) {
    scores[set] = 0;
    for (int i = 0; i < FEATURES; ++i) {
      scores[set] += judge->weights[set][i] * heard->of[i];
    }
  }
}

int classifier_best(const float* scores)
{
  int best = 0;
  for (int set = 1; set < FACTORY_LEARNT_STYLES; ++set) {
    best = scores[set] > scores[best] ? set : best;
  }
  return best;
}

// Each set is drawn equally often, however large it is.
static void fit(classifier* judge, const excerpts* sets)
{
  cq_random random = {0};
  for (int step = 0; step < STEPS; ++step) {
    const int truth = step % FACTORY_LEARNT_STYLES;
    const features* heard = &sets[truth].items[cq_random_below(&random, sets[truth].count)];
    const float pace = rate * (1 - (float)step / STEPS);
    float chances[FACTORY_LEARNT_STYLES];
    classifier_weigh(judge, heard, chances);
    cq_softmax(chances, FACTORY_LEARNT_STYLES);
    for (int set = 0; set < FACTORY_LEARNT_STYLES; ++set) {
      const float error = (float)(set == truth) - chances[set];
      for (int i = 0; i < FEATURES; ++i) {
        judge->weights[set][i] += pace * (error * heard->of[i] - shrink * judge->weights[set][i]);
      }
    }
  }
}

void classifier_train(classifier* judge, bool tunes_only)
{
  static excerpts halves[2][FACTORY_LEARNT_STYLES];
  *judge = (classifier){.tunes_only = tunes_only};
  for (int set = 0; set < FACTORY_LEARNT_STYLES; ++set) {
    cq_corpus corpus = factory_corpus(set);
    halves[0][set].count = halves[1][set].count = 0;
    for (size_t i = 0; i < corpus.count; ++i) {
      cq_midi_file file = cq_corpus_read(&corpus, i);
      add_excerpts(&file, tunes_only, &halves[cq_corpus_is_test(&corpus, i)][set]);
      cq_midi_file_free(&file);
    }
    cq_corpus_free(&corpus);
  }
  fit(judge, halves[1]);
  for (int set = 0; set < FACTORY_LEARNT_STYLES; ++set) {
    const excerpts* unseen = &halves[0][set];
    for (size_t i = 0; i < unseen->count; ++i) {
      float scores[FACTORY_LEARNT_STYLES];
      classifier_weigh(judge, &unseen->items[i], scores);
      judge->accuracy +=
          (classifier_best(scores) == set) / (double)unseen->count / FACTORY_LEARNT_STYLES;
    }
  }
}
