// Fits key profiles to excerpts, so that the belief is right as early in each as can be.

#include "tools/fit_key/fit.h"

#include "tests/support/require.h"
#include "tools/support/table.h"
#include "tools/support/trainer.h"

#include <string.h>

excerpt* excerpt_add(excerpts* all, size_t most_signs, int key, float weight)
{
  all->items = cq_grow(all->items, &all->capacity, all->count + 1, sizeof *all->items);
  require_memory(all->items);
  excerpt* added = &all->items[all->count++];
  *added = (excerpt){.signs = heard_allocate(most_signs, sizeof(key_sign)), .weight = weight};
  added->truth[key] = 1.0F;
  return added;
}

// Writes the gradient by each key's score of the log belief in the true keys.
static void find_slopes(const excerpt* sample, const float* scores, int keys, float* slopes)
{
  memcpy(slopes, scores, (size_t)keys * sizeof *slopes);
  cq_softmax(slopes, (size_t)keys);
  float right = 1e-30F;
  for (int key = 0; key < keys; ++key) {
    right += sample->truth[key] * slopes[key];
  }
  for (int key = 0; key < keys; ++key) {
    slopes[key] *= sample->truth[key] / right - 1.0F;
  }
}

// The gradient of the mean, over the signs, of the log belief in the true keys after each.
CQ_WIDE static void add_gradient(const excerpt* sample, profile_fit how, trainer* fit)
{
  float scores[CQ_HARMONY_KEYS] = {0};
  float(*slopes)[CQ_HARMONY_KEYS] = heard_allocate(sample->count, sizeof *slopes);
  for (size_t i = 0; i < sample->count; ++i) {
    float profile[CQ_HARMONY_KEYS] = {0};
    for (int cue = 0; cue < how.cues; ++cue) {
      for (int place = 0; sample->signs[i].amounts[cue] != 0 && place < how.keys; ++place) {
        profile[place] += sample->signs[i].amounts[cue] * fit->weights[cue * how.keys + place];
      }
    }
    for (int key = 0; key < how.keys; ++key) {
      scores[key] += profile[key_profile_index(key, sample->signs[i].pitch)];
    }
    find_slopes(sample, scores, how.keys, slopes[i]);
  }
  float later[CQ_HARMONY_KEYS] = {0};
  for (size_t i = sample->count; i-- > 0;) {
    float profile[CQ_HARMONY_KEYS];
    for (int key = 0; key < how.keys; ++key) {
      later[key] += sample->weight * slopes[i][key] / (float)sample->count;
      profile[key_profile_index(key, sample->signs[i].pitch)] = later[key];
    }
    for (int cue = 0; cue < how.cues; ++cue) {
      for (int place = 0; sample->signs[i].amounts[cue] != 0 && place < how.keys; ++place) {
        fit->gradient[cue * how.keys + place] += sample->signs[i].amounts[cue] * profile[place];
      }
    }
  }
  free(slopes);
}

void fit_profiles(excerpts* all, profile_fit how)
{
  trainer fit = trainer_new((size_t)how.cues * (size_t)how.keys, TRAINER_ADAGRAD, how.decay);
  cq_random random = {1};
  for (int step = 0; step < how.steps; ++step) {
    add_gradient(&all->items[cq_random_below(&random, all->count)], how, &fit);
    trainer_step(&fit, how.rate * (1.0F - (float)step / (float)how.steps));
  }
  FILE* table = table_create(how.table, how.command);
  for (ptrdiff_t cue = 0; cue < how.cues; ++cue) {
    fputs("{\n", table);
    table_add(table, fit.weights + cue * how.keys, (size_t)how.keys, 2);
    fputs("},\n", table);
  }
  table_close(table);
  trainer_free(&fit);
  for (size_t i = 0; i < all->count; ++i) {
    free(all->items[i].signs);
  }
  free(all->items);
}
