// Fits the phrase finder's weights on the blocks of pieces that are not held out.
//
// The finder runs as it does live, on its own earlier decisions, so that it also learns to recover
// from its mistakes. Each decision is a step up the log likelihood of the true one.

#include "consequent/base.h"
#include "perception/phrases/segment_finder.h"
#include "tests/support/phrase_score.h"
#include "tools/support/table.h"
#include "tools/support/trainer.h"

#include <stdio.h>
#include <stdlib.h>

enum {
  MOST_PIECES = 6000,
  NOTES_HEARD = 6000000,
};

typedef struct {
  trainer trainer;
  const cq_truth* truth; // Of the piece being heard, by tag
} fit;

CQ_WIDE static void see(void* context, const cq_heard* heard, const float* cues)
{
  fit* fitted = context;
  const cq_perceptron network = cq_phrase_network(fitted->trainer.weights);
  cq_hidden_layer hidden;
  float log_odds = 0;
  cq_perceptron_run(network, cues, &hidden, &log_odds);
  const bool starts = fitted->truth[heard->tag].phrase_start == 1;
  const float slope = (float)starts - 1 / (1 + expf(-log_odds));
  trainer_backpropagate(network, cues, &hidden, &slope, fitted->trainer.gradient);
}

// The listener's segments already hold its phrases, so they are found again without them.
static void segment_again(heard_piece* piece)
{
  static cq_segment_finder finder;
  finder = (cq_segment_finder){0};
  cq_heard* found = piece->notes;
  for (uint32_t i = 0; i <= piece->count; ++i) {
    if (i < piece->count) {
      piece->notes[i].tag = i;
      piece->notes[i].segment_start = false;
      cq_segment_finder_hear(&finder, &piece->notes[i], NULL);
    } else {
      cq_segment_finder_flush(&finder);
    }
    while (cq_heard_queue_next(&finder.queue, found)) {
      ++found;
    }
  }
}

// Each German song as written and with three other touches. A few chorales, Chinese songs and jazz
// solos keep the weights from suiting those alone.
static size_t gather(heard_piece* pieces)
{
  static const struct {
    const char* name;
    size_t stride;
    size_t versions;
  } sets[] = {
      {"essen", 1, 4}, {"china", 3, 1}, {"chorales-satb", 2, 1}, {"styles/jazz-solos", 2, 1}};
  size_t count = 0;
  for (size_t set = 0; set < CQ_COUNT(sets); ++set) {
    cq_corpus corpus = cq_corpus_open(sets[set].name);
    for (size_t i = 0; i < corpus.count; i += sets[set].stride) {
      for (size_t version = 0; version < sets[set].versions; ++version) {
        if (!cq_corpus_is_test(&corpus, i) && count < MOST_PIECES) {
          const heard_touch touch =
              version ? (heard_touch)(1 + (i + version) % (TOUCHES - 1)) : TOUCH_AS_WRITTEN;
          pieces[count] = heard_piece_read(&corpus, i, true, touch);
          segment_again(&pieces[count++]);
        }
      }
    }
    cq_corpus_free(&corpus);
  }
  return count;
}

int main(void)
{
  static heard_piece pieces[MOST_PIECES];
  static cq_phrase_finder finder;
  fit fitted = {.trainer = trainer_new(CQ_PHRASE_WEIGHTS, TRAINER_ADAM, 0.05F)};
  const size_t count = gather(pieces);
  cq_random random = {1};
  trainer_randomise(fitted.trainer.weights, CQ_PHRASE_WEIGHTS, 0.1F, &random);
  const cq_fitting fitting = {fitted.trainer.weights, see, &fitted};
  for (size_t notes = 0; notes < NOTES_HEARD;) {
    const heard_piece* piece = &pieces[cq_random_below(&random, count)];
    cq_heard* found = heard_allocate(piece->count, sizeof(cq_heard));
    finder = (cq_phrase_finder){.fitting = &fitting};
    fitted.truth = piece->truth;
    phrases_find(&finder, piece->notes, piece->count, found);
    const float rate = 0.004F * (1.0F - (float)notes / NOTES_HEARD);
    trainer_step(&fitted.trainer, rate);
    notes += piece->count;
    free(found);
  }
  table_write("perception/phrases/phrase_weights", "fit_phrases", fitted.trainer.weights,
              CQ_PHRASE_WEIGHTS, 3);
  trainer_free(&fitted.trainer);
  for (size_t i = 0; i < count; ++i) {
    heard_piece_free(&pieces[i]);
  }
  return 0;
}
