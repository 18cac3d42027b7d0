// The costs of Allan and Williams's hidden Markov model ("Harmonising chorales by probabilistic
// inference", NIPS 2004), in nats.
//
// They count whole voiced chords. A few hymns, or a player's few minutes, are too little for that,
// so here a voiced chord's probability is a product: its sonority given the last, the members on
// top and in the bass, its doubling and spacing, and each voice's motion.

#ifndef CQ_COUNTERPOINT_CHORD_MODEL_H
#define CQ_COUNTERPOINT_CHORD_MODEL_H

#include "consequent/memory.h"
#include "memory/voicings.h"

// The counts of 59 hymns of the Mutopia Project, with those that the layers have learnt added.
void cq_blend_voicings(cq_layers layers, cq_voicing_counts* counts);

// The factors that are the same for every chord. It leaves the key as it is.
void cq_voice_costs_make(cq_voice_costs* costs, const cq_voicing_tables* counts);

// The other factors, in one mode. A sonority's root is counted from the tonic.
typedef struct {
  float rarity[CQ_SONORITIES];
  float follows[CQ_SONORITIES][CQ_SONORITIES]; // The transitions
  float tune[CQ_SONORITIES][CQ_MEMBERS];       // The emissions
  float bass[CQ_SONORITIES][CQ_MEMBERS];
  float closes[CQ_SONORITIES]; // These three are for a phrase's last chord
  float closing_bass[CQ_MEMBERS];
  float approaches[7][7]; // To one root's degree, from another
} cq_chord_model;

void cq_chord_model_make(cq_chord_model* model, const cq_voicing_tables* counts,
                         cq_church_mode mode);

#endif
