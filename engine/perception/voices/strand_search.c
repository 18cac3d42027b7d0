#include "perception/voices/strand_search.h"

#include "consequent/base.h"

#include <string.h>

const float cq_strand_weights[CQ_STRAND_WEIGHTS] = {
#include "perception/voices/strand_weights.generated.inc"
};

// A reading this far behind the best hardly ever recovers.
static const float HOPELESS = 4;

enum {
  SOLO_NOTES = 4,       // From this many notes alone, a line is a solo, whatever its leaps
  LONGEST_REST = 20000, // Milliseconds that a strand waits while others play
};

void cq_strand_search_init(cq_strand_search* search)
{
  memset(search, 0, sizeof *search);
  search->count = 1;
}

static uint32_t end_hash(const cq_strand* strand)
{
  return strand->notes ? (uint32_t)cq_mix((uint8_t)strand->interval, strand->number) : 0;
}

void cq_strand_search_begin(cq_strand_search* search, const cq_onset_group* group)
{
  search->last_onset = search->onset;
  search->onset = group->strikes[0].onset;
  bool alone = group->count == 1;
  for (unsigned r = 0; r < search->count; ++r) {
    cq_reading* reading = &search->readings[r];
    for (cq_strand* strand = reading->strands; strand < reading->strands + CQ_STRANDS; ++strand) {
      if (!strand->notes) {
        continue;
      }
      // A key that was up before a late note was struck only seems to overlap it.
      if (cq_strand_sounds(strand, search->onset) &&
          cq_since(search->onset, strand->last.release) <= group->strikes[0].late) {
        strand->last.release = search->onset;
      }
      alone = alone && !cq_strand_sounds(strand, search->onset);
      if (strand->missed < UINT8_MAX && !cq_strand_sounds(strand, search->last_onset)) {
        ++strand->missed;
      }
      if (cq_since(strand->last.end, search->last_onset) > LONGEST_REST) {
        reading->ends -= end_hash(strand);
        strand->notes = 0;
      }
    }
  }
  search->alone = alone ? CQ_MIN(search->alone + 1, SOLO_NOTES) : 0;
}

// Lists the strands that may take the note.
static unsigned open_strands(const cq_strand_search* search, const cq_strand* strands,
                             unsigned open[CQ_STRANDS])
{
  unsigned count = 0;
  unsigned unused = CQ_STRANDS;
  for (unsigned i = 0; i < CQ_STRANDS; ++i) {
    if (!strands[i].notes) {
      unused = CQ_MIN(unused, i);
    } else if (search->alone == SOLO_NOTES ? strands[i].number + 1 == search->notes
                                           : !cq_strand_sounds(&strands[i], search->onset)) {
      open[count++] = i;
    }
  }
  if (unused < CQ_STRANDS && !(search->alone && count)) {
    open[count++] = unused;
  }
  // With more keys down than fingers, a note from an earlier group gives way.
  const bool crowded = !count;
  for (unsigned i = 0; crowded && i < CQ_STRANDS; ++i) {
    if (strands[i].last.onset != search->onset) {
      open[count++] = i;
    }
  }
  return count;
}

// The readings differ in few strands, so a strand's own cues are weighed once for all that have it.
enum {
  SHARED = 32
};
typedef struct {
  const cq_strand* strands[SHARED]; // By the number of their last note
  cq_hidden_layer sums[SHARED];
} weighed_strands;

static const cq_hidden_layer* weigh_once(weighed_strands* weighed, const cq_strand* strand,
                                         const cq_strike* strike, const cq_figures* figures,
                                         cq_perceptron network)
{
  static const cq_hidden_layer unused = {0};
  if (!strand->notes) {
    return &unused;
  }
  const unsigned place = (2 * strand->number + strand->figure % 2U) % SHARED;
  if (!weighed->strands[place] || !cq_strands_alike(weighed->strands[place], strand)) {
    float cues[CQ_STRAND_CUES];
    cq_strand_own_cues(strand, strike, figures, cues);
    cq_floats_copy(weighed->sums[place].at, unused.at, network.units);
    cq_perceptron_feed(network, cues, 0, CQ_OWN_CUES, &weighed->sums[place]);
    weighed->strands[place] = strand;
  }
  return &weighed->sums[place];
}

