// MusiCog's music descriptors (Maxwell 2014, section 4.1): a move from one note to another, told
// at three tiers of detail.
//
//            Schema           Invariance                Identity
//   Pitch    contour          interval in scale steps   note number
//   Rhythm   contour, beat    beat entry-delay (bED)    inter-onset time

#ifndef CQ_MEMORY_CUEING_DESCRIPTORS_H
#define CQ_MEMORY_CUEING_DESCRIPTORS_H

#include "consequent/music.h"

#include <stddef.h>

typedef enum {
  CQ_SCHEMA,
  CQ_INVARIANCE,
  CQ_IDENTITY,
  CQ_TIERS
} cq_tier;

typedef enum {
  CQ_PITCH,
  CQ_RHYTHM,
  CQ_ASPECTS
} cq_aspect;

enum {
  CQ_MOST_SEGMENT_NOTES = 12,      // A longer segment is heard as several
  CQ_LONGEST_BED = 32 * CQ_QUARTER // A longer wait is shortened by whole beats
};

// As much of a note as the descriptors need.
typedef struct {
  cq_ticks onset;
  float tempo;
  int16_t beat;  // The length of a beat
  int16_t phase; // From the last beat to the onset
  int16_t step;  // As cq_key_step counts, or -1 without a key
  uint8_t pitch;
  uint8_t scale; // Steps compare only between notes that agree in this
} cq_tone;

typedef struct {
  int16_t tiers[CQ_TIERS];
} cq_descriptor;

// `key` may be all zeros.
cq_tone cq_tone_of(const cq_note* note, cq_key key);

// The scale steps between two notes, or the usual ones for their interval if they share no key.
int cq_steps_between(const cq_tone* from, const cq_tone* to);

// Equation 4.1, in ticks: from the beat in which `from` falls to the onset of `to`.
int32_t cq_bed_encode(const cq_tone* from, const cq_tone* to);

// Equation 4.2: the onset that a bED gives after `from`. Always later than `from`.
cq_ticks cq_bed_decode(const cq_tone* from, int32_t bed);

// Describes the move between two notes. `before` precedes `from`, and may be NULL.
cq_descriptor cq_describe(cq_aspect aspect, const cq_tone* before, const cq_tone* from,
                          const cq_tone* to);

// Whether a rhythm's Schema is of this beat. A bED means something else in 6/8 than in 2/4.
bool cq_schema_has_beat(int schema, int32_t beat);

#endif
