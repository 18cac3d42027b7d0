// The costs of Allan and Williams's hidden Markov model ("Harmonising chorales by probabilistic
// inference", NIPS 2004) in one key.
//
// They count whole voiced chords. A few hymns, or a player's few minutes, are too little for that,
// so here a voiced chord's probability is a product: its sonority given the last, the members on
// top and in the bass, its doubling and spacing, and each voice's motion.

#ifndef CQ_COUNTERPOINT_CHORD_MODEL_H
#define CQ_COUNTERPOINT_CHORD_MODEL_H

#include "counterpoint/leading.h"

// Here a sonority's root is a pitch class, whatever the key.
typedef struct {
  cq_leading leading;
  uint8_t tune[CQ_SONORITIES][CQ_MEMBERS]; // The emissions
  uint8_t bass[CQ_SONORITIES][CQ_MEMBERS];
  uint8_t closes[CQ_SONORITIES];
  uint8_t closing_bass[CQ_MEMBERS];
  uint8_t cadences[12][12]; // From root to root
  uint8_t doubled[CQ_MEMBERS];
  uint8_t spacing[CQ_LOWER_VOICES][CQ_SPACINGS];
} cq_chord_model;

void cq_chord_model_make(cq_chord_model* model, const cq_voicing_tables* counts, cq_key key);

static inline int cq_chord_rarity(const cq_chord_model* model, int sonority)
{
  return model->leading.follows[CQ_NO_SONORITY][sonority];
}

#endif