CQ_WIDE size_t cq_strand_search_propose(const cq_strand_search* search, const cq_onset_group* group,
                                        const cq_figures* figures, const float* weights,
                                        cq_strand_move moves[CQ_MOST_STRAND_MOVES])
{
  const cq_perceptron network = cq_strand_network(weights);
  weighed_strands weighed;
  memset((void*)weighed.strands, 0, sizeof weighed.strands);
  size_t count = 0;
  for (unsigned r = 0; r < search->count; ++r) {
    const cq_reading* reading = &search->readings[r];
    unsigned open[CQ_STRANDS];
    const unsigned choices = open_strands(search, reading->strands, open);
    for (unsigned i = 0; i < choices; ++i) {
      cq_strand_move* move = &moves[count++];
      *move = (cq_strand_move){.score = reading->score,
                               .ends = reading->ends - end_hash(&reading->strands[open[i]]),
                               .reading = (uint8_t)r,
                               .strand = (uint8_t)open[i]};
      if (search->count > 1 || choices > 1) {
        float cues[CQ_STRAND_CUES];
        const cq_hidden_layer* own = weigh_once(&weighed, &reading->strands[open[i]],
                                                &group->strikes[group->index], figures, network);
        cq_strand_other_cues(reading->strands, open[i], group, cues);
        cq_hidden_layer hidden;
        cq_floats_copy(hidden.at, own->at, network.units);
        cq_perceptron_feed(network, cues, CQ_OWN_CUES, CQ_STRAND_CUES, &hidden);
        move->score += cq_perceptron_output(network, &hidden, 0);
      }
    }
  }
  return count;
}

// Brings the best moves to the front. Of those that leave the same notes to be carried on, only the
// best is kept, since they have all but the same future.
static unsigned select_moves(cq_strand_move* moves, size_t count)
{
  unsigned kept = 0;
  for (; kept < CQ_READINGS && kept < count; ++kept) {
    size_t best = kept;
    for (size_t i = kept + 1; i < count; ++i) {
      best = moves[i].score > moves[best].score ? i : best;
    }
    const cq_strand_move move = moves[best];
    moves[best] = moves[kept];
    moves[kept] = move;
    size_t left = kept + 1;
    for (size_t i = left; i < count; ++i) {
      if (moves[i].ends != move.ends && moves[i].score > moves[0].score - HOPELESS) {
        moves[left++] = moves[i];
      }
    }
    count = left;
  }
  return kept;
}

void cq_strand_search_advance(cq_strand_search* search, const cq_onset_group* group,
                              cq_figures* figures, cq_strand_move* moves, size_t count)
{
  const cq_strike* strike = &group->strikes[group->index];
  // A lone move, as in a plain melody, is made in place.
  cq_reading copies[CQ_READINGS];
  const cq_reading* before = count > 1
                                 ? memcpy(copies, search->readings, search->count * sizeof *copies)
                                 : search->readings;
  search->count = select_moves(moves, count);
  if (figures) {
    cq_figures_learn(figures, &before[moves[0].reading].strands[moves[0].strand], strike);
  }
  for (unsigned r = 0; r < search->count; ++r) {
    cq_reading* reading = &search->readings[r];
    if (before == copies) {
      *reading = before[moves[r].reading];
    }
    cq_strand* strand = &reading->strands[moves[r].strand];
    reading->choices[search->notes % CQ_OPEN_CHOICES] =
        (cq_strand_choice){.strand = moves[r].strand & 0x7FU, .starts = !strand->notes};
    cq_strand_extend(reading->strands, moves[r].strand, group, search->notes);
    reading->ends = moves[r].ends + end_hash(strand);
    reading->score = moves[r].score - moves[0].score;
  }
  ++search->notes;
}

void cq_strand_search_settle(cq_strand_search* search, uint32_t number)
{
  const unsigned strand = cq_strand_search_choice(search, number).strand;
  unsigned kept = 1;
  for (unsigned r = 1; r < search->count; ++r) {
    if (search->readings[r].choices[number % CQ_OPEN_CHOICES].strand == strand) {
      if (kept != r) {
        search->readings[kept] = search->readings[r];
      }
      ++kept;
    }
  }
  search->count = kept;
}
