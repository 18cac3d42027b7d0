// MusiCog's mode and tonality induction (Maxwell 2014, section 4.2.1, tables 4.1 and 4.2).

#ifndef CQ_PERCEPTION_KEY_MODE_INDUCTION_H
#define CQ_PERCEPTION_KEY_MODE_INDUCTION_H

#include "consequent/music.h"

enum {
  CQ_CHURCH_MODES = 7
};

typedef struct {
  uint8_t centre; // The most salient pitch class, which need not be the tonic
  cq_church_mode mode;
  float support;    // Of that mode
  float confidence; // From 0, when all modes are equally supported, to 1
} cq_induction;

// Adds a note's first nine harmonics to a chroma vector.
void cq_chroma_add(float chroma[12], int pitch, float duration);

// How much of the chroma lies under each mode's mask, on a centre.
void cq_mode_supports(const float chroma[12], int centre, float supports[CQ_CHURCH_MODES]);

cq_induction cq_induce_mode(const float chroma[12]);

#endif
