#include "tools/fit_beat/training.h"

#include "network/machine.h"
#include "support/kernels.h"
#include "tests/support/heard_piece.h"
#include "tools/fit_beat/descent.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
  BATCH = 24,
  MOST_ATTACKS = 200, // Of one excerpt
  REPORTS = 10,
};

typedef struct {
  int place;    // As in cq_judgement
  int bar_beat; // Likewise, or -1 if it is not to be learnt
  float period; // As an index
} answer;

// An excerpt as the network hears it. Row n of the cues is made when attack n + 1 comes.
typedef struct {
  float cues[MOST_ATTACKS][CQ_BEAT_CUES];
  answer answers[MOST_ATTACKS + 1];
  size_t rows;
  cq_beat_feel feel;
} example;

typedef struct {
  cq_tape tape;
  cq_random random;
  cq_beat_weights* weights;
  cq_beat_weights gradients;
  cq_beat_weights momentum;
  excerpt drawn;
  example examples[BATCH];
  double losses[3]; // Of places, bars and periods, since the last report
  double rows;
} trainer;

int training_place(const excerpt* drawn, const cq_note* note, int* beat)
{
  const bool compound = drawn->feel == CQ_FEEL_COMPOUND;
  const int step = (note->in_bar * CQ_STEPS + drawn->beat / 2) / drawn->beat;
  *beat = step / CQ_STEPS;
  return cq_step_place(compound, step % CQ_STEPS);
}

static answer answer_for(const excerpt* drawn, const cq_note* note, double tempo)
{
  int beat = 0;
  const int place = training_place(drawn, note, &beat);
  const float period = cq_period_index((float)(cq_seconds_per_tick(tempo) * drawn->beat));
  return (answer){.place = place + (drawn->feel == CQ_FEEL_COMPOUND ? CQ_ATTACK_PLACES : 0),
                  .bar_beat = drawn->bar_beats
                                  ? cq_first_bar_beat(drawn->bar_beats) + beat % drawn->bar_beats
                                  : -1,
                  .period = CQ_CLAMP(period, 0.0F, CQ_PERIODS - 1.001F)};
}

static void hear(const excerpt* drawn, example* heard)
{
  cq_attacks attacks = {0};
  cq_cue_history history = {0};
  double tempo = 0.0;
  int32_t deviation = 0; // The least in the last attack, whose note is the least an ornament
  for (const performer_key* key = drawn->keys; key < drawn->keys + 2 * drawn->count; ++key) {
    const cq_note* note = &drawn->notes[key->index];
    if (key->pitch == EXCERPT_PEDAL) {
      cq_attacks_pedal(&attacks, key->seconds, key->velocity > 0);
      continue;
    }
    if (key->velocity == 0) {
      cq_attacks_key_up(&attacks, key->seconds, key->pitch);
      continue;
    }
    const bool fresh = !cq_attacks_joins(&attacks, key->seconds);
    if (fresh && attacks.count > MOST_ATTACKS) {
      break;
    }
    if (fresh && attacks.count > 0) {
      cq_beat_cues(&history, &attacks, key->seconds, heard->cues[attacks.count - 1]);
    }
    cq_attacks_key_down(&attacks, key->seconds, key->pitch, key->velocity, cq_note_is_drum(note));
    if (fresh || abs(note->deviation) < deviation) {
      tempo += (key->tempo - tempo) / (double)CQ_MIN(attacks.count, 6);
      heard->answers[attacks.count - 1] = answer_for(drawn, note, tempo);
      deviation = abs(note->deviation);
    }
  }
  heard->rows = attacks.count - 1;
  heard->feel = drawn->feel;
}

// Sets the gradient of the cross-entropy of one choice, whose right answer is `right`, or by the
// share `beyond` the one after it. Returns the cross-entropy.
static double correct(const float* scores, float* gradient, size_t count, size_t right,
                      float beyond)
{
  cq_kernel_odds(scores, gradient, count);
  float sum = 0.0F;
  for (size_t i = 0; i < count; ++i) {
    sum += gradient[i];
  }
  const double loss = -logf(gradient[right + (beyond > 0.5F)] / sum);
  for (size_t i = 0; i < count; ++i) {
    gradient[i] /= sum;
  }
  gradient[right] -= 1.0F - beyond;
  gradient[right + (beyond > 0.0F)] -= beyond;
  return loss;
}

