// Counts rhythms, and trains both networks by stochastic gradient descent, on fresh excerpts.

#include "consequent/base.h"
#include "tools/fit_beat/fit.h"
#include "tools/support/table.h"
#include "tools/support/trainer.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
  EXCERPTS = 100000,
  ACCENTS_EACH = 40, // Examples from one excerpt, about
  PERIODS_EACH = 4,
  BATCH = 4096, // Examples are shuffled within this many
  CHOICES = CQ_PERIODS * CQ_FEELS,
};

typedef struct {
  float inputs[CQ_ACCENT_INPUTS];
  cq_level level;
} accent_example;

typedef struct {
  cq_period_cues cues;
  float period;
  cq_feel feel;
} period_example;

typedef struct {
  cq_beat_model model;
  cq_random random;
  float rate;
  accent_example accents[BATCH];
  period_example periods[BATCH];
  size_t accent_count;
  size_t period_count;
  double losses[2];
  double examples[2];
} learner;

static void train_accent(learner* self, const accent_example* example)
{
  const cq_perceptron network = cq_accent_network(self->model.accent);
  cq_hidden_layer hidden;
  float errors[CQ_BEAT_LEVELS];
  cq_perceptron_run(network, example->inputs, &hidden, errors);
  cq_log_softmax(errors, CQ_BEAT_LEVELS);
  self->losses[0] -= errors[example->level];
  ++self->examples[0];
  for (size_t i = 0; i < CQ_BEAT_LEVELS; ++i) {
    errors[i] = self->rate * ((float)(i == example->level) - expf(errors[i]));
  }
  trainer_backpropagate(network, example->inputs, &hidden, errors, self->model.accent);
}

static void train_period(learner* self, const period_example* example)
{
  const cq_perceptron network = cq_period_network(self->model.period);
  cq_hidden_layer hidden[CQ_PERIODS];
  float inputs[CQ_PERIODS][CQ_PERIOD_INPUTS];
  float errors[CHOICES];
  for (size_t p = 0; p < CQ_PERIODS; ++p) {
    cq_period_inputs(&example->cues, p, inputs[p]);
    cq_perceptron_run(network, inputs[p], &hidden[p], &errors[p * CQ_FEELS]);
  }
  cq_log_softmax(errors, CHOICES);
  ++self->examples[1];
  for (size_t p = 0; p < CQ_PERIODS; ++p) {
    float* own = &errors[p * CQ_FEELS];
    const float near = fmaxf(0.0F, 1.0F - fabsf((float)p - example->period) / 2.0F) / 2.0F;
    self->losses[1] -= near * own[example->feel];
    float most = 0.0F;
    for (size_t feel = 0; feel < CQ_FEELS; ++feel) {
      own[feel] = 2.0F * self->rate * ((feel == example->feel ? near : 0.0F) - expf(own[feel]));
      most = fmaxf(most, fabsf(own[feel]));
    }
    if (most > 1e-3F * self->rate) {
      trainer_backpropagate(network, inputs[p], &hidden[p], own, self->model.period);
    }
  }
}

// Once the store is full, each new example pushes a random one out into training.
static void add_accent(learner* self, const cq_attacks* attacks, size_t number, double now,
                       cq_level level)
{
  const bool full = self->accent_count == BATCH;
  accent_example* example =
      &self->accents[full ? cq_random_below(&self->random, BATCH) : self->accent_count++];
  if (full) {
    train_accent(self, example);
  }
  cq_accent_inputs(attacks, number, now, example->inputs);
  example->level = level;
  ++self->model.level_shares[level];
}

static void add_period(learner* self, const cq_periodicity* periodicity, double seconds,
                       cq_feel feel)
{
  const bool full = self->period_count == BATCH;
  period_example* example =
      &self->periods[full ? cq_random_below(&self->random, BATCH) : self->period_count++];
  if (full) {
    train_period(self, example);
  }
  cq_periodicity_cues(periodicity, &example->cues);
  example->period = CQ_CLAMP(cq_period_index((float)seconds), 1.0F, CQ_PERIODS - 2.0F);
  example->feel = feel;
}

static cq_level level_of(const excerpt* drawn, const cq_note* note)
{
  const int32_t bar = cq_metre_bar(note->metre);
  if (note->in_bar % drawn->beat == 0) {
    return note->in_bar == 0                                  ? CQ_LEVEL_DOWNBEAT
           : 2 * note->in_bar == bar && bar > 2 * drawn->beat ? CQ_LEVEL_HALF_BAR
                                                              : CQ_LEVEL_BEAT;
  }
  const bool half = drawn->feel != CQ_FEEL_COMPOUND && note->in_bar * 2 % drawn->beat == 0;
  return half || note->in_bar * 3 % drawn->beat == 0 ? CQ_LEVEL_DIVISION : CQ_LEVEL_LOWER;
}

