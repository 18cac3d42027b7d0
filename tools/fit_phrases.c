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
  MOST_PIECES = 4000,
  NOTES_HEARD = 1500000,
};

typedef struct {
  trainer trainer;
  const cq_truth* truth; // Of the piece being heard, by tag
} fit;

static void add_cues(float* gradient, const cq_cues* cues, double amount)
{
  for (uint32_t i = 0; i < cues->count; ++i) {
    gradient[cues->of[i]] += (float)amount;
  }
}

// The cues expected given the true decision, less those expected without it.
static void see(void* context, const cq_heard* heard, const cq_phrase_history* history,
                const cq_phrase_window* window)
{
  fit* fitted = context;
  if (window->notes[0]->afresh) {
    return;
  }
  cq_phrase_lattice lattice;
  const double chance = cq_phrase_search(history, window, fitted->trainer.weights, &lattice);
  const bool starts = fitted->truth[heard->tag].phrase_start == 1;
  const double true_chance = CQ_MAX(starts ? chance : 1.0 - chance, 1e-9);
  double reaching[CQ_PHRASE_NODES + 1] = {1.0 / lattice.onward[0]};
  for (int from = 0; from < lattice.count; ++from) {
    for (int to = from + 1; to <= lattice.count; ++to) {
      const double surprise = from ? 1.0 : ((to == 1) == starts) / true_chance - 1.0;
      const double odds = reaching[from] * lattice.odds[from][to] * surprise;
      reaching[to] += odds;
      add_cues(fitted->trainer.gradient, &lattice.phrases[from][to], odds * lattice.onward[to]);
      add_cues(fitted->trainer.gradient, &lattice.starts[to], odds * lattice.onward[to]);
    }
  }
}

// The listener's segments already hold its phrases, so they are found again without them.
static void segment_again(heard_piece* piece)
{
  static cq_segment_finder finder;
  cq_segment_finder_init(&finder);
  cq_heard* found = piece->notes;
  for (uint32_t i = 0; i <= piece->count; ++i) {
    if (i < piece->count) {
      piece->notes[i].tag = i;
      piece->notes[i].segment_start = false;
      cq_segment_finder_hear(&finder, &piece->notes[i], NULL);
    } else {
      cq_segment_finder_flush(&finder);
    }
    while (cq_segment_finder_next(&finder, found)) {
      ++found;
    }
  }
}

// Each German song as written and with one other touch. A few chorales, Chinese songs and jazz
// solos keep the weights from suiting those alone.
static size_t gather(heard_piece* pieces)
{
  static const struct {
    const char* name;
    size_t stride;
    size_t versions;
  } sets[] = {
      {"essen", 1, 2}, {"china", 4, 1}, {"chorales-satb", 6, 1}, {"styles/jazz-solos", 3, 1}};
  size_t count = 0;
  for (size_t set = 0; set < CQ_COUNT(sets); ++set) {
    cq_corpus corpus = cq_corpus_open(sets[set].name);
    for (size_t i = 0; i < corpus.count; i += sets[set].stride) {
      for (size_t version = 0; version < sets[set].versions; ++version) {
        if (!cq_corpus_is_test(&corpus, i) && count < MOST_PIECES) {
          const heard_touch touch =
              version ? (heard_touch)(1 + i % (TOUCHES - 1)) : TOUCH_AS_WRITTEN;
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
  fit fitted = {.trainer = trainer_new(CQ_PHRASE_CUES, TRAINER_ADAGRAD, 0.003F)};
  const size_t count = gather(pieces);
  cq_random random = {1};
  for (size_t notes = 0; notes < NOTES_HEARD;) {
    const heard_piece* piece = &pieces[cq_random_below(&random, count)];
    cq_heard* found = heard_allocate(piece->count, sizeof(cq_heard));
    cq_phrase_finder_init(&finder);
    finder.weights = fitted.trainer.weights;
    finder.watcher = (cq_phrase_watcher){see, &fitted};
    fitted.truth = piece->truth;
    phrases_find(&finder, piece->notes, piece->count, found);
    const float rate = 0.3F * (1.0F - (float)notes / NOTES_HEARD);
    trainer_step(&fitted.trainer, rate);
    notes += piece->count;
    free(found);
  }
  table_write("perception/phrases/phrase_weights", "fit_phrases", fitted.trainer.weights,
              CQ_PHRASE_CUES, 2);
  trainer_free(&fitted.trainer);
  for (size_t i = 0; i < count; ++i) {
    heard_piece_free(&pieces[i]);
  }
  return 0;
}