static void correct_row(trainer* self, const example* heard, size_t row,
                        const cq_metre_scores* scores, cq_metre_scores* gradient)
{
  for (size_t j = 0; j < CQ_JUDGEMENTS && cq_judgement_lag(j) <= row + 1; ++j) {
    const answer* right = &heard->answers[row + 1 - cq_judgement_lag(j)];
    const cq_judgement* given = &scores->judgements[j];
    cq_judgement* slope = &gradient->judgements[j];
    self->losses[0] +=
        correct(given->places, slope->places, CQ_COUNT(given->places), (size_t)right->place, 0.0F);
    if (right->bar_beat >= 0) {
      self->losses[1] +=
          correct(given->bar_beats, slope->bar_beats, CQ_BAR_BEATS, (size_t)right->bar_beat, 0.0F);
    }
  }
  const float period = heard->answers[row + 1].period;
  self->losses[2] += correct(scores->periods, gradient->periods, CQ_COUNT(scores->periods),
                             heard->feel * CQ_PERIODS + (size_t)period, period - floorf(period));
  ++self->rows;
}

// One of the matrices of the weights, with its gradient.
#define MATRIX(self, name, columns)                                                                \
  (cq_matrix)                                                                                      \
  {                                                                                                \
    (self)->weights->name, (self)->gradients.name, CQ_COUNT((self)->gradients.name) / (columns),   \
        (columns)                                                                                  \
  }

// The same steps as cq_beat_network_hear takes, for a whole batch.
static cq_matrix forward(trainer* self, cq_matrix cues, cq_packing packing)
{
  cq_tape* tape = &self->tape;
  const cq_matrix hidden = cq_tape_matrix(tape, cues.rows, CQ_BEAT_UNITS);
  cq_tape_add_product(tape, hidden, cq_tape_dropout(tape, cues), MATRIX(self, cues, CQ_BEAT_UNITS));
  cq_tape_leaky_relu(tape, hidden);
  const cq_matrix gates = cq_tape_matrix(tape, cues.rows, CQ_BEAT_GATES);
  cq_tape_add_spread(tape, gates, MATRIX(self, gate_biases, CQ_BEAT_GATES));
  cq_tape_add_product(tape, gates, hidden, MATRIX(self, gates, CQ_BEAT_GATES));
  const cq_recurrent_state start = {cq_tape_matrix(tape, BATCH, CQ_BEAT_UNITS),
                                    cq_tape_matrix(tape, BATCH, 0)};
  const cq_matrix states =
      cq_tape_recur(tape, gates, MATRIX(self, recurrent, CQ_BEAT_GATES), start, packing).output;
  const cq_matrix scores = cq_tape_matrix(tape, cues.rows, CQ_METRE_SCORES);
  cq_tape_add_spread(tape, scores, MATRIX(self, score_biases, CQ_METRE_SCORES));
  cq_tape_add_product(tape, scores, states, MATRIX(self, scores, CQ_METRE_SCORES));
  return scores;
}

static void need_memory(const cq_tape* tape)
{
  if (tape->failed) {
    fputs("fit_beat: out of memory\n", stderr);
    exit(1);
  }
}

