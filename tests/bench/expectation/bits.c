// Bits a note on pieces kept out of training, measured as `consequent predict` does.

#include "analysis/prediction.h"
#include "consequent/base.h"
#include "memory/cueing/cueing.h"
#include "memory/expectation/scene.h"
#include "tests/bench/expectation/bench.h"
#include "tests/support/corpus.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

// None of these helped to fit the starting weights.
static const char* const sets[] = {"essen", "china", "chorales"};

enum {
  FEW = 5,
  ALL = 1000000
};

// Learns `most` training pieces, spread evenly. `weights` stand in for the starting ones.
static cq_model* train(const cq_corpus* corpus, size_t most, const cq_all_weights* weights,
                       part off)
{
  cq_model* model = cq_model_new();
  need(model);
  cq_all_weights* own = cq_expectation_weights(model->expectation);
  need(own);
  *own = *weights;
  const size_t stride = most ? CQ_MAX(corpus->count / 2 / most, 1U) : 1;
  for (size_t piece = 0, offered = 0; piece < corpus->count && offered < most * stride; piece++) {
    if (!cq_corpus_is_test(corpus, piece) && offered++ % stride == 0) {
      cq_midi_file file = cq_corpus_read(corpus, piece);
      cq_heard* heard = hear_file(&file);
      for (size_t n = 0; n <= file.note_count; n++) {
        need(n < file.note_count ? !cq_cueing_learn(model->cueing, &heard[n]) &&
                                       !cq_model_learn(model, &heard[n], 1)
                                 : !cq_model_end_piece(model));
        mute(own, off);
      }
      free(heard);
      cq_midi_file_free(&file);
    }
  }
  if (off == PART_ADAPTATION) {
    *own = *weights;
  }
  if (off == PART_CUEING) {
    cq_cueing_clear(model->cueing);
  }
  return model;
}

typedef struct {
  double bits;
  double notes;
} score;

static void score_pitches(const cq_model* model, const cq_midi_file* file, score* total)
{
  cq_predictor* predictor = cq_predictor_new((cq_layers){.memory = model});
  need(predictor);
  for (size_t n = 0; n < file->note_count; n++) {
    float probabilities[CQ_PITCHES];
    need(!cq_predict_note(predictor, file, n, probabilities));
    total->bits -= log2((double)probabilities[file->notes[n].pitch]);
    total->notes++;
  }
  cq_predictor_free(predictor);
}

// Within each voice that the listener hears.
static void score_gaps(const cq_model* model, const cq_midi_file* file, score* total)
{
  static cq_history lines[CQ_MOST_VOICES];
  const cq_expecting layers = {.memory = model->expectation};
  cq_heard* heard = hear_file(file);
  cq_scene scene;
  cq_scene_start(&scene);
  for (const cq_heard* one = heard; one < heard + file->note_count; one++) {
    cq_history* line = &lines[one->voice];
    const cq_situation place = cq_scene_place(&scene, &one->note);
    if (one->voice_start) {
      cq_history_start(line, false);
    } else if (!one->under_chord) {
      float probabilities[CQ_GAPS];
      cq_expect_gap(&layers, line, probabilities);
      total->bits -= log2((double)probabilities[cq_history_gap(line, &place)]);
      total->notes++;
    }
    if (!one->under_chord) {
      cq_history_push(line, &place, one->note.pitch);
    }
    cq_scene_hear(&scene, one);
  }
  free(heard);
}

typedef void scorer(const cq_model* model, const cq_midi_file* file, score* total);

static void print_bits(const char* set, size_t most, const cq_all_weights* weights, part off,
                       scorer* add)
{
  cq_corpus corpus = cq_corpus_open(set);
  cq_model* model = train(&corpus, most, weights, off);
  score total = {0};
  for (size_t piece = 0; piece < corpus.count; piece++) {
    if (cq_corpus_is_test(&corpus, piece)) {
      cq_midi_file file = cq_corpus_read(&corpus, piece);
      add(model, &file, &total);
      cq_midi_file_free(&file);
    }
  }
  printf(" %.3f |", total.bits / total.notes);
  cq_model_free(model);
  cq_corpus_free(&corpus);
}

void measure_bits(void)
{
  static const size_t memories[] = {0, FEW, 50, ALL};
  puts("| Set | Of | Empty | 5 pieces | 50 pieces | Half the set |\n|---|---|---|---|---|---|");
  for (size_t row = 0; row < 2 * CQ_COUNT(sets); row++) {
    const char* set = sets[row % CQ_COUNT(sets)];
    const bool gaps = row >= CQ_COUNT(sets);
    printf("| %s | %s |", set, gaps ? "onset" : "pitch");
    for (size_t n = 0; n < CQ_COUNT(memories); n++) {
      print_bits(set, memories[n], &cq_starting_weights, PART_NONE,
                 gaps ? score_gaps : score_pitches);
    }
    putchar('\n');
  }
}

void measure_parts(void)
{
  static const char* const names[PARTS] = {"Nothing", "Principles", "Repetition",  "Viewpoints",
                                           "Clues",   "Adaptation", "Cueing Model"};
  static cq_all_weights weights;
  puts("| Switched off | essen | china | chorales | essen, 5 tunes |\n|---|---|---|---|---|");
  for (part off = PART_NONE; off < PARTS; off++) {
    weights = cq_starting_weights;
    if (off >= PART_PRINCIPLES && off <= PART_SITUATION) {
      fit(&weights, off);
    }
    printf("| %s |", names[off]);
    for (size_t n = 0; n < CQ_COUNT(sets); n++) {
      print_bits(sets[n], ALL, &weights, off, score_pitches);
    }
    print_bits(sets[0], FEW, &weights, off, score_pitches);
    putchar('\n');
  }
}
