#include "perception/voices/strand_search.h"

#include "consequent/base.h"

#include <string.h>

// A reading this far behind the best hardly ever recovers.
static const float hopeless = 4;

enum {
  NEW_STRAND = 1,       // Its bit in a set
  SOLO_NOTES = 4,       // From this many notes alone, a line is a solo, whatever its leaps
  LONGEST_REST = 20000, // Milliseconds that a strand waits while others play
};

// A reading, with the note given to one of its strands.
typedef struct {
  uint64_t others; // The strands that stay as they are
  float score;
  uint8_t reading;
  uint8_t strand;
} move;

static uint64_t bit_of(int strand)
{
  return UINT64_C(1) << (unsigned)strand;
}

static uint64_t strands_in_use(const cq_strand_search* search)
{
  uint64_t used = 0;
  for (unsigned r = 0; r < search->count; ++r) {
    used |= search->readings[r].strands;
  }
  return used;
}

static void end_strand(cq_strand_search* search, int strand)
{
  for (cq_reading* each = search->readings; each < search->readings + search->count; ++each) {
    uint8_t* finger = memchr(each->fingers, strand, CQ_STRANDS);
    if (finger) {
      *finger = 0;
      each->strands &= ~bit_of(strand);
    }
  }
}

void cq_strand_search_begin(cq_strand_search* search, const cq_onset_group* group)
{
  const uint32_t last_onset = search->onset;
  search->onset = group->strikes[0].onset;
  search->count = CQ_MAX(search->count, 1);
  bool alone = group->count == 1;
  for (uint64_t left = strands_in_use(search); left; left &= left - 1) {
    cq_strand* strand = &search->pool[__builtin_ctzll(left)];
    // A key that was up before a late note was struck only seems to overlap it.
    if (cq_strand_sounds(strand, search->onset) &&
        cq_since(search->onset, strand->last.release) <= group->strikes[0].late) {
      strand->last.release = search->onset;
    }
    alone &= !cq_strand_sounds(strand, search->onset);
    strand->missed =
        (uint8_t)CQ_MIN(strand->missed + !cq_strand_sounds(strand, last_onset), UINT8_MAX);
    if (cq_since(strand->last.end, last_onset) > LONGEST_REST) {
      end_strand(search, __builtin_ctzll(left));
    }
  }
  search->alone = alone ? CQ_MIN(search->alone + 1, SOLO_NOTES) : 0;
}

static uint64_t open_strands(const cq_strand_search* search, bool every_finger_down)
{
  uint64_t open = search->alone && search->readings[0].strands ? 0 : NEW_STRAND;
  for (uint64_t left = strands_in_use(search); left; left &= left - 1) {
    const cq_strand* strand = &search->pool[__builtin_ctzll(left)];
    bool is_open = !cq_strand_sounds(strand, search->onset);
    if (search->alone == SOLO_NOTES) {
      is_open = strand->number + 1 == search->notes;
    } else if (every_finger_down) {
      is_open = strand->last.onset != search->onset; // A note of an earlier group gives way
    }
    open |= is_open * bit_of(__builtin_ctzll(left));
  }
  return open;
}

// Returns the other strands of the best reading that has this one. Its cues compare it with those.
static uint64_t rivals_of(const cq_strand_search* search, int strand)
{
  const cq_reading* reading = search->readings;
  while (strand && !(reading->strands & bit_of(strand))) {
    ++reading;
  }
  return reading->strands & ~bit_of(strand);
}

CQ_WIDE void cq_strand_search_score(const cq_strand_search* search, const cq_onset_group* group,
                                    const cq_figures* figures, const float* weights,
                                    cq_strand_scores* scores)
{
  const cq_perceptron network = cq_strand_network(weights);
  float cues[CQ_STRAND_CUES];
  scores->texture = cq_texture_cues(search->pool, search->readings[0].strands, group, cues);
  const int still_to_place = (int)(group->count - group->index - 1);
  scores->open = open_strands(search, scores->texture.above + scores->texture.below ==
                                          CQ_STRANDS + still_to_place);
  if (__builtin_popcountll(scores->open) == 1) {
    scores->scores[__builtin_ctzll(scores->open)] = 0;
    return;
  }
  cq_hidden_layer shared = {0};
  cq_perceptron_feed(network, cues, 0, CQ_TEXTURE_CUES, &shared);
  for (uint64_t left = scores->open; left; left &= left - 1) {
    const int strand = __builtin_ctzll(left);
    cq_strand_cues(&search->pool[strand], search->pool, rivals_of(search, strand), group,
                   scores->texture, figures, cues);
    cq_hidden_layer hidden;
    cq_floats_copy(hidden.at, shared.at, network.units);
    cq_perceptron_feed(network, cues, CQ_TEXTURE_CUES, CQ_STRAND_CUES, &hidden);
    scores->scores[strand] = cq_perceptron_output(network, &hidden, 0);
  }
}

