#include "memory/expectation/history.h"

#include "consequent/base.h"
#include "support/vectors.h"

#include <string.h>

enum {
  DRUM_ANCHOR = 50, // Within reach of the General MIDI kit, from 35
};

static const int32_t gaps[CQ_GAPS] = {
    0,    60,   80,   120,  160,  192,  240,  320,  360,  480,  600,  640,  720,  840,  960,  1200,
    1280, 1440, 1680, 1920, 2160, 2400, 2640, 2880, 3360, 3840, 4320, 4800, 5280, 5760, 6720, 7680};

const uint8_t cq_move_steps[CQ_MOVE_ELSEWHERE + 1] = {0,  1,  1,  2,  3,  3,  4,  4,  5,  6,  6,
                                                      7,  7,  8,  8,  9,  10, 10, 11, 11, 12, 12,
                                                      13, 14, 14, 15, 15, 16, 17, 17, 18, 19};

// Temperley's key profiles for melodies: the share of each degree, in major and in minor. With an
// empty octave either side, any two octaves can be read at once.
static const float profiles[2][3 * 12] = {
    {[12] = .184F, .001F, .155F, .003F, .191F, .109F, .005F, .214F, .001F, .078F, .004F, .055F},
    {[12] = .192F, .005F, .149F, .179F, .002F, .144F, .002F, .201F, .038F, .012F, .053F, .022F}};

// The index of the nearest of the gaps.
static int gap_index(cq_ticks gap)
{
  const int32_t bounded = (int32_t)CQ_CLAMP(gap, 0, gaps[CQ_GAPS - 1]);
  int above = 0;
  for (int n = 0; n < CQ_GAPS; n++) {
    above += gaps[n] < bounded;
  }
  return above - (above > 0 && 2 * bounded <= gaps[above - 1] + gaps[above]);
}

cq_tonality cq_tonality_told(cq_key key)
{
  cq_key_belief belief = {0};
  belief.of[key.tonic + (key.minor ? 12 : 0)] = 1;
  return cq_tonality_believed(&belief);
}

CQ_WIDE cq_tonality cq_tonality_believed(const cq_key_belief* belief)
{
  const int best = cq_key_belief_best(belief);
  cq_tonality tonality = {.key = (uint8_t)best, .sureness = belief->of[best]};
  uint32_t likely = 0;
  for (unsigned key = 0; key < CQ_KEYS; key++) {
    likely |= (uint32_t)(belief->of[key] > .01F) << key;
  }
  float two_octaves[24] = {0};
  for (; likely; likely &= likely - 1) {
    const int key = __builtin_ctz(likely);
    const float* from_c = &profiles[key / 12][12 - key % 12];
#pragma GCC unroll 6
    for (int n = 0; n < 24; n++) {
      two_octaves[n] += belief->of[key] * from_c[n];
    }
  }
  for (int n = 0; n < 12; n++) {
    tonality.fit[n] = two_octaves[n] + two_octaves[n + 12];
  }
  return tonality;
}

void cq_history_start(cq_history* line, bool drums)
{
  *line = (cq_history){.drums = drums};
  memset(line->pitch, UINT8_MAX, sizeof line->pitch);
  memset(line->move, CQ_MOVE_ELSEWHERE, sizeof line->move);
  memset(line->step, UINT8_MAX, sizeof line->step);
  memset(line->gap, CQ_GAPS - 1, sizeof line->gap);
}

int cq_history_anchor(const cq_history* line)
{
  return line->drums ? DRUM_ANCHOR : line->pitch[0];
}

int cq_history_move(const cq_history* line, int pitch)
{
  const int move = pitch - cq_history_anchor(line) + CQ_REACH;
  return move < 0 || move > CQ_MOVE_ELSEWHERE ? CQ_MOVE_ELSEWHERE : move;
}

uint32_t cq_history_bar(const cq_history* line, const cq_situation* place)
{
  const int32_t bar = cq_metre_bar(place->metre);
  if (!line->notes) {
    return 2 * place->in_bar < bar;
  }
  const cq_ticks passed = (place->onset - place->in_bar) - (line->last.onset - line->last.in_bar);
  return line->bars + (passed > 0 ? (uint32_t)((passed + bar / 2) / bar) : 0);
}

