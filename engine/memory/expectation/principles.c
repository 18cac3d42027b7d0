#include "memory/expectation/principles.h"

#include "consequent/base.h"
#include "support/vectors.h"

#include <stdlib.h>
#include <string.h>

// Temperley's variances, in semitones squared.
static const float proximity_variance = 7.2F;
static const float range_variance = 29;

// Where lines tend to start.
static const float central_pitch = 65;

// Narmour's smallest leap.
enum {
  LEAP = 6
};

static const cq_row intervals = {{-15, -14, -13, -12, -11, -10, -9, -8, -7, -6, -5,
                                  -4,  -3,  -2,  -1,  0,   1,   2,  3,  4,  5,  6,
                                  7,   8,   9,   10,  11,  12,  13, 14, 15, 16}};

// A bell curve in bits, with heavier tails than Temperley's normal ones: melodies do leap.
CQ_INLINE cq_vector bell(cq_vector distance, float variance)
{
  return -2 * cq_vector_log2(1 + distance * distance * (1 / (3 * variance)));
}

// Gives each move the value of its pitch class.
static void by_class(const float classes[12], int anchor, cq_row* row)
{
  float octaves[48];
  for (size_t n = 0; n < 4; n++) {
    memcpy(octaves + 12 * n, classes, 12 * sizeof(float));
  }
  memcpy(row->at, octaves + (anchor + 24 - CQ_REACH) % 12, sizeof row->at);
}

CQ_WIDE void cq_principles_consult(const cq_history* line, const cq_situation* place,
                                   cq_evidence* evidence, cq_row* probabilities)
{
  enum {
    PROXIMITY,
    RANGE,
    KEY,
    IMPLICATION,
    HARMONY,
    CHORD
  };
  cq_row* opinions =
      memset(evidence->opinions + evidence->expert_count, 0, CQ_PRINCIPLES * sizeof(cq_row));
  evidence->expert_count += CQ_PRINCIPLES;
  *probabilities = (cq_row){0};
  if (!line->drums) {
    const int anchor = line->pitch[0];
    const int implicative = line->move[0] == CQ_MOVE_ELSEWHERE ? 0 : line->move[0] - CQ_REACH;
    const float implied = (float)implicative * (abs(implicative) < LEAP ? .5F : -.3F);
    by_class(place->tonality.fit, anchor, &opinions[KEY]);
    opinions[KEY].at[CQ_MOVE_ELSEWHERE] = 1.F / 12;
    CQ_EACH_PART(p)
    {
      const cq_vector interval = intervals.parts[p];
      opinions[PROXIMITY].parts[p] = bell(interval, proximity_variance);
      opinions[RANGE].parts[p] = bell(interval + ((float)anchor - line->centre), range_variance);
      opinions[KEY].parts[p] = cq_vector_log2(opinions[KEY].parts[p] * 12 + .03F);
      opinions[IMPLICATION].parts[p] = bell(interval - implied, range_variance);
      probabilities->parts[p] =
          opinions[PROXIMITY].parts[p] + opinions[RANGE].parts[p] + opinions[KEY].parts[p];
    }
  }
  if (place->sounding && !line->drums) {
    // In bits, for each interval class above a note that is held: thirds and sixths blend.
    static const float consonance[12] = {0, -2, -1, 1, 1, .5F, -1, .5F, 1, 1, -1, -2};
    float blend[12] = {0};
    for (unsigned held = 0; held < 12; held++) {
      for (unsigned n = 0; (place->sounding >> held & 1U) && n < 12; n++) {
        blend[(held + n) % 12] += consonance[n];
      }
    }
    by_class(blend, cq_history_anchor(line), &opinions[HARMONY]);
    opinions[HARMONY].at[CQ_MOVE_ELSEWHERE] = 0;
  }
  if (cq_chord_told(place) && !line->drums) {
    // In bits: a note of the chord is likelier, and one a semitone above such a note grates.
    const unsigned classes = cq_chord_told(place);
    float fit[12];
    for (int n = 0; n < 12; n++) {
      fit[n] = cq_has_class(classes, n) ? 2.F : cq_has_class(classes, n - 1) ? -1.F : 0;
    }
    by_class(fit, cq_history_anchor(line), &opinions[CHORD]);
    opinions[CHORD].at[CQ_MOVE_ELSEWHERE] = 0;
  }
  cq_row_softmax(probabilities);
}

CQ_WIDE void cq_principles_spread(const cq_history* line, const cq_situation* place,
                                  const cq_row* moves, float pitches[CQ_PITCHES])
{
  const int anchor = cq_history_anchor(line);
  float fit[24];
  for (int n = 0; n < 24; n++) {
    fit[n] = line->drums ? .01F : place->tonality.fit[n % 12] + .01F;
  }
  cq_vector* far = (cq_vector*)pitches;
  cq_vector distance = intervals.parts[0] + (float)(CQ_REACH - anchor);
  CQ_EACH_VECTOR(v, CQ_PITCHES)
  {
    const cq_vector nearness = 400 / (100 + distance * distance);
    far[v] = ((const cq_vector*)fit)[v % (24 / CQ_LANES)] * (nearness * nearness);
    distance += CQ_LANES;
  }
  for (unsigned n = 0; n < CQ_MIN(line->notes, 32U); n++) {
    pitches[line->pitch[n]] += .3F;
  }
  const int low = CQ_MAX(anchor - CQ_REACH, 0);
  const int high = CQ_MIN(anchor + CQ_REACH, CQ_PITCHES - 1);
  memset(pitches + low, 0, (size_t)(high - low + 1) * sizeof(float));

  cq_sums far_sum = {0};
  CQ_EACH_VECTOR(v, CQ_PITCHES)
  {
    cq_sums_add(&far_sum, v, far[v]);
  }
  // Moves may lead off the keyboard.
  float possible = moves->at[CQ_MOVE_ELSEWHERE];
  for (int pitch = low; pitch <= high; pitch++) {
    possible += moves->at[pitch - anchor + CQ_REACH];
  }
  const float scale = 1 / possible;
  const float far_scale = scale * moves->at[CQ_MOVE_ELSEWHERE] / cq_sums_total(&far_sum);
  CQ_EACH_VECTOR(v, CQ_PITCHES)
  {
    far[v] *= far_scale;
  }
  for (int pitch = low; pitch <= high; pitch++) {
    pitches[pitch] = scale * moves->at[pitch - anchor + CQ_REACH];
  }
}

void cq_principles_open(const cq_situation* place, float pitches[CQ_PITCHES])
{
  float sum = 0;
  for (int pitch = 0; pitch < CQ_PITCHES; pitch++) {
    const float distance = (float)pitch - central_pitch;
    const float nearness = 1 / (1 + distance * distance / (3 * range_variance));
    pitches[pitch] = nearness * nearness * (place->tonality.fit[pitch % 12] + .003F);
    sum += pitches[pitch];
  }
  for (int pitch = 0; pitch < CQ_PITCHES; pitch++) {
    pitches[pitch] /= sum;
  }
}
