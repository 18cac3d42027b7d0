#include "memory/expectation/repetition.h"

#include "consequent/base.h"
#include "support/vectors.h"

// The likenesses.
enum {
  PITCHES,
  STEPS,
  GAPS,
  METRE,
  AGE
};

// The ballots.
enum {
  SAME_PITCH,
  SAME_CLASS,
  SAME_STEP,
  SAME_MOVE
};

// The gradient is shared among many votes, so factors take far larger steps than the mixer.
static const float factor_rate = 40;
static const float least_change = 1e-4F;
static const float least_factor = .002F;
static const float greatest_factor = 60;

enum {
  OPENING_NOTES = 4, // Of a line: they have ages of their own
  OPENING_AGES = 24, // The first of those
  KINDS = CQ_FACTORS / CQ_LIKENESSES
};

typedef int64_t halves __attribute__((vector_size(sizeof(cq_quad))));

// Sorts every earlier note by how it is like the one to come. The loop has no branch, so that
// compilers turn it into vector instructions.
static void liken(const cq_history* restrict line, const cq_situation* place,
                  cq_ballots* restrict ballots)
{
  const uint16_t spot = cq_spot(place);
  const uint8_t bar = (uint8_t)cq_history_bar(line, place);
  const uint8_t gap = (uint8_t)cq_history_gap(line, place);
  const uint16_t half = (uint16_t)(cq_metre_bar(place->metre) / (CQ_QUARTER / 24));
  const uint16_t across = (uint16_t)(spot >= half ? spot - half : spot + half);
  for (int n = 0; n < CQ_HISTORY_NOTES; n++) {
    const uint8_t bars = (uint8_t)(bar - line->bar[n]);
    const uint8_t far = (uint8_t)(bars > 15 ? 12 + (bars & 3U) : bars);
    const uint8_t near = (uint16_t)(spot - line->spot[n] + 24) <= 48;
    // It lies elsewhere in the bar (0), near the spot (1), on it (2) or half a bar from it (3).
    const uint8_t lie = (near + (line->spot[n] == spot) + 3 * (line->spot[n] == across)) & 3;
    const uint8_t pitches = line->same_pitch[n];
    const uint8_t steps = line->same_step[n];
    const uint8_t gaps = line->same_gap[n];
    const uint8_t aligned = lie == 2;
    ballots->likeness[PITCHES][n] = (uint8_t)((pitches % 32) + 32 * (pitches >= 224));
    ballots->likeness[STEPS][n] =
        (uint8_t)((steps % 16) + 16 * (steps >= 240) + 32 * (pitches % 2));
    ballots->likeness[GAPS][n] =
        (uint8_t)((gaps % 8) + 8 * (gaps == UINT8_MAX) + 16 * aligned + 32 * (line->gap[n] == gap));
    ballots->likeness[METRE][n] = (uint8_t)(lie * 16 + far);
    ballots->likeness[AGE][n] = (uint8_t)(n < 16 ? n : 15 + n / 16);
  }
  // Later phrases often begin as the first did, whatever came before them.
  if (line->notes > 2 * OPENING_NOTES && line->notes <= CQ_HISTORY_NOTES) {
    const unsigned resting = cq_history_rests(line, place);
    for (unsigned n = 0; n < OPENING_NOTES; n++) {
      ballots->likeness[AGE][line->notes - 1 - n] = (uint8_t)(OPENING_AGES + 2 * n + resting);
    }
  }
}

static void tally(const cq_history* line, cq_ballots* ballots)
{
  float classes[12] = {0};
  float steps[CQ_SYMBOLS] = {0};
  const int anchor = cq_history_anchor(line);
  for (int n = 0; n < ballots->voters; n++) {
    const cq_quad vote = ballots->votes[n];
    const unsigned move = (unsigned)(line->pitch[n] - anchor + CQ_REACH);
    ballots->tallies[SAME_PITCH].at[CQ_MIN(move, CQ_MOVE_ELSEWHERE)] += vote[SAME_PITCH];
    classes[line->pitch[n] % 12] += vote[SAME_CLASS];
    steps[cq_move_steps[line->move[n]]] += vote[SAME_STEP];
    ballots->tallies[SAME_MOVE].at[line->move[n]] += vote[SAME_MOVE];
  }
  int pitch_class = (anchor + 24 - CQ_REACH) % 12;
  for (int move = 0; move < CQ_MOVE_ELSEWHERE; move++) {
    ballots->tallies[SAME_CLASS].at[move] = classes[pitch_class];
    ballots->tallies[SAME_STEP].at[move] = steps[cq_move_steps[move]];
    pitch_class = pitch_class == 11 ? 0 : pitch_class + 1;
  }
}

