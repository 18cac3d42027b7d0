// Counts rhythms, and trains both networks by stochastic gradient descent, on fresh excerpts.

#include "consequent/base.h"
#include "tools/fit_beat/fit.h"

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

static void add_scaled(cq_perceptron_row* row, cq_perceptron_row step, float factor)
{
  for (size_t h = 0; h < CQ_PERCEPTRON_UNITS; ++h) {
    row->to[h] += factor * step.to[h];
  }
}

// One step down the slope, given each output's error times the rate.
static void descend(cq_perceptron_row* rows, const float* inputs, size_t input_count,
                    cq_perceptron_row hidden, const float* errors, size_t output_count)
{
  cq_perceptron_row blame = {{0}};
  for (size_t h = 0; h < CQ_PERCEPTRON_UNITS; ++h) {
    hidden.to[h] = CQ_MAX(hidden.to[h], 0.0F);
  }
  for (size_t o = 0; o < output_count; ++o) {
    add_scaled(&blame, rows[input_count + o], errors[o]);
    add_scaled(&rows[input_count + o], hidden, errors[o]);
  }
  for (size_t h = 0; h < CQ_PERCEPTRON_UNITS; ++h) {
    blame.to[h] = hidden.to[h] > 0.0F ? blame.to[h] : 0.0F;
  }
  for (size_t i = 0; i < input_count; ++i) {
    add_scaled(&rows[i], blame, inputs[i]);
  }
}

static void train_accent(learner* self, const accent_example* example)
{
  cq_perceptron_row* rows = self->model.accent;
  cq_perceptron_row hidden = {{0}};
  float errors[CQ_BEAT_LEVELS];
  cq_perceptron_feed(rows, example->inputs, CQ_ACCENT_INPUTS, &hidden);
  for (size_t i = 0; i < CQ_BEAT_LEVELS; ++i) {
    errors[i] = cq_perceptron_output(&rows[CQ_ACCENT_INPUTS + i], &hidden);
  }
  cq_perceptron_normalise(errors, CQ_BEAT_LEVELS);
  self->losses[0] -= errors[example->level];
  ++self->examples[0];
  for (size_t i = 0; i < CQ_BEAT_LEVELS; ++i) {
    errors[i] = self->rate * ((float)(i == example->level) - expf(errors[i]));
  }
  descend(rows, example->inputs, CQ_ACCENT_INPUTS, hidden, errors, CQ_BEAT_LEVELS);
}

static void train_period(learner* self, const period_example* example)
{
  cq_perceptron_row* rows = self->model.period;
  cq_perceptron_row hidden[CQ_PERIODS] = {{{0}}};
  float inputs[CQ_PERIODS][CQ_PERIOD_INPUTS];
  float errors[CHOICES];
  for (size_t p = 0; p < CQ_PERIODS; ++p) {
    cq_period_inputs(&example->cues, p, inputs[p]);
    cq_perceptron_feed(rows, inputs[p], CQ_PERIOD_INPUTS, &hidden[p]);
    for (size_t feel = 0; feel < CQ_FEELS; ++feel) {
      errors[p * CQ_FEELS + feel] =
          cq_perceptron_output(&rows[CQ_PERIOD_INPUTS + feel], &hidden[p]);
    }
  }
  cq_perceptron_normalise(errors, CHOICES);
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
      descend(rows, inputs[p], CQ_PERIOD_INPUTS, hidden[p], own, CQ_FEELS);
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

static void print_numbers(const float* numbers, size_t count, bool chances)
{
  for (size_t i = 0; i < count; ++i) {
    fputs(i == 0 ? "{" : i % 10 == 0 ? ",\n  " : ", ", stdout);
    printf(chances ? "%.1eF" : "%.3fF", numbers[i]);
  }
  fputs("}", stdout);
}

static void print_rows(const char* name, const cq_perceptron_row* rows, size_t count)
{
  printf(".%s = {\n", name);
  for (size_t i = 0; i < count; ++i) {
    fputs("{", stdout);
    print_numbers(rows[i].to, CQ_PERCEPTRON_UNITS, false);
    puts("},");
  }
  puts("},");
}

static void print_model(const cq_beat_model* model)
{
  puts("// Written by `build/tools/fit_beat learn`. docs/beat.md credits the scores.\n\n"
       "#include \"perception/beat/model.h\"\n\n// clang-format off\n"
       "const cq_beat_model cq_beat_learnt = {");
  print_rows("accent", model->accent, CQ_COUNT(model->accent));
  print_rows("period", model->period, CQ_COUNT(model->period));
  fputs(".level_shares = ", stdout);
  print_numbers(model->level_shares, CQ_BEAT_LEVELS, false);
  puts(",\n.rhythm = {{");
  for (size_t i = 0; i < (size_t)2 * CQ_BEAT_PLACES; ++i) {
    print_numbers(model->rhythm[i / CQ_BEAT_PLACES][i % CQ_BEAT_PLACES],
                  CQ_COUNT(model->rhythm[0][0]), true);
    puts(i + 1 == CQ_BEAT_PLACES ? "\n}, {" : ",");
  }
  puts("}},\n};");
}

static void randomise(cq_perceptron_row* rows, size_t count, cq_random* random)
{
  for (size_t i = 0; i < count * CQ_PERCEPTRON_UNITS; ++i) {
    rows[i / CQ_PERCEPTRON_UNITS].to[i % CQ_PERCEPTRON_UNITS] =
        0.1F * (float)cq_random_normal(random);
  }
}

void fit_learn(void)
{
  scores* all = scores_read();
  learner* self = fit_allocate(1, sizeof *self);
  excerpt* drawn = fit_allocate(1, sizeof *drawn);
  cq_beat_model* model = &self->model;
  randomise(model->accent, CQ_COUNT(model->accent), &self->random);
  randomise(model->period, CQ_COUNT(model->period), &self->random);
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
  print_model(model);
  free(drawn);
  free(self);
  scores_free(all);
}