// Sorts a move in among the best so far, and returns how many those are now. Of moves that leave
// the same other strands only the best is kept, since they have all but the same future.
static unsigned rank_move(move best[CQ_READINGS + 1], unsigned count, move next)
{
  unsigned place = 0;
  while (place < count && best[place].others != next.others) {
    ++place;
  }
  if (place < count && best[place].score >= next.score) {
    return count;
  }
  count += place == count && count < CQ_READINGS;
  for (; place && best[place - 1].score < next.score; --place) {
    best[place] = best[place - 1];
  }
  best[place] = next;
  return count;
}

static unsigned choose_moves(const cq_strand_search* search, const cq_strand_scores* scores,
                             move best[CQ_READINGS + 1])
{
  unsigned count = 0;
  float least = -INFINITY;
  for (uint8_t r = 0; r < search->count; ++r) {
    const cq_reading* reading = &search->readings[r];
    const bool finger_free = __builtin_popcountll(reading->strands) < CQ_STRANDS;
    for (uint64_t left = (reading->strands | finger_free) & scores->open; left; left &= left - 1) {
      const uint8_t strand = (uint8_t)__builtin_ctzll(left);
      const float score = reading->score + scores->scores[strand];
      if (score > least) {
        count =
            rank_move(best, count, (move){reading->strands & ~bit_of(strand), score, r, strand});
        least = count == CQ_READINGS ? best[count - 1].score : best[0].score - hopeless;
      }
    }
  }
  while (count > 1 && best[count - 1].score <= best[0].score - hopeless) {
    --count;
  }
  return count;
}

// Whether two strands end on the same note, or are both new.
static bool end_alike(const cq_strand* a, const cq_strand* b)
{
  return a == b || (a->notes && b->notes && a->number == b->number);
}

CQ_WIDE void cq_strand_search_advance(cq_strand_search* search, const cq_onset_group* group,
                                      cq_figures* figures, const cq_strand_scores* scores)
{
  // Each new reading may need a place in the pool.
  while (__builtin_popcountll(strands_in_use(search)) + CQ_READINGS >= CQ_STRAND_POOL) {
    --search->count;
  }
  const cq_strike* strike = &group->strikes[group->index];
  cq_strand* pool = search->pool;
  uint64_t unused = ~(strands_in_use(search) | NEW_STRAND);
  move moves[CQ_READINGS + 1] = {0};
  cq_reading before[CQ_READINGS];
  memcpy(before, search->readings, search->count * sizeof *before);
  search->count = choose_moves(search, scores, moves);
  if (figures) {
    cq_figures_learn(figures, &pool[moves[0].strand], strike);
  }
  uint8_t made[CQ_READINGS] = {0};
  for (unsigned r = 0; r < search->count; ++r) {
    // Readings that link the same two notes share the strand that the best of them makes.
    unsigned first = 0;
    while (!end_alike(&pool[moves[first].strand], &pool[moves[r].strand])) {
      ++first;
    }
    if (first == r) {
      made[r] = (uint8_t)__builtin_ctzll(unused);
      unused &= unused - 1;
      pool[made[r]] =
          cq_strand_extended(pool[moves[r].strand], strike, scores->texture, search->notes);
    }
    cq_reading* reading = &search->readings[r];
    *reading = before[moves[r].reading];
    uint8_t* finger = memchr(reading->fingers, moves[r].strand, CQ_STRANDS);
    reading->choices[search->notes % CQ_OPEN_CHOICES] =
        (cq_strand_choice){(uint8_t)(finger - reading->fingers) & 0x7FU, !moves[r].strand};
    *finger = made[first];
    reading->strands = moves[r].others | bit_of(made[first]);
    reading->parent = moves[r].reading;
    reading->extended = moves[r].strand;
    reading->score = moves[r].score - moves[0].score;
  }
  ++search->notes;
}

void cq_strand_search_settle(cq_strand_search* search, uint32_t number)
{
  const unsigned finger = cq_strand_search_choice(search, number).finger;
  unsigned kept = 1;
  for (unsigned r = 1; r < search->count; ++r) {
    if (search->readings[r].choices[number % CQ_OPEN_CHOICES].finger == finger) {
      search->readings[kept++] = search->readings[r];
    }
  }
  search->count = kept;
}
