#include "perception/key/mode_induction.h"

#include "consequent/base.h"

#include <math.h>

// The deviation of the supports, as a share of the chroma, in a tune that uses a whole major scale.
static const float diatonic_deviation = 0.15F;

void cq_chroma_add(float chroma[12], int pitch, float duration)
{
  static const struct {
    int interval;
    float weight;
  } harmonics[] = {{0, 3.16F}, {12, 1.0F},  {19, 0.7F},  {24, 0.52F}, {28, 0.39F},
                   {31, 0.3F}, {34, 0.22F}, {36, 0.15F}, {38, 0.09F}};
  for (unsigned i = 0; i < CQ_COUNT(harmonics); ++i) {
    chroma[(pitch + harmonics[i].interval) % 12] += duration * harmonics[i].weight;
  }
}

void cq_mode_supports(const float chroma[12], int centre, float supports[CQ_CHURCH_MODES])
{
  // From the brightest mode to the darkest, each mask is the last with one note flattened.
  static const struct {
    cq_church_mode mode;
    int flattened;
  } darker[] = {{CQ_IONIAN, 6},  {CQ_MIXOLYDIAN, 11}, {CQ_DORIAN, 4},
                {CQ_AEOLIAN, 9}, {CQ_PHRYGIAN, 2},    {CQ_LOCRIAN, 7}};
  float above[12];
  for (int i = 0; i < 12; ++i) {
    above[i] = chroma[centre + i < 12 ? centre + i : centre + i - 12];
  }
  float support = above[0] + above[2] + above[4] + above[6] + above[7] + above[9] + above[11];
  supports[CQ_LYDIAN] = support;
  for (int i = 0; i < CQ_CHURCH_MODES - 1; ++i) {
    support += above[darker[i].flattened - 1] - above[darker[i].flattened];
    supports[darker[i].mode] = support;
  }
}

cq_induction cq_induce_mode(const float chroma[12])
{
  cq_induction induction = {0};
  float total = 0.0F;
  for (uint8_t i = 0; i < 12; ++i) {
    induction.centre = chroma[i] > chroma[induction.centre] ? i : induction.centre;
    total += chroma[i];
  }
  if (total <= 0.0F) {
    return induction;
  }

  float supports[CQ_CHURCH_MODES];
  cq_mode_supports(chroma, induction.centre, supports);
  float mean = 0.0F;
  for (int mode = 0; mode < CQ_CHURCH_MODES; ++mode) {
    mean += supports[mode] / CQ_CHURCH_MODES;
    if (supports[mode] > induction.support) {
      induction.mode = (cq_church_mode)mode;
      induction.support = supports[mode];
    }
  }
  float squares = 0.0F;
  for (int mode = 0; mode < CQ_CHURCH_MODES; ++mode) {
    squares += (supports[mode] - mean) * (supports[mode] - mean);
  }
  const float confidence = sqrtf(squares / CQ_CHURCH_MODES) / (total * diatonic_deviation);
  induction.confidence = confidence < 1.0F ? confidence : 1.0F;
  return induction;
}