// Hears an excerpt as the tracker would, and takes examples as it goes.
static void hear(learner* self, const excerpt* drawn, bool with_periods)
{
  cq_attacks attacks = {0};
  cq_periodicity periodicity = {0};
  cq_level levels[EXCERPT_NOTES];
  double tempo = drawn->keys[0].tempo;
  for (const performer_key* key = drawn->keys; key < drawn->keys + 2 * drawn->count; ++key) {
    if (key->velocity == 0) {
      cq_attacks_key_up(&attacks, key->seconds, key->pitch);
      continue;
    }
    const size_t count = attacks.count;
    const bool fresh = !cq_attacks_joins(&attacks, key->seconds);
    const size_t lag = cq_random_below(&self->random, CQ_ACCENT_REACH + 1);
    if (fresh && lag < count && cq_random_below(&self->random, 80) < ACCENTS_EACH) {
      add_accent(self, &attacks, count - 1 - lag, key->seconds, levels[count - 1 - lag]);
    }
    if (fresh && count > 0 && with_periods) {
      for (size_t back = 0; back <= CQ_ACCENT_REACH && back < count; back += CQ_ACCENT_REACH) {
        float judged[CQ_BEAT_LEVELS];
        cq_accent_judge(&attacks, self->model.accent, count - 1 - back, key->seconds, judged);
      }
      cq_periodicity_hear(&periodicity, &attacks, key->seconds);
      tempo += (key->tempo - tempo) / (double)CQ_MIN(count, 12);
      if (count > 1 && cq_random_below(&self->random, 25) < PERIODS_EACH) {
        add_period(self, &periodicity, cq_seconds_per_tick(tempo) * drawn->beat, drawn->feel);
      }
    }
    if (fresh) {
      levels[count] = level_of(drawn, &drawn->notes[key->index]);
    }
    cq_attacks_key_down(&attacks, key->seconds, key->pitch, key->velocity,
                        key->channel == CQ_DRUM_CHANNEL);
  }
}

// A note's place in its beat, or -1 if it has none.
static int place_of(const excerpt* drawn, const cq_note* note)
{
  for (int place = 0; place < CQ_BEAT_PLACES; ++place) {
    if (cq_place_step(drawn->feel == CQ_FEEL_COMPOUND, place) * drawn->beat ==
        note->in_bar % drawn->beat * CQ_STEPS) {
      return place;
    }
  }
  return -1;
}

// What merely repeats the last move from a place is left to the tracker's own recall.
static void count_rhythm(learner* self, const excerpt* drawn)
{
  cq_ticks last[CQ_BEAT_PLACES] = {0};
  for (const cq_note* note = drawn->notes + 1; note < drawn->notes + drawn->count; ++note) {
    const cq_ticks gap = note->onset - note[-1].onset;
    const int from = gap > 0 ? place_of(drawn, note - 1) : -1;
    const int to = from >= 0 ? place_of(drawn, note) : -1;
    const cq_ticks beats = (note[-1].in_bar % drawn->beat + gap) / drawn->beat;
    if (to >= 0 && beats < CQ_RHYTHM_BEATS) {
      self->model.rhythm[drawn->feel == CQ_FEEL_COMPOUND][from][beats * CQ_BEAT_PLACES + to] +=
          (gap == last[from] ? 0.25F : 1.0F) / (float)drawn->count;
      last[from] = gap;
    }
  }
}

static void share_out(float* counts, size_t count, float floor)
{
  float total = 1.0F;
  for (size_t i = 0; i < count; ++i) {
    total += counts[i];
  }
  for (size_t i = 0; i < count; ++i) {
    counts[i] = counts[i] / total + floor;
  }
}

static void write_field(FILE* table, const char* name, const float* numbers, size_t count,
                        int decimals)
{
  fprintf(table, ".%s = {\n", name);
  table_add(table, numbers, count, decimals);
  fputs("},\n", table);
}

static void write_model(const cq_beat_model* model)
{
  FILE* table = table_create("perception/beat/learnt", "fit_beat learn");
  write_field(table, "accent", model->accent, CQ_COUNT(model->accent), 3);
  write_field(table, "period", model->period, CQ_COUNT(model->period), 3);
  write_field(table, "level_shares", model->level_shares, CQ_BEAT_LEVELS, 3);
  for (int compound = 0; compound < 2; ++compound) {
    for (int place = 0; place < CQ_BEAT_PLACES; ++place) {
      char name[32];
      snprintf(name, sizeof name, "rhythm[%d][%d]", compound, place);
      write_field(table, name, model->rhythm[compound][place], CQ_COUNT(model->rhythm[0][0]), 6);
    }
  }
  table_close(table);
}

void fit_learn(void)
{
  scores* all = scores_read();
  learner* self = fit_allocate(1, sizeof *self);
  excerpt* drawn = fit_allocate(1, sizeof *drawn);
  cq_beat_model* model = &self->model;
  trainer_randomise(model->accent, CQ_COUNT(model->accent), 0.1F, &self->random);
  trainer_randomise(model->period, CQ_COUNT(model->period), 0.1F, &self->random);
  for (size_t i = 1; i <= EXCERPTS; ++i) {
    self->rate = 0.005F * (1.02F - (float)i / EXCERPTS);
    scores_draw(all, &self->random, drawn);
    count_rhythm(self, drawn);
    hear(self, drawn, i > EXCERPTS / 10 && i % 2 == 0);
    if (i % (EXCERPTS / 5) == 0) {
      fprintf(stderr, "%zu excerpts: accent loss %.3f, period loss %.3f\n", i,
              self->losses[0] / self->examples[0], self->losses[1] / self->examples[1]);
      self->losses[0] = self->losses[1] = self->examples[0] = self->examples[1] = 0.0;
    }
  }
  share_out(model->level_shares, CQ_BEAT_LEVELS, 0.0F);
  for (size_t i = 0; i < (size_t)2 * CQ_BEAT_PLACES; ++i) {
    share_out(model->rhythm[i / CQ_BEAT_PLACES][i % CQ_BEAT_PLACES], CQ_COUNT(model->rhythm[0][0]),
              1e-4F);
  }
  write_model(model);
  free(drawn);
  free(self);
  scores_free(all);
}
