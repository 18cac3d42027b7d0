// What the notes so far say of the key, with no look-ahead.
//
// This is Temperley's Bayesian key model (Music and Probability, 2007) run as a filter: the key
// mostly stays and now and then moves, and each note makes some keys likelier than others.

#ifndef CQ_PERCEPTION_KEY_KEY_BELIEF_H
#define CQ_PERCEPTION_KEY_KEY_BELIEF_H

#include "perception/key/key_cues.h"

typedef struct {
  float of[CQ_KEYS];       // The probability of each key at the last note heard
  uint32_t since[CQ_KEYS]; // If a key holds now, it likeliest began after this many pitched notes
  float blues[12];         // If a major key holds, the probability that it is a blues
  cq_key_context context;
  cq_chord_context chords;
} cq_key_belief;

void cq_key_belief_init(cq_key_belief* belief);

// Reads the note, `voice`, `voice_start` and `under_chord`. Ignores drums.
void cq_key_belief_hear(cq_key_belief* belief, const cq_heard* heard);

// The same for a pitched note that has its `chord` and `role`. Where chords are played they count,
// and the notes are weighed by profiles that were fitted together with the chords'.
void cq_key_belief_hear_with_chord(cq_key_belief* belief, const cq_heard* heard);

// The number of the key with the highest score; the lowest, on a tie.
int cq_key_with_most(const float scores[CQ_KEYS]);

static inline int cq_key_belief_best(const cq_key_belief* belief)
{
  return cq_key_with_most(belief->of);
}

// The major key with a minor key's signature, and the other way round.
static inline int cq_key_relative(int key)
{
  return key < 12 ? 12 + (key + 9) % 12 : (key + 3) % 12;
}

// The key of the same mode, some semitones higher.
static inline int cq_key_above(int key, int semitones)
{
  return key / 12 * 12 + (key + semitones) % 12;
}

#endif
