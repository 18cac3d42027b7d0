// Bits a note on pieces kept out of training, measured as `consequent predict` does.

#include "analysis/prediction.h"
#include "consequent/base.h"
#include "tests/support/corpus.h"
#include "tests/support/expectation_fit.h"
#include "tests/support/hearing.h"
#include "tests/support/require.h"
#include "tests/support/tasks.h"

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
static cq_model* train(const cq_corpus* corpus, size_t most, const cq_forecast_weights* weights,
                       expectation_part off)
{
  cq_model* model = cq_model_new();
  require_memory(model);
  cq_forecast_weights* own = cq_expectation_weights(model->expectation);
  require_memory(own);
  *own = *weights;
  const size_t stride = most ? CQ_MAX(corpus->count / 2 / most, 1U) : 1;
  for (size_t piece = 0, offered = 0; piece < corpus->count && offered < most * stride; piece++) {
    if (!cq_corpus_is_test(corpus, piece) && offered++ % stride == 0) {
      cq_midi_file file = cq_corpus_read(corpus, piece);
      cq_heard* heard = hear_midi(&file);
      for (size_t n = 0; n < file.note_count; n++) {
        require_memory(!cq_expectation_learn(model->expectation, &heard[n]));
        expectation_mute(own, off);
      }
      cq_expectation_end_piece(model->expectation);
      free(heard);
      cq_midi_file_free(&file);
    }
  }
  if (off == PART_ADAPTATION) {
    *own = *weights;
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
  require_memory(predictor);
  for (size_t n = 0; n < file->note_count; n++) {
    float probabilities[CQ_PITCHES];
    require_memory(!cq_predict_note(predictor, file, n, probabilities));
    total->bits -= log2((double)probabilities[file->notes[n].pitch]);
    total->notes++;
  }
  cq_predictor_free(predictor);
}

// The notes that are heard as the tune, told their chords or not.
static void score_tune(const cq_model* model, const cq_midi_file* file, bool told, score* total)
{
  const cq_expecting layers = {.memory = model->expectation};
  cq_heard* heard = hear_midi(file);
  cq_history line;
  cq_history_start(&line, false);
  for (const cq_heard* one = heard; one < heard + file->note_count; one++) {
    if (one->role == CQ_ROLE_MELODY && !one->under_chord) {
      const cq_situation place = {.onset = one->note.onset,
                                  .in_bar = one->note.in_bar,
                                  .metre = one->note.metre,
                                  .chord = told ? one->chord : (cq_chord){0},
                                  .tonality = cq_tonality_told(one->key)};
      float probabilities[CQ_PITCHES];
      cq_expect_pitch(&layers, &line, &place, probabilities);
      total->bits -= log2((double)probabilities[one->note.pitch]);
      total->notes++;
      cq_history_push(&line, &place, one->note.pitch);
    }
  }
  free(heard);
}

static void score_tune_alone(const cq_model* model, const cq_midi_file* file, score* total)
{
  score_tune(model, file, false, total);
}

static void score_tune_in_chords(const cq_model* model, const cq_midi_file* file, score* total)
{
  score_tune(model, file, true, total);
}

typedef void scorer(const cq_model* model, const cq_midi_file* file, score* total);

static void print_bits(const char* set, size_t most, const cq_forecast_weights* weights,
                       expectation_part off, scorer* add)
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

static void measure_bits(void)
{
  static const size_t memories[] = {0, FEW, 50, ALL};
  puts("| Set | Empty | 5 pieces | 50 pieces | Half the set |\n|---|---|---|---|---|");
  for (size_t row = 0; row < CQ_COUNT(sets); row++) {
    printf("| %s |", sets[row]);
    for (size_t n = 0; n < CQ_COUNT(memories); n++) {
      print_bits(sets[row], memories[n], &cq_starting_weights, PART_NONE, score_pitches);
    }
    putchar('\n');
  }
}

static void measure_parts(void)
{
  static const char* const names[PARTS] = {"Nothing",    "Principles", "Repetition",
                                           "Viewpoints", "Clues",      "Adaptation"};
  static cq_forecast_weights weights;
  puts("| Switched off | essen | china | chorales | essen, 5 tunes |\n|---|---|---|---|---|");
  for (expectation_part off = PART_NONE; off < PARTS; off++) {
    weights = cq_starting_weights;
    if (off >= PART_PRINCIPLES && off <= PART_SITUATION) {
      expectation_fit(&weights, off);
    }
    printf("| %s |", names[off]);
    for (size_t n = 0; n < CQ_COUNT(sets); n++) {
      print_bits(sets[n], ALL, &weights, off, score_pitches);
    }
    print_bits(sets[0], FEW, &weights, off, score_pitches);
    putchar('\n');
  }
}

static void measure_chords(void)
{
  puts("| The tunes of songs | Empty | 100 songs |\n|---|---|---|");
  for (int told = 0; told < 2; told++) {
    printf("| %s |", told ? "Told the chords" : "Alone");
    for (size_t songs = 0; songs <= 100; songs += 100) {
      print_bits("songs", songs, &cq_starting_weights, PART_NONE,
                 told ? score_tune_in_chords : score_tune_alone);
    }
    putchar('\n');
  }
}

int main(int argc, char** argv)
{
  static const bench_task tasks[] = {
      {"bits", measure_bits}, {"chords", measure_chords}, {"parts", measure_parts}};
  return run_named_task("expectation", tasks, CQ_COUNT(tasks), argc, argv);
}
