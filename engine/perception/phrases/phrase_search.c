#include "perception/phrases/phrase_search.h"

#include "consequent/base.h"

#include <math.h>

// F1 is highest when the threshold is about half of it.
static const double least_chance = 0.42;

// The search is spared for the two notes in five whose own cues score less. It would find one in
// ten thousand phrases there.
static const float hopeless = -4.0F;

// Writes each node's place in the window, and returns how many nodes there are.
static int choose_nodes(const cq_phrase_window* window, int places[CQ_PHRASE_NODES + 1])
{
  static const float taken = 1e6F;
  unsigned rivals = 0;
  const int count = CQ_MIN(window->count + 1, CQ_PHRASE_NODES);
  for (int node = 2; node < count; ++node) {
    int strongest = 0;
    float most = -INFINITY;
    for (int i = 1; i < window->count; ++i) {
      const float score = window->notes[i]->own.score - (float)(rivals >> (unsigned)i & 1U) * taken;
      strongest = score > most ? i : strongest;
      most = score > most ? score : most;
    }
    rivals |= 1U << (unsigned)strongest;
  }
  places[0] = -1;
  places[1] = 0;
  for (int node = 2; node < count; ++node, rivals &= rivals - 1) {
    places[node] = __builtin_ctz(rivals);
  }
  return count;
}

double cq_phrase_search(const cq_phrase_history* history, const cq_phrase_window* window,
                        const float* weights, cq_phrase_lattice* lattice)
{
  int places[CQ_PHRASE_NODES + 1] = {0};
  const int count = lattice->count = choose_nodes(window, places);
  for (int node = 1; node < count; ++node) {
    cq_start_cues(history, window->notes + places[node], window->count - places[node], weights,
                  &lattice->starts[node]);
  }
  lattice->starts[count] = (cq_cues){0};
  lattice->onward[count] = 1.0;
  lattice->odds[0][1] = 0.0;

  for (int from = count - 1; from >= 0; --from) {
    // A window seldom holds a whole phrase, so the one before a node is taken to be the open one.
    const cq_phrase_note* start = from ? window->notes[places[from]] : &history->start;
    const cq_phrase_size before[2] = {from ? cq_phrase_size_of(&history->start, start)
                                           : history->sizes[0],
                                      history->sizes[from == 0]};
    int32_t longest_gap = from ? 0 : history->longest_gap;
    int inner = places[from] + 1;
    lattice->onward[from] = 0.0;
    for (int to = from + 1; to <= count; ++to) {
      cq_cues* cues = &lattice->phrases[from][to];
      if (to < count) {
        for (; inner < places[to]; ++inner) {
          longest_gap = CQ_MAX(longest_gap, window->notes[inner]->gap);
        }
        cq_phrase_cues(start, window->notes[places[to]], longest_gap, before, weights, cues);
      } else {
        cq_open_phrase_cues(start, window->notes[window->count - 1], before[0], window->ended,
                            weights, cues);
      }
      lattice->odds[from][to] = expf(cues->score + lattice->starts[to].score);
      lattice->onward[from] += lattice->odds[from][to] * lattice->onward[to];
    }
  }
  return lattice->odds[0][1] * lattice->onward[1] / lattice->onward[0];
}

bool cq_phrase_settle(cq_phrase_history* history, const cq_phrase_window* window,
                      const float* weights)
{
  cq_phrase_lattice lattice;
  const bool starts = window->notes[0]->afresh ||
                      (window->notes[0]->own.score >= hopeless &&
                       cq_phrase_search(history, window, weights, &lattice) > least_chance);
  cq_phrase_history_settle(history, window->notes, window->count, starts);
  return starts;
}
