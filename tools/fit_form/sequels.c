// Fits the network that ranks the places that a piece might go on from.

#include "tools/fit_form/fit.h"

#include "perception/form/sequel.h"
#include "tests/support/heard_piece.h"
#include "tests/support/require.h"
#include "tools/support/table.h"
#include "tools/support/trainer.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
  float cues[CQ_SEQUEL_CUES];
  float chords; // The share of the next bars' chords that it gets right
  float worth;  // That, and how like their notes are
} option;

typedef struct {
  option* options;
  int count;
} choice;

typedef struct {
  choice* items;
  size_t count;
  size_t capacity;
} choices;

static option try_candidate(const cq_chart* chart, const cq_outline* whole, int32_t end,
                            const cq_sequel_candidate* candidate)
{
  option tried = {.chords =
                      share_foreseen(chart, end, (cq_sequel){candidate->lag, candidate->shift, 0})};
  memcpy(tried.cues, candidate->cues, sizeof tried.cues);
  tried.worth = tried.chords;
  for (int i = 0; i < FORESEEN_BARS; ++i) {
    const cq_bar_outline* source = &whole->bars[end - candidate->lag + i % candidate->lag];
    tried.worth +=
        0.5F * cq_notes_likeness(&whole->bars[end + i], source, candidate->shift) / FORESEEN_BARS;
  }
  return tried;
}

static void add_chart(choices* all, const cq_chart* chart, size_t stride, cq_random* random)
{
  static cq_outline whole;
  static cq_outline past;
  static cq_sequel_candidate candidates[CQ_MOST_SEQUELS];
  cq_outline_make(&whole, chart, chart->count);
  for (int32_t end = 3; end + FORESEEN_BARS <= chart->count;
       end += 1 + (int32_t)cq_random_below(random, stride)) {
    cq_outline_make(&past, chart, end);
    const int count = cq_sequel_candidates(&past, candidates);
    all->items = cq_grow(all->items, &all->capacity, all->count + 1, sizeof *all->items);
    require_memory(all->items);
    option* options = heard_allocate((size_t)count, sizeof *options);
    for (int i = 0; i < count; ++i) {
      options[i] = try_candidate(chart, &whole, end, &candidates[i]);
    }
    all->items[all->count++] = (choice){options, count};
  }
}

static choices gather_choices(const sheet_book* pop, cq_random* random)
{
  static cq_chart chart;
  choices all = {0};
  cq_corpus songs = cq_corpus_open("songs");
  for (size_t i = 0; i < songs.count; ++i) {
    if (!cq_corpus_is_test(&songs, i)) {
      heard_piece song = heard_piece_read(&songs, i, false, TOUCH_AS_WRITTEN);
      chart_of_notes(song.notes, song.count, &chart);
      add_chart(&all, &chart, 1, random);
      heard_piece_free(&song);
    }
  }
  cq_corpus_free(&songs);
  for (size_t i = 0; i < pop->count; ++i) {
    if (!sheet_book_is_test(pop, i) && chart_of_sheet(&pop->sheets[i], &chart)) {
      add_chart(&all, &chart, 4, random);
    }
  }
  return all;
}

// The ranks learn to draw the options by their worth, and the likeness learns from the best ranked.
CQ_WIDE static void add_gradient(const choice* given, trainer* fit)
{
  static const float sharpness = 8.0F;
  static cq_hidden_layer hidden[CQ_MOST_SEQUELS];
  const cq_perceptron net = cq_sequel_network(fit->weights);
  float outputs[CQ_MOST_SEQUELS][CQ_SEQUEL_OUTPUTS];
  float chances[CQ_MOST_SEQUELS];
  float wanted[CQ_MOST_SEQUELS];
  for (int i = 0; i < given->count; ++i) {
    cq_perceptron_run(net, given->options[i].cues, &hidden[i], outputs[i]);
    chances[i] = outputs[i][CQ_SEQUEL_RANK];
    wanted[i] = sharpness * given->options[i].worth;
  }
  cq_softmax(chances, (size_t)given->count);
  cq_softmax(wanted, (size_t)given->count);
  for (int i = 0; i < given->count; ++i) {
    const float slopes[CQ_SEQUEL_OUTPUTS] = {
        [CQ_SEQUEL_RANK] = wanted[i] - chances[i],
        [CQ_SEQUEL_LIKENESS] =
            2 * chances[i] * (given->options[i].chords - outputs[i][CQ_SEQUEL_LIKENESS])};
    trainer_backpropagate(net, given->options[i].cues, &hidden[i], slopes, fit->gradient);
  }
}

void fit_sequels(const sheet_book* pop)
{
  enum {
    STEPS = 300000,
    BATCH = 8
  };
  cq_random random = {1};
  const choices all = gather_choices(pop, &random);
  require(all.count > 0, "songs", "has no pieces to fit on");
  trainer fit = trainer_new(CQ_SEQUEL_WEIGHTS, TRAINER_ADAM, 0.02F);
  trainer_randomise(fit.weights, fit.count, 0.2F, &random);
  for (int step = 1; step <= STEPS; ++step) {
    add_gradient(&all.items[cq_random_below(&random, all.count)], &fit);
    if (step % BATCH == 0) {
      trainer_step(&fit, 0.004F * (1.02F - (float)step / STEPS));
    }
  }
  table_write("perception/form/sequel_weights", "fit_form", fit.average, fit.count, 3);
  trainer_free(&fit);
  for (size_t i = 0; i < all.count; ++i) {
    free(all.items[i].options);
  }
  free(all.items);
}
