#include "perception/key/main_key.h"

#include "perception/key/key_belief.h"
#include "perception/key/scale_in_use.h"

#include <math.h>

static const float fitted_weights[CQ_MAIN_CUES] = {
#include "perception/key/main_key_weights.generated.inc"
};

enum {
  OPENING_NOTES = 32 // About a fugue's subject, or the first line of a hymn
};

typedef struct {
  cq_key_belief belief; // By the notes alone
  cq_chord_context chords;
  double shares[CQ_KEYS];
  float opening[CQ_KEYS];
  double in_sevenths[CQ_KEYS];
  double lengths[12];
} key_tally;

static void add_chord(key_tally* tally, const cq_heard* heard)
{
  float unused[CQ_CHORD_CUES];
  cq_chord_cues(&tally->chords, heard, unused);
  if (cq_chords_are_played(&tally->chords)) {
    const int key = heard->key.tonic + (heard->key.minor ? 12 : 0);
    tally->in_sevenths[key] += heard->chord.quality >= CQ_CHORD_7;
  }
}

static void add_note(key_tally* tally, const cq_heard* heard)
{
  const cq_note* note = &heard->note;
  const cq_key_belief* belief = &tally->belief;
  cq_key_belief_hear(&tally->belief, heard);
  add_chord(tally, heard);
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

static void describe(const key_tally* tally, int key, float amounts[CQ_MAIN_CUES])
{
  const cq_key_belief* belief = &tally->belief;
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
  // A loop may be broken off anywhere, so its last chord says nothing.
  const int final =
      cq_chords_go_round(&tally->chords) ? -1 : (belief->context.bass + 12 - tonic) % 12;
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

// The cues of notes would put a blues in the key of its subdominant, and they are little better at
// a standard. So where most chords are sevenths, the keys that the chords gave count too.
static float score_of_sevenths(const key_tally* tally, int key)
{
  static const double in_any_hymn = 0.35;
  static const double weight = 14.0;
  return (float)(weight *
                 fmax(tally->in_sevenths[key] / tally->belief.context.notes - in_any_hymn, 0));
}

static key_tally tally_of(const cq_heard* notes, size_t count)
{
  key_tally tally = {0};
  cq_key_belief_init(&tally.belief);
  for (const cq_heard* heard = notes; heard < notes + count; ++heard) {
    if (heard->note.kind == CQ_NOTE_PITCHED) {
      add_note(&tally, heard);
    }
  }
  return tally;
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
    cq_key none = cq_key_of_mode(0, CQ_IONIAN);
    none.confidence = 0.0F;
    return none;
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
