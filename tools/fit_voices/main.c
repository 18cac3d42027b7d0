// Fits the network that weighs the cues of voice separation, and prints it as C:
//
//   build/tools/fit_voices > engine/perception/voices/strand_weights.c
//
// It learns through the listener's own search. Each passage is searched twice: once helped towards
// the right links (hope) and once lured towards wrong ones (fear). Where the two part, a step of
// Adam raises the score of the first and lowers that of the second.

#include "tools/fit_voices/excerpts.h"

#include "consequent/base.h"
#include "perception/voices/strand_search.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

// What a wrong link adds to the score of each search.
static const float HOPE = -5;
static const float FEAR = 1;

static const float RATE = 0.003F;
static const float DECAY = 0.02F;

// The share of passages that start from the wrong reading, so that it learns to recover.
static const float OWN_MISTAKES = 0.2F;

enum {
  EXCERPTS = 8000,
  PASSAGE_NOTES = 48,
  LONGEST_PASSAGE = PASSAGE_NOTES + CQ_STRANDS,
  WEIGHTS = sizeof(cq_strand_network) / sizeof(float),
};

typedef union {
  cq_strand_network network;
  float all[WEIGHTS];
} weights;

typedef struct {
  weights now;
  weights mean;
  weights gradient;
  weights momentum;
  weights square;
  float steps;
} learner;

// A search, and all that is needed to trace its best reading back.
typedef struct {
  cq_strand_search search;
  cq_strand_search before[LONGEST_PASSAGE];
  cq_strand_move moves[LONGEST_PASSAGE][CQ_MOST_MOVES];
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

static void step(trace* path, const passage* at, const excerpt* music, const learner* state,
                 float lure, cq_figures* figures)
{
  const cq_onset_group* group = &at->groups[at->count];
  cq_strand_search* search = &path->search;
  if (!group->index) {
    cq_strand_search_begin(search, group);
  }
  path->before[at->count] = *search;
  cq_strand_move* moves = path->moves[at->count];
  const size_t count =
      cq_strand_search_propose(search, group, &at->figures[at->count], &state->now.network, moves);
  for (cq_strand_move* move = moves; move < moves + count; ++move) {
    const cq_strand* strand = &search->readings[move->reading].strands[move->strand];
    move->score += lure * cost(music, strand, search->notes);
  }
  cq_strand_search_advance(search, group, figures, moves, count);
}

// Adds the gradient of the best reading's score, and returns that score as fear would have it.
static float trace_back(learner* state, const passage* at, const trace* path, const excerpt* music,
                        float sign)
{
  const cq_strand_network* network = &state->now.network;
  cq_strand_network* gradient = &state->gradient.network;
  float total = 0;
  for (size_t i = at->count, reading = 0; i--;) {
    const cq_strand_move move = path->moves[i][reading];
    const cq_strand* strands = path->before[i].readings[move.reading].strands;
    float cues[CQ_STRAND_CUES];
    float units[CQ_STRAND_UNITS];
    float slopes[CQ_STRAND_UNITS];
    const cq_onset_group* group = &at->groups[i];
    cq_strand_sums own;
    cq_strand_own_cues(&strands[move.strand], &group->strikes[group->index], &at->figures[i], cues);
    cq_strand_other_cues(strands, move.strand, group, cues);
    cq_strand_network_begin(network, cues, &own);
    total += cq_strand_network_score(network, &own, cues, units) +
             FEAR * cost(music, &strands[move.strand], path->before[i].notes);
    for (size_t unit = 0; unit < CQ_STRAND_UNITS; ++unit) {
      gradient->output[unit] += sign * units[unit];
      slopes[unit] = units[unit] > 0 ? sign * network->output[unit] : 0;
    }
    for (size_t cue = 0; cue < CQ_STRAND_CUES; ++cue) {
      for (size_t unit = 0; unit < CQ_STRAND_UNITS; ++unit) {
        gradient->hidden[cue][unit] += cues[cue] * slopes[unit];
      }
    }
    reading = move.reading;
  }
  return total;
}

static void adam(learner* state, float rate)
{
  ++state->steps;
  const float warmed = 1 - powf(0.999F, state->steps);
  const float share = 4 / (state->steps + 3); // The mean leans to the later steps
  for (size_t i = 0; i < WEIGHTS; ++i) {
    const float gradient = state->gradient.all[i];
    float* weight = &state->now.all[i];
    state->momentum.all[i] += 0.1F * (gradient + 1e-12F - state->momentum.all[i]);
    state->square.all[i] += 0.001F * (gradient * gradient + 1e-8F - state->square.all[i]);
    *weight +=
        rate * (state->momentum.all[i] / sqrtf(state->square.all[i] / warmed) - DECAY * *weight);
    state->mean.all[i] += share * (*weight - state->mean.all[i]);
  }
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

static void learn(learner* state, const excerpt* music, cq_random* random, float rate)
{
  static passage at;
  memset(at.figures, 0, sizeof *at.figures);
  cq_strand_search_init(&at.hope.search);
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
    memset(&state->gradient, 0, sizeof state->gradient);
    if (trace_back(state, &at, &at.hope, music, 1) < trace_back(state, &at, &at.fear, music, -1)) {
      adam(state, rate);
    }
    at.figures[0] = at.figures[at.count];
    if (cq_random_unit(random) < OWN_MISTAKES) {
      at.hope.search = at.fear.search;
    }
  }
}

static void print_row(const float row[CQ_STRAND_UNITS], const char* indent)
{
  for (size_t unit = 0; unit < CQ_STRAND_UNITS; ++unit) {
    printf("%s%s%7.4fF%s", unit % 8 ? "" : indent, unit ? " " : "{", (double)row[unit],
           unit + 1 == CQ_STRAND_UNITS ? "},\n"
           : unit % 8 == 7             ? ",\n"
                                       : ",");
  }
}

static void print(const cq_strand_network* network)
{
  puts("// Written by the program `fit_voices`.\n\n"
       "#include \"perception/voices/strand_network.h\"\n\n"
       "// clang-format off\n"
       "const cq_strand_network cq_strand_weights = {\n  {");
  for (size_t cue = 0; cue < CQ_STRAND_CUES; ++cue) {
    print_row(network->hidden[cue], "    ");
  }
  puts("  },");
  print_row(network->output, "  ");
  puts("};");
}

int main(void)
{
  static learner state;
  static excerpt music;
  cq_random random = {1};
  for (size_t i = 0; i < WEIGHTS; ++i) {
    state.now.all[i] = 0.15F * (float)cq_random_normal(&random);
  }
  excerpts_open();
  for (int i = 0; i < EXCERPTS; ++i) {
    excerpts_draw(&random, &music);
    learn(&state, &music, &random, RATE * (1 - 0.8F * (float)i / (float)EXCERPTS));
  }
  excerpts_close();
  print(&state.mean.network);
  return 0;
}
