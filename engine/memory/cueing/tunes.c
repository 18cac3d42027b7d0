#include "memory/cueing/tunes.h"

enum {
  MOST_PLACES = 256 // The latest of each terminal, which bounds the work
};

static cq_move move_between(const cq_tone* from, const cq_tone* to)
{
  return (cq_move){.wait = (int16_t)CQ_CLAMP(to->onset - from->onset, 1, CQ_LONGEST_BED),
                   .semitones = (int16_t)(to->pitch - from->pitch)};
}

bool cq_tunes_add(cq_tunes* tunes, const cq_tone* tone)
{
  cq_move* moves = cq_grow(tunes->moves, &tunes->capacity, tunes->count + 1, sizeof(cq_move));
  if (!moves) {
    return false;
  }
  const bool opens = tunes->count == tunes->finished;
  moves[tunes->count++] = opens ? (cq_move){0} : move_between(&tunes->last, tone);
  tunes->moves = moves;
  tunes->last = *tone;
  return true;
}

// How many of a line's last moves are those that lead to a place.
static size_t match(const cq_tunes* tunes, size_t place, const cq_tone* line, size_t count)
{
  size_t matched = 0;
  for (const cq_tone* tone = &line[count - 1]; tone > line; --tone, ++matched) {
    const cq_move heard = move_between(tone - 1, tone);
    const cq_move* learnt = &tunes->moves[place - matched];
    if (heard.wait != learnt->wait || heard.semitones != learnt->semitones) {
      break;
    }
  }
  return matched;
}

// The line may have been segmented otherwise when it was learnt, so every run of its notes that
// reaches a terminal is a cue.
cq_tune_sequel cq_tunes_recall(const cq_tunes* tunes, const cq_graph* graph, const cq_tone* line,
                               size_t count, size_t most)
{
  cq_tune_sequel best = {0};
  for (size_t first = 0; first < count; ++first) {
    cq_position at = cq_graph_root(CQ_PITCH, 0);
    for (size_t last = first + 1; last < count && at.tiers[CQ_SCHEMA]; ++last) {
      const cq_descriptor move = cq_describe(CQ_PITCH, NULL, &line[last - 1], &line[last]);
      at = cq_graph_infer(graph, at, &move);
      uint32_t link = graph->nodes[at.tiers[CQ_INVARIANCE]].place;
      for (int tried = 0; link && tried < MOST_PLACES; ++tried, link = tunes->moves[link].link) {
        const size_t next = link + count - last;
        const bool goes_on = next < tunes->finished && tunes->moves[next].wait;
        const size_t matched = goes_on ? match(tunes, next - 1, line, count) : 0;
        if (matched > best.matched) {
          best = (cq_tune_sequel){matched, &tunes->moves[next], 0};
        }
      }
    }
  }
  while (best.moves && best.count < most &&
         best.moves + best.count < tunes->moves + tunes->finished && best.moves[best.count].wait) {
    ++best.count;
  }
  return best;
}
