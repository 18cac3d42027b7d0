// Fits the network that tells melody, bass and accompaniment apart.
//
// Its cues include the roles that it gave to earlier notes, so it learns from its own runs, with
// their mistakes: each round hears new excerpts with the weights so far, and learns from those.

#include "perception/roles/role_finder.h"
#include "perception/voices/voice_finder.h"
#include "tests/support/heard_piece.h"
#include "tools/fit_roles/pieces.h"
#include "tools/fit_roles/variations.h"
#include "tools/support/table.h"
#include "tools/support/trainer.h"

#include <stdlib.h>
#include <string.h>

enum {
  ROUNDS = 110,
  EXAMPLES = 100000, // In each round
  BATCH = 64,
};

typedef struct {
  float cues[CQ_ROLE_CUES];
  unsigned roles;
} example;

typedef struct {
  excerpt music;
  example* examples;
  size_t count;
} collection;

static void collect(void* context, const cq_heard* heard, const float* cues)
{
  collection* all = context;
  if (all->count < EXAMPLES) {
    example* added = &all->examples[all->count++];
    memcpy(added->cues, cues, sizeof added->cues);
    added->roles = all->music.notes[heard->tag].roles;
  }
}

static void hear_excerpt(collection* all, const float* weights)
{
  static cq_voice_finder voices;
  static cq_role_finder roles;
  voices = (cq_voice_finder){0};
  const cq_fitting fitting = {weights, collect, all};
  roles = (cq_role_finder){.fitting = &fitting};
  for (uint32_t i = 0; i <= all->music.count; ++i) {
    if (i < all->music.count) {
      cq_voice_finder_hear(&voices, &(cq_heard){.note = all->music.notes[i].note, .tag = i});
    } else {
      cq_voice_finder_flush(&voices);
    }
    for (cq_heard heard; cq_heard_queue_next(&voices.queue, &heard);) {
      cq_role_finder_hear(&roles, &heard);
      while (cq_heard_queue_next(&roles.queue, &heard)) {
      }
    }
  }
  cq_role_finder_flush(&roles);
}

// Raises the chance of the right roles taken together, and returns that chance.
CQ_WIDE static float learn(trainer* fit, const example* shown)
{
  const cq_perceptron network = cq_role_network(fit->weights);
  cq_hidden_layer hidden;
  float chances[CQ_PITCHED_ROLES];
  cq_perceptron_run(network, shown->cues, &hidden, chances);
  cq_softmax(chances, CQ_PITCHED_ROLES);
  float right = 1e-20F;
  for (unsigned role = 0; role < CQ_PITCHED_ROLES; ++role) {
    right += (float)((shown->roles >> role) & 1U) * chances[role];
  }
  float slopes[CQ_PITCHED_ROLES];
  for (unsigned role = 0; role < CQ_PITCHED_ROLES; ++role) {
    slopes[role] = chances[role] * ((float)((shown->roles >> role) & 1U) / right - 1);
  }
  trainer_backpropagate(network, shown->cues, &hidden, slopes, fit->gradient);
  return right;
}

int main(void)
{
  static collection all;
  all.examples = heard_allocate(EXAMPLES, sizeof(example));
  cq_random random = {1};
  trainer fit = trainer_new(CQ_ROLE_WEIGHTS, TRAINER_ADAM, 0.02F);
  trainer_randomise(fit.weights, CQ_ROLE_WEIGHTS, 0.1F, &random);
  pieces_open();
  for (int round = 0; round < ROUNDS; ++round) {
    for (all.count = 0; all.count < EXAMPLES;) {
      pieces_cut(&random, &all.music);
      vary_excerpt(&random, &all.music);
      hear_excerpt(&all, fit.weights);
    }
    double right = 0;
    for (int step = 1; step <= EXAMPLES; ++step) {
      right += learn(&fit, &all.examples[cq_random_below(&random, EXAMPLES)]);
      if (step % BATCH == 0) {
        trainer_step(&fit, 0.003F * (float)(ROUNDS - round) / ROUNDS);
      }
    }
    fprintf(stderr, "Round %d: the right role has a chance of %.3f\n", round + 1, right / EXAMPLES);
  }
  table_write("perception/roles/role_weights", "fit_roles", fit.weights, CQ_ROLE_WEIGHTS, 3);
  pieces_close();
  trainer_free(&fit);
  free(all.examples);
  return 0;
}
