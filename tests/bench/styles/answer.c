// Whether the styles' answers to one and the same phrase are recognised as their own.

#include "tests/bench/styles/bench.h"

#include "tests/bench/styles/classifier.h"
#include "tests/support/composing.h"
#include "tests/support/hearing.h"

#include <stdio.h>

enum {
  SEEDS = 20
};

typedef enum {
  BY_CLASSIFIER,
  BY_LIKELIHOOD,
  METHODS
} method;

typedef struct {
  cq_model* const* styles;
  cq_predictor* predictors[FACTORY_LEARNT_STYLES];
  classifier judge;
} jury;

static features features_heard(const jury* all, const cq_heard* heard, size_t count)
{
  cq_note notes[CQ_MOST_PHRASE_NOTES];
  for (size_t i = 0; i < count; ++i) {
    notes[i] = heard[i].note;
  }
  return features_of(notes, count, all->judge.tunes_only);
}

static void weigh_likelihoods(const jury* all, const cq_phrase* phrase, float* scores)
{
  for (int style = 0; style < FACTORY_LEARNT_STYLES; ++style) {
    cq_predictor_restart(all->predictors[style]);
    scores[style] = 0;
    for (size_t i = 0; i < phrase->count; ++i) {
      scores[style] -= (float)styles_bits(all->predictors[style], &phrase->notes[i].note, NULL);
    }
  }
}

// Prints the share of single answers that each method gives to the right style; how many styles it
// knows by all their answers together; and how far the answers lie from the question.
static void try_blend(const jury* all, lesson* l, const char* name, float blend)
{
  const features question = features_heard(all, l->context, l->count);
  int right[METHODS][FACTORY_LEARNT_STYLES] = {{0}};
  int known[METHODS] = {0};
  double distance = 0;
  l->request.layers.blend = blend;
  for (int style = 0; style < FACTORY_LEARNT_STYLES; ++style) {
    float sums[METHODS][FACTORY_LEARNT_STYLES] = {{0}};
    l->request.layers.style = all->styles[style];
    for (uint64_t seed = 0; seed < SEEDS; ++seed) {
      l->request.lasting_seed = seed;
      const cq_phrase* phrase = lesson_compose(l, seed);
      const features answer = features_heard(all, phrase->notes, phrase->count);
      float scores[METHODS][FACTORY_LEARNT_STYLES];
      classifier_weigh(&all->judge, &answer, scores[BY_CLASSIFIER]);
      weigh_likelihoods(all, phrase, scores[BY_LIKELIHOOD]);
      distance += features_distance(&question, &answer);
      for (method by = 0; by < METHODS; ++by) {
        right[by][style] += classifier_best(scores[by]) == style;
        for (int other = 0; other < FACTORY_LEARNT_STYLES; ++other) {
          sums[by][other] += scores[by][other];
        }
      }
    }
    for (method by = 0; by < METHODS; ++by) {
      known[by] += classifier_best(sums[by]) == style;
    }
  }
  for (method by = 0; by < METHODS; ++by) {
    int total = 0;
    printf("%s\t%s\t%.2f\t%s", all->judge.tunes_only ? "melody" : "as played", name, (double)blend,
           by == BY_CLASSIFIER ? "classifier" : "likelihood");
    for (int style = 0; style < FACTORY_LEARNT_STYLES; ++style) {
      printf("\t%d", right[by][style]);
      total += right[by][style];
    }
    printf("\t%.2f\t%d\t%.2f\n", (double)total / SEEDS / FACTORY_LEARNT_STYLES, known[by],
           distance / SEEDS / FACTORY_LEARNT_STYLES);
  }
}

static void try_question(const jury* all, const char* name, const char* text, cq_metre metre)
{
  lesson* l = lesson_new(text, metre);
  cq_model* memory = cq_model_new();
  learn_piece(memory, l->context, l->count);
  l->request.layers.memory = memory;
  l->request.texture = all->judge.tunes_only ? CQ_TEXTURE_MELODY : CQ_TEXTURE_AS_PLAYED;
  for (int quarters = all->judge.tunes_only ? 4 : 0; quarters <= 4; ++quarters) {
    try_blend(all, l, name, (float)quarters / 4);
  }
  cq_model_free(memory);
  lesson_free(l);
}

void styles_answer(style_set styles)
{
  static jury all;
  all.styles = styles;
  fputs("texture\tquestion\tblend\tmethod", stdout);
  for (int style = 0; style < FACTORY_LEARNT_STYLES; ++style) {
    all.predictors[style] = cq_predictor_new((cq_layers){.style = styles[style]});
    printf("\t%.4s", cq_style_names[style]);
  }
  puts("\tright\tstyles known\tfrom the question");
  for (int tunes_only = 0; tunes_only < 2; ++tunes_only) {
    classifier_train(&all.judge, tunes_only);
    try_question(&all, "major", QUESTION, (cq_metre){4, 4});
    try_question(&all, "minor", "A4 C5 E5 | F5*1.5 E5/2 D5 | C5/2 D5/2 E5 A4 | B4/2 A4/2 G#4*2",
                 (cq_metre){3, 4});
    printf("On real excerpts the classifier is right in %.2f\n", all.judge.accuracy);
  }
  for (int style = 0; style < FACTORY_LEARNT_STYLES; ++style) {
    cq_predictor_free(all.predictors[style]);
  }
}
