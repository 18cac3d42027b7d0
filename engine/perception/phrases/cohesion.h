// How well a note carries a melodic line on: Algorithm 4.2 of J. B. Maxwell, "Generative Music,
// Cognitive Modelling, and Computer-Assisted Composition in MusiCog and ManuScore" (2014).
//
// Where the printed formulas and the prose disagree, this follows the prose: proximity falls with
// time (line 16), a note without a rest loses nothing (lines 26-29), a crossing only raises the
// cost (line 35), and the tolerance lets small drops pass (Equation 4.5). The exponents of
// Equation 4.3 are negative, as they are bell curves.

#ifndef CQ_PERCEPTION_PHRASES_COHESION_H
#define CQ_PERCEPTION_PHRASES_COHESION_H

#include "consequent/music.h"

// What cohesion needs to know of a line so far.
typedef struct {
  cq_note last;
  float mean_pitch;
  float inter_onset; // Seconds from the note before `last`, or 0
  float detachment;  // The running share of silence between onsets
  int interval;      // From the note before `last`, or 0
} cq_line;

cq_line cq_line_start(const cq_note* note);
void cq_line_extend(cq_line* line, const cq_note* note);

// Desain's expectancy (Eq. 4.3) of two successive times between onsets, from 0 to 1.
float cq_desain_expectancy(float earlier, float later);

// The result and `predictability` are from 0 to 1. `crossing` is the share of the other voices that
// the note would cross.
float cq_melodic_cohesion(const cq_line* line, const cq_note* note, float predictability,
                          float crossing);

#endif
