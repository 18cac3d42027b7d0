#include "engine/perception/phrase_search.h"

#include "engine/support/array.h"

#include <math.h>

// F1 is highest when the threshold is about half of it.
static const double least_chance = 0.42;

// The search is spared for the two notes in five whose own cues score less. It would find one in
// ten thousand phrases there.
static const float hopeless = -4.0F;

static float score_of(const cq_cues* cues, const float* weights)
{
  float score = 0.0F;
  for (int i = 0; i < cues->count; ++i) {
    score += weights[cues->of[i]];
  }
  return score;
}

// Writes each node's place in the window, and returns how many nodes there are.
static int choose_nodes(const cq_phrase_window* window, const float* weights,
                        int places[CQ_PHRASE_NODES + 1])
{
  float scores[CQ_PHRASE_NODES + 1];
  const bool crowded = window->count >= CQ_PHRASE_NODES;
  int count = 2;
  places[0] = -1;
  places[1] = 0;
  for (int i = 1; i < window->count; ++i) {
    places[count] = i;
    scores[count++] = crowded ? score_of(&window->notes[i]->own, weights) : 0.0F;
    if (count > CQ_PHRASE_NODES) {
      int weakest = --count;
      for (int node = 2; node < count; ++node) {
        weakest = scores[node] < scores[weakest] ? node : weakest;
      }
      for (int node = weakest; node < count; ++node) {
        places[node] = places[node + 1];
        scores[node] = scores[node + 1];
      }
    }
  }
  return count;
}

double cq_phrase_search(const cq_phrase_history* history, const cq_phrase_window* window,
                        const float* weights, cq_phrase_lattice* lattice)
{
  int places[CQ_PHRASE_NODES + 1];
  const int count = lattice->count = choose_nodes(window, weights, places);
  float scores[CQ_PHRASE_NODES + 1] = {0};
  for (int node = 1; node < count; ++node) {
    lattice->starts[node] =
        cq_start_cues(history, window->notes + places[node], window->count - places[node]);
    scores[node] = score_of(&lattice->starts[node], weights);
  }
  lattice->starts[count].count = 0;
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
        *cues = cq_phrase_cues(start, window->notes[places[to]], longest_gap, before);
      } else {
        *cues =
            cq_open_phrase_cues(start, window->notes[window->count - 1], before[0], window->ended);
      }
      lattice->odds[from][to] = expf(score_of(cues, weights) + scores[to]);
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
                      (score_of(&window->notes[0]->own, weights) >= hopeless &&
                       cq_phrase_search(history, window, weights, &lattice) > least_chance);
  cq_phrase_history_settle(history, window->notes, window->count, starts);
  return starts;
}
