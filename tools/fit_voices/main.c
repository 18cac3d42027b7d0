// Fits the network that weighs the cues of voice separation.
//
// It learns through the listener's own search. Each passage is searched twice: once helped towards
// the right links (hope) and once lured towards wrong ones (fear). Where the two part, a step of
// Adam raises the score of the first and lowers that of the second.

#include "tools/fit_voices/excerpts.h"

#include "consequent/base.h"
#include "perception/voices/strand_search.h"
#include "tools/support/table.h"
#include "tools/support/trainer.h"

#include <string.h>

// What a wrong link adds to the score of each search.
static const float HOPE = -5;
static const float FEAR = 1;

static const float RATE = 0.003F;
static const float DECAY = 0.02F;

// The share of passages that start from the wrong reading, so that it learns to recover.
static const float OWN_MISTAKES = 0.2F;

enum {
  EXCERPTS = 24000,
  PASSAGE_NOTES = 48,
  LONGEST_PASSAGE = PASSAGE_NOTES + CQ_STRANDS,
};

// A search, and all that is needed to trace its best reading back.
typedef struct {
  cq_strand_search search;
  cq_strand_search before[LONGEST_PASSAGE];
} trace;

typedef struct {
  trace hope;
  trace fear;
  cq_onset_group groups[LONGEST_PASSAGE];
  cq_figures figures[LONGEST_PASSAGE + 1];
  size_t count;
} passage;

// One for a wrong link. A needless strand costs more, as it goes on to draw notes from the others,
// and so does mixing a melody with its accompaniment.
static float cost(const excerpt* music, const cq_strand* strand, uint32_t number)
{
  const bool accompanies = music->parts[number] == ACCOMPANIMENT;
  if (strand->notes && accompanies != (music->parts[strand->number] == ACCOMPANIMENT)) {
    return 2;
  }
  if (accompanies) {
    return strand->notes ? 0 : 0.5F;
  }
  if (!strand->notes) {
    return music->previous[number] == NO_NOTE ? 0 : 1.5F;
  }
  return (int)strand->number == music->previous[number] ? 0 : 1;
}

static void step(trace* path, const passage* at, const excerpt* music, const trainer* state,
                 float lure, cq_figures* figures)
{
  const cq_onset_group* group = &at->groups[at->count];
  cq_strand_search* search = &path->search;
  if (!group->index) {
    cq_strand_search_begin(search, group);
  }
  path->before[at->count] = *search;
  cq_strand_scores scores;
  cq_strand_search_score(search, group, &at->figures[at->count], state->weights, &scores);
  for (uint64_t left = scores.open; left; left &= left - 1) {
    const int strand = __builtin_ctzll(left);
    scores.scores[strand] += lure * cost(music, &search->pool[strand], search->notes);
  }
  cq_strand_search_advance(search, group, figures, &scores);
}

// Adds the gradient of the best reading's score, and returns that score as fear would have it.
CQ_WIDE static float trace_back(trainer* state, const passage* at, const trace* path,
                                const excerpt* music, float sign)
{
  const cq_perceptron network = cq_strand_network(state->weights);
  float total = 0;
  const cq_reading* reading = path->search.readings;
  for (size_t i = at->count; i--;) {
    const cq_strand_search* search = &path->before[i];
    const cq_onset_group* group = &at->groups[i];
    const cq_strand* strand = &search->pool[reading->extended];
    float cues[CQ_STRAND_CUES];
    // The search scores a strand in the best reading that has it, which here depends on the lure.
    // To learn from that would give the answer away, so the cues are those of this very reading.
    const uint64_t strands = search->readings[reading->parent].strands;
    const cq_note_texture texture = cq_texture_cues(search->pool, strands, group, cues);
    cq_strand_cues(strand, search->pool, strands & ~(UINT64_C(1) << reading->extended), group,
                   texture, &at->figures[i], cues);
    cq_hidden_layer hidden;
    float score = 0;
    cq_perceptron_run(network, cues, &hidden, &score);
    total += score + FEAR * cost(music, strand, search->notes);
    trainer_backpropagate(network, cues, &hidden, &sign, state->gradient);
    reading = &search->readings[reading->parent];
  }
  return total;
}

static cq_onset_group group_at(const excerpt* music, size_t first)
{
  cq_onset_group group = {0};
  for (size_t i = first; i < music->count && group.count < CQ_STRANDS &&
                         music->strikes[i].onset == music->strikes[first].onset;
       ++i) {
    group.strikes[group.count++] = music->strikes[i];
  }
  return group;
}

static void learn(trainer* state, const excerpt* music, cq_random* random, float rate)
{
  static passage at;
  memset(at.figures, 0, sizeof *at.figures);
  at.hope.search = (cq_strand_search){0};
  for (size_t next = 0; next < music->count;) {
    at.hope.search.count = 1;
    at.fear.search = at.hope.search;
    for (at.count = 0; next < music->count && at.count < PASSAGE_NOTES;) {
      cq_onset_group group = group_at(music, next);
      for (; group.index < group.count; ++group.index, ++at.count, ++next) {
        at.groups[at.count] = group;
        at.figures[at.count + 1] = at.figures[at.count];
        step(&at.hope, &at, music, state, HOPE, &at.figures[at.count + 1]);
        step(&at.fear, &at, music, state, FEAR, NULL);
      }
      if (next < music->count && music->strikes[next].onset == group.strikes[0].onset) {
        next = music->count; // More notes than fingers
      }
    }
    memset(state->gradient, 0, state->count * sizeof(float));
    if (trace_back(state, &at, &at.hope, music, 1) < trace_back(state, &at, &at.fear, music, -1)) {
      trainer_step(state, rate);
    }
    at.figures[0] = at.figures[at.count];
    if (cq_random_unit(random) < OWN_MISTAKES) {
      at.hope.search = at.fear.search;
    }
  }
}

int main(void)
{
  trainer state = trainer_new(CQ_STRAND_WEIGHTS, TRAINER_ADAM, DECAY);
  static excerpt music;
  cq_random random = {1};
  trainer_randomise(state.weights, state.count, 0.15F, &random);
  excerpts_open();
  for (int i = 0; i < EXCERPTS; ++i) {
    excerpts_draw(&random, &music);
    learn(&state, &music, &random, RATE * (1 - 0.8F * (float)i / (float)EXCERPTS));
  }
  excerpts_close();
  table_write("perception/voices/strand_weights", "fit_voices", state.average, state.count, 4);
  trainer_free(&state);
  return 0;
}