int cq_history_gap(const cq_history* line, const cq_situation* place)
{
  return line->notes ? gap_index(place->onset - line->last.onset) : CQ_GAPS - 1;
}

bool cq_history_rests(const cq_history* line, const cq_situation* place)
{
  // Longer than the two gaps before it, and not the long half of a dotted figure.
  const cq_ticks gap = place->onset - line->last.onset;
  return line->since_rest >= 4 && gap > gaps[line->gap[0]] && gap >= gaps[line->gap[1]] &&
         gap >= CQ_QUARTER &&
         cq_metre_accent(line->last.metre, line->last.in_bar) >= CQ_ACCENT_BEAT;
}

static void compare(uint8_t* restrict same, const uint8_t* restrict values, uint8_t value)
{
  for (int n = 0; n < CQ_HISTORY_NOTES; n++) {
    same[n] = (uint8_t)(2 * same[n] + (values[n] == value));
  }
}

static void prepend(uint8_t* values, uint8_t value)
{
  memmove(values + 1, values, CQ_HISTORY_NOTES - 1);
  values[0] = value;
}

static void note_landmarks(cq_history* line, const cq_situation* place, uint8_t pitch)
{
  if (!line->notes) {
    line->first = line->lowest = line->highest = pitch;
    line->on_downbeat = line->on_beat = line->before_rest = pitch;
    line->centre = pitch;
    line->first_spot = cq_spot(place);
    line->rested = place->onset;
  } else if (cq_history_rests(line, place)) {
    line->rested = place->onset;
    line->before_rest = line->pitch[0];
    line->since_rest = 0;
    line->rests = (uint8_t)CQ_MIN(line->rests + 1, UINT8_MAX);
  }
  line->since_rest = (uint8_t)CQ_MIN(line->since_rest + 1, UINT8_MAX);

  // The range closes in on a long line, or one stray note would stretch it for good.
  if (line->notes > CQ_HISTORY_NOTES && line->notes % 16 == 0 &&
      line->highest > line->lowest + 12) {
    line->lowest++;
    line->highest--;
  }
  line->lowest = CQ_MIN(line->lowest, pitch);
  line->highest = CQ_MAX(line->highest, pitch);
  line->on_downbeat = place->in_bar ? line->on_downbeat : pitch;
  line->on_beat = place->in_bar % cq_metre_beat(place->metre) ? line->on_beat : pitch;

  const float share = 1.F / (float)CQ_MIN(line->notes + 1, 24U);
  line->centre += share * ((float)pitch - line->centre);
  for (int n = 0; n < 12; n++) {
    // The floor keeps classes that are never heard out of the slow, subnormal numbers.
    line->heard[n] = line->heard[n] * (1 - share) + 1e-9F;
  }
  line->heard[pitch % 12] += share;
  line->classes |= (uint16_t)(1U << (pitch % 12U));
  for (unsigned n = 0; line->notes > CQ_HISTORY_NOTES / 2 && n < 12; n++) {
    line->classes &= (uint16_t) ~((line->heard[n] < .004F ? 1U : 0U) << n);
  }
}

CQ_WIDE void cq_history_push(cq_history* line, const cq_situation* place, uint8_t pitch)
{
  const uint8_t move = (uint8_t)(line->notes ? cq_history_move(line, pitch) : CQ_MOVE_ELSEWHERE);
  const uint8_t step = line->drums ? move : cq_move_steps[move];
  const uint8_t gap = (uint8_t)cq_history_gap(line, place);
  line->bars = cq_history_bar(line, place);
  note_landmarks(line, place, pitch);

  compare(line->same_pitch, line->pitch, pitch);
  compare(line->same_step, line->step, step);
  compare(line->same_gap, line->gap, gap);
  prepend(line->pitch, pitch);
  prepend(line->move, move);
  prepend(line->step, step);
  prepend(line->gap, gap);
  prepend(line->bar, (uint8_t)line->bars);
  memmove(line->spot + 1, line->spot, sizeof line->spot - sizeof line->spot[0]);
  line->spot[0] = cq_spot(place);
  line->last = *place;
  line->notes += line->notes < UINT32_MAX;
}
