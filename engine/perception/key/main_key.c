#include "perception/key/main_key.h"

#include "perception/key/key_belief.h"
#include "perception/key/scale_in_use.h"

static const float fitted_weights[CQ_MAIN_CUES] = {
#include "perception/key/main_key_weights.generated.inc"
};

enum {
  OPENING_NOTES = 32 // About a fugue's subject, or the first line of a hymn
};

typedef struct {
  cq_key_belief belief;       // By the notes alone
  float believed[CQ_KEYS];    // The belief in each key, summed over the notes
  float opening[CQ_KEYS];     // The same, over the first notes
  float in_sevenths[CQ_KEYS]; // How many notes the listener heard in each key over a seventh chord
  double lengths[12];         // Of each pitch class, summed
} key_tally;

static key_tally tally_of(const cq_heard* notes, size_t count)
{
  key_tally tally = {0};
  cq_key_belief_init(&tally.belief);
  for (const cq_heard* heard = notes; heard < notes + count; ++heard) {
    if (heard->note.kind == CQ_NOTE_PITCHED) {
      cq_key_belief_hear(&tally.belief, heard);
      for (int key = 0; key < CQ_KEYS; ++key) {
        tally.believed[key] += tally.belief.of[key];
        tally.opening[key] +=
            tally.belief.context.notes <= OPENING_NOTES ? tally.belief.of[key] : 0;
      }
      tally.in_sevenths[heard->key.tonic + (heard->key.minor ? 12 : 0)] +=
          (float)(heard->chord.quality >= CQ_CHORD_7 && !heard->chord.implied);
      tally.lengths[heard->note.pitch % 12] += heard->note.length;
    }
  }
  return tally;
}

static void describe(const key_tally* tally, int key, float amounts[CQ_MAIN_CUES])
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
  const cq_key_belief* belief = &tally->belief;
  const float notes = (float)belief->context.notes;
  *amounts++ = sqrtf(tally->believed[key] / notes);
  *amounts++ = sqrtf(tally->opening[key] / OPENING_NOTES);
  *amounts++ = belief->of[tonic] + belief->of[12 + tonic]; // At the close, with either third
  *amounts++ = (float)(belief->context.bass % 12 == tonic);
  // Shares of the sound differ little between keys, so they count in tenths. They are those of the
  // tonic and fifth, of the key's third against the other, of its scale, and of a leading note.
  *amounts++ = (float)(10.0 * (above[0] + above[7]) / total);
  *amounts++ = (float)((minor ? -10.0 : 10.0) * (above[4] - above[3]) / total);
  *amounts++ = (float)(10.0 * in_scale / total);
  *amounts = minor ? (float)sqrt(10.0 * above[11] / total) : 0.0F;
}

// The cues of notes would put a blues in the key of its subdominant, and they are little better at
// a standard. So where most chords are sevenths, the keys that the chords gave count too.
static float score_of_sevenths(const key_tally* tally, int key)
{
  const float in_any_hymn = 0.35F;
  const float weight = 14.0F;
  const float share = tally->in_sevenths[key] / (float)tally->belief.context.notes;
  return weight * fmaxf(share - in_any_hymn, 0);
}

void cq_main_key_cues(const cq_heard* notes, size_t count, float amounts[CQ_KEYS][CQ_MAIN_CUES])
{
  const key_tally tally = tally_of(notes, count);
  for (int key = 0; key < CQ_KEYS; ++key) {
    describe(&tally, key, amounts[key]);
  }
}

cq_key cq_main_key(const cq_heard* notes, size_t count)
{
  const key_tally tally = tally_of(notes, count);
  if (tally.belief.context.notes == 0) {
    return (cq_key){.scale = cq_key_numbered(0).scale};
  }
  float scores[CQ_KEYS];
  for (int key = 0; key < CQ_KEYS; ++key) {
    float amounts[CQ_MAIN_CUES];
    describe(&tally, key, amounts);
    scores[key] = score_of_sevenths(&tally, key);
    for (int cue = 0; cue < CQ_MAIN_CUES; ++cue) {
      scores[key] += fitted_weights[cue] * amounts[cue];
    }
  }
  const cq_scale_in_use whole = cq_scale_in_use_of_piece(tally.lengths, tally.belief.context.notes);
  return cq_scale_in_use_key(&whole, cq_key_with_most(scores));
}