// Adds the gradient for a batch of fresh excerpts.
static void learn_batch(trainer* self, const score_library* all)
{
  const example* order[BATCH]; // The longest first
  for (size_t i = 0; i < BATCH; ++i) {
    scores_draw(all, &self->random, &self->drawn);
    hear(&self->drawn, &self->examples[i]);
    size_t at = i;
    for (; at > 0 && order[at - 1]->rows < self->examples[i].rows; --at) {
      order[at] = order[at - 1];
    }
    order[at] = &self->examples[i];
  }
  size_t starts[MOST_ATTACKS + 1] = {0};
  const cq_packing packing = {starts, order[0]->rows};
  for (size_t t = 0; t < packing.steps; ++t) {
    starts[t + 1] = starts[t];
    for (size_t s = 0; s < BATCH; ++s) {
      starts[t + 1] += t < order[s]->rows;
    }
  }
  cq_tape_rewind(&self->tape);
  const cq_matrix cues = cq_tape_matrix(&self->tape, starts[packing.steps], CQ_BEAT_CUES);
  need_memory(&self->tape);
  for (size_t s = 0; s < BATCH; ++s) {
    for (size_t t = 0; t < order[s]->rows; ++t) {
      memcpy(cues.value + (starts[t] + s) * CQ_BEAT_CUES, order[s]->cues[t],
             sizeof order[s]->cues[t]);
    }
  }
  const cq_matrix given = forward(self, cues, packing);
  need_memory(&self->tape);
  for (size_t s = 0; s < BATCH; ++s) {
    for (size_t t = 0; t < order[s]->rows; ++t) {
      correct_row(self, order[s], t, (const cq_metre_scores*)given.value + starts[t] + s,
                  (cq_metre_scores*)given.gradient + starts[t] + s);
    }
  }
  cq_tape_play_back(&self->tape);
  need_memory(&self->tape);
}

#define DESCEND(name, columns)                                                                     \
  descent_step(&self->tape, MATRIX(self, name, columns), self->momentum.name, rate)

static void descend(trainer* self, float rate)
{
  DESCEND(cues, CQ_BEAT_UNITS);
  DESCEND(gates, CQ_BEAT_GATES);
  DESCEND(gate_biases, CQ_BEAT_GATES);
  DESCEND(recurrent, CQ_BEAT_GATES);
  DESCEND(scores, CQ_METRE_SCORES);
  DESCEND(score_biases, CQ_METRE_SCORES);
  need_memory(&self->tape);
}

static void randomise(float* weights, size_t count, double deviation, cq_random* random)
{
  for (size_t i = 0; i < count; ++i) {
    weights[i] = (float)(deviation * cq_random_normal(random));
  }
}

static void start_weights(cq_beat_weights* weights, cq_random* random)
{
  *weights = (cq_beat_weights){0};
  randomise(weights->cues, CQ_COUNT(weights->cues), 0.12, random);
  randomise(weights->gates, CQ_COUNT(weights->gates), 0.1, random);
  randomise(weights->recurrent, CQ_COUNT(weights->recurrent), 0.08, random);
  randomise(weights->scores, CQ_COUNT(weights->scores), 0.05, random);
  // Some units start with a short memory, and some with a long one.
  for (size_t unit = 0; unit < CQ_BEAT_UNITS; ++unit) {
    weights->gate_biases[CQ_BEAT_UNITS + unit] = 5.0F * (float)unit / CQ_BEAT_UNITS - 2.0F;
  }
}

void training_run(const score_library* all, bool afresh, cq_beat_weights* weights)
{
  const int steps = afresh ? 24000 : 5000;
  const float rate = afresh ? 0.009F : 0.003F;
  trainer* self = heard_allocate(1, sizeof *self);
  cq_net_machine machine;
  const char* fault = cq_open_machine(1, &machine);
  if (fault) {
    fprintf(stderr, "fit_beat: %s\n", fault);
    exit(1);
  }
  self->weights = weights;
  self->tape.product = machine.product;
  self->tape.dropout = 0.04F; // So that the network cannot learn pieces by heart
  self->tape.gradients = (float*)&self->gradients;
  if (afresh) {
    start_weights(weights, &self->random);
  }
  for (int step = 1; step <= steps; ++step) {
    learn_batch(self, all);
    // The rate rises at first, and falls to nothing over the later steps.
    descend(self, rate * fminf((float)step / 30.0F, 1.0F - (float)step / (float)steps));
    if (step % (steps / REPORTS) == 0) {
      fprintf(stderr, "Step %d: loss %.3f for places, %.3f for bars, %.3f for periods\n", step,
              self->losses[0] / self->rows / CQ_JUDGEMENTS,
              self->losses[1] / self->rows / CQ_JUDGEMENTS, self->losses[2] / self->rows);
      self->losses[0] = self->losses[1] = self->losses[2] = self->rows = 0.0;
    }
  }
  cq_tape_free(&self->tape);
  free(self);
}
