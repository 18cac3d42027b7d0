#include "perception/key/main_key.h"

#include <math.h>

const float cq_main_key_weights[CQ_MAIN_CUES] = {
#include "perception/key/main_key_weights.generated.inc"
};

enum {
  OPENING_NOTES = 32 // About a fugue's subject, or the first line of a hymn
};

void cq_main_key_hear(cq_main_key* tally, const cq_key_belief* belief, const cq_note* note)
{
  for (int key = 0; key < CQ_KEYS; ++key) {
    tally->shares[key] += belief->of[key];
  }
  if (belief->context.notes <= OPENING_NOTES) {
    for (int key = 0; key < CQ_KEYS; ++key) {
      tally->opening[key] += belief->of[key] / OPENING_NOTES;
    }
  }
  tally->lengths[note->pitch % 12] += note->length;
}

void cq_main_key_cues(const cq_main_key* tally, const cq_key_belief* belief, int key,
                      float amounts[CQ_MAIN_CUES])
{
  const int tonic = key % 12;
  const bool minor = key >= 12;
  const cq_key plain = cq_key_numbered(key);
  double above[12];
  double total = 0.0;
  double in_scale = 0.0;
  for (int i = 0; i < 12; ++i) {
    above[i] = tally->lengths[(tonic + i) % 12];
    total += above[i];
    in_scale += cq_key_holds(plain, tonic + i) || i == 11 ? above[i] : 0.0;
  }
  const double notes = belief->context.notes;
  const int final = (belief->context.bass + 12 - tonic) % 12;
  amounts[CQ_MAIN_CUE_SHARE] = (float)sqrt(tally->shares[key] / notes);
  amounts[CQ_MAIN_CUE_DOMINANT_SHARE] = (float)sqrt(tally->shares[cq_key_above(key, 7)] / notes);
  amounts[CQ_MAIN_CUE_OPENING] = sqrtf(tally->opening[key]);
  amounts[CQ_MAIN_CUE_CLOSE] = belief->of[tonic] + belief->of[12 + tonic];
  amounts[CQ_MAIN_CUE_FINAL] = (float)(final == 0);
  amounts[CQ_MAIN_CUE_HALF_CLOSE] = (float)(minor && final == 7);
  // Shares of the sound differ little between keys, so they count in tenths.
  amounts[CQ_MAIN_CUE_TRIAD] = (float)(10.0 * (above[0] + above[7]) / total);
  amounts[CQ_MAIN_CUE_THIRD] = (float)((minor ? -10.0 : 10.0) * (above[4] - above[3]) / total);
  amounts[CQ_MAIN_CUE_SCALE] = (float)(10.0 * in_scale / total);
  amounts[CQ_MAIN_CUE_LEADING_NOTE] = minor ? (float)sqrt(10.0 * above[11] / total) : 0.0F;
}

int cq_main_key_best(const cq_main_key* tally, const cq_key_belief* belief)
{
  float scores[CQ_KEYS] = {0};
  for (int key = 0; key < CQ_KEYS; ++key) {
    float amounts[CQ_MAIN_CUES];
    cq_main_key_cues(tally, belief, key, amounts);
    for (int cue = 0; cue < CQ_MAIN_CUES; ++cue) {
      scores[key] += cq_main_key_weights[cue] * amounts[cue];
    }
  }
  return cq_key_with_most(scores);
}