CQ_WIDE void cq_repetition_consult(const cq_repetition* repetition, const cq_history* line,
                                   const cq_situation* place, cq_ballots* ballots,
                                   cq_evidence* evidence)
{
  ballots->voters = (int)CQ_MIN(line->notes, CQ_HISTORY_NOTES);
  ballots->first_expert = evidence->expert_count;
  liken(line, place, ballots);
  for (int n = 0; n < ballots->voters; n++) {
    cq_quad vote = {1, 1, 1, 1};
#pragma GCC unroll 5
    for (int l = 0; l < CQ_LIKENESSES; l++) {
      vote *= repetition->factors[l * KINDS + ballots->likeness[l][n]];
    }
    ballots->votes[n] = vote;
  }
  for (int b = 0; b < CQ_BALLOTS; b++) {
    ballots->tallies[b] = (cq_row){0};
  }
  tally(line, ballots);

  for (int b = 0; b < CQ_BALLOTS; b++) {
    cq_row* opinion = &evidence->opinions[evidence->expert_count++];
    cq_vector tops = {0};
    CQ_EACH_PART(p)
    {
      opinion->parts[p] = cq_vector_log2(1 + ballots->tallies[b].parts[p]);
      tops = cq_vector_max(tops, opinion->parts[p]);
    }
    cq_evidence_amount(evidence, cq_vector_greatest(tops) / 8);
  }
}

static cq_quad bounded(cq_quad factor)
{
  for (int b = 0; b < CQ_BALLOTS; b++) {
    factor[b] = factor[b] > least_factor ? factor[b] : least_factor;
  }
  for (int b = 0; b < CQ_BALLOTS; b++) {
    factor[b] = factor[b] < greatest_factor ? factor[b] : greatest_factor;
  }
  return factor;
}

void cq_repetition_bound(cq_repetition* repetition)
{
  for (int n = 0; n < CQ_FACTORS; n++) {
    repetition->factors[n] = bounded(repetition->factors[n]);
  }
}

CQ_WIDE void cq_repetition_adapt(cq_repetition* repetition, const cq_history* line,
                                 const cq_ballots* ballots, const cq_mixture* mixture,
                                 const cq_row* error, float rate)
{
  // The gain from one more vote for each symbol.
  cq_row gains[CQ_BALLOTS];
  for (int b = 0; b < CQ_BALLOTS; b++) {
    const float step = rate * factor_rate * mixture->trust.at[ballots->first_expert + b];
    CQ_EACH_PART(p)
    {
      gains[b].parts[p] = step * error->parts[p] / (1 + ballots->tallies[b].parts[p]);
    }
  }
  float classes[12] = {0};
  float steps[CQ_SYMBOLS] = {0};
  const int anchor = cq_history_anchor(line);
  for (int move = 0; move < CQ_MOVE_ELSEWHERE; move++) {
    classes[(anchor + 24 - CQ_REACH + move) % 12] += gains[SAME_CLASS].at[move];
    steps[cq_move_steps[move]] += gains[SAME_STEP].at[move];
  }
  // Few changes matter, and which cannot be foreseen, so they are listed without a branch.
  cq_quad changes[CQ_HISTORY_NOTES];
  uint8_t voters[CQ_HISTORY_NOTES];
  int count = 0;
  for (int n = 0; n < ballots->voters; n++) {
    const unsigned move = (unsigned)(line->pitch[n] - anchor + CQ_REACH);
    const cq_quad gain = {gains[SAME_PITCH].at[CQ_MIN(move, CQ_MOVE_ELSEWHERE)],
                          classes[line->pitch[n] % 12], steps[cq_move_steps[line->move[n]]],
                          gains[SAME_MOVE].at[line->move[n]]};
    const cq_quad change = gain * ballots->votes[n];
    const halves matters = (halves)(change * change > least_change * least_change);
    changes[count] = 1 + change;
    voters[count] = (uint8_t)n;
    count += (matters[0] | matters[1]) != 0;
  }
  for (int n = 0; n < count; n++) {
#pragma GCC unroll 5
    for (int l = 0; l < CQ_LIKENESSES; l++) {
      cq_quad* factor = &repetition->factors[l * KINDS + ballots->likeness[l][voters[n]]];
      *factor = bounded(*factor * changes[n]);
    }
  }
}
