// Mixes the opinions of many experts log-linearly, with weights that depend on the situation.
//
// Clues about the situation feed one layer of rectified units. Each unit votes on how far to trust
// each expert, and on the symbols themselves. It learns by gradient descent, one note at a time.

#ifndef CQ_MEMORY_EXPECTATION_MIXER_H
#define CQ_MEMORY_EXPECTATION_MIXER_H

#include "memory/expectation/row.h"

enum {
  CQ_EXPERTS = CQ_SYMBOLS, // At most: their weights fill a row
  CQ_UNITS = CQ_SYMBOLS,   // Twice as many predict no better
  CQ_CLUES = 64,           // At most, at one time
  CQ_CLUE_KINDS = 512      // Rows of weights that clues choose from
};

// Opinions run to several bits, so their weights are stored enlarged and thus learn more slowly.
#define CQ_TRUST_SCALE .2F

// What the mixer is told about one note.
typedef struct {
  cq_row opinions[CQ_EXPERTS]; // In bits, up to a constant
  float strengths[CQ_CLUES];
  uint16_t clues[CQ_CLUES];
  int expert_count;
  int clue_count;
  int kinds; // How many rows the clues so far have chosen from
} cq_evidence;

typedef struct {
  cq_row trust;
  cq_row symbols;
} cq_vote;

typedef struct {
  cq_vote always;
  cq_vote votes[CQ_UNITS];
  cq_row clues[CQ_CLUE_KINDS];
} cq_mixer;

// What the mixer made of it.
typedef struct {
  cq_row probabilities;
  cq_row trust;
  cq_row units;
  uint8_t active[CQ_UNITS];
  int active_count;
} cq_mixture;

// Adds a clue that takes one of `kinds` values. Those outside count as the nearest.
static inline void cq_evidence_clue(cq_evidence* evidence, int value, int kinds)
{
  const int kind = value < 0 ? 0 : value < kinds ? value : kinds - 1;
  evidence->clues[evidence->clue_count] = (uint16_t)(evidence->kinds + kind);
  evidence->strengths[evidence->clue_count++] = 1;
  evidence->kinds += kinds;
}

// Adds a clue that is a quantity, of about 1 at most.
static inline void cq_evidence_amount(cq_evidence* evidence, float amount)
{
  evidence->clues[evidence->clue_count] = (uint16_t)evidence->kinds++;
  evidence->strengths[evidence->clue_count] = amount;
  evidence->clue_count += amount > .01F;
}

void cq_mixer_mix(const cq_mixer* mixer, const cq_evidence* evidence, cq_mixture* mixture);

// `error` is 1 for the symbol that came, less the mixture's probabilities.
void cq_mixer_adapt(cq_mixer* mixer, const cq_evidence* evidence, const cq_mixture* mixture,
                    const cq_row* error, float rate);

#endif
