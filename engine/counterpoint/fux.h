// The rules of two-voice counterpoint in Fux's Gradus ad Parnassum (1725), as Herremans and
// Sörensen score them: each has a subscore from 0 to 1, the share of the notes that break it, and
// a line's score is their weighted sum. Lower is better.

#ifndef CQ_COUNTERPOINT_FUX_H
#define CQ_COUNTERPOINT_FUX_H

#include "consequent/counterpoint.h"

typedef enum {
  // Horizontal
  CQ_FUX_MELODIC_INTERVAL,
  CQ_FUX_RESTRUCK_NOTE,
  CQ_FUX_EIGHTHS_BY_STEP,
  CQ_FUX_FINAL_BY_STEP,
  CQ_FUX_REPEATED_NOTE,
  CQ_FUX_ACCIDENTAL,
  CQ_FUX_LEADING_NOTE,
  CQ_FUX_CONJUNCT_MOTION,
  CQ_FUX_LARGE_LEAP,
  CQ_FUX_LEAP_RECOVERY,
  CQ_FUX_LEAP_APPROACH,
  CQ_FUX_COMPOUND_LEAP,
  CQ_FUX_CHAIN_OF_LEAPS,
  CQ_FUX_OUTLINED_DISSONANCE,
  CQ_FUX_LONG_RUN,
  CQ_FUX_REPEATED_FIGURE,
  CQ_FUX_OVERUSED_PITCH,
  CQ_FUX_RANGE,
  CQ_FUX_SINGLE_CLIMAX,
  // Vertical
  CQ_FUX_ACCENTED_DISSONANCE,
  CQ_FUX_PASSING_DISSONANCE,
  CQ_FUX_CAMBIATA,
  CQ_FUX_SUSPENSION,
  CQ_FUX_PARALLEL_FIFTHS,
  CQ_FUX_PARALLEL_OCTAVES,
  CQ_FUX_DIRECT_PERFECT,
  CQ_FUX_OPENING,
  CQ_FUX_CLOSING,
  CQ_FUX_CADENCE,
  CQ_FUX_HARSH_SUSPENSION,
  CQ_FUX_BROKEN_SYNCOPATION,
  CQ_FUX_CONSONANT_TIE,
  CQ_FUX_CADENTIAL_SUSPENSION,
  CQ_FUX_FALSE_CONSONANCE,
  CQ_FUX_CROSSING,
  CQ_FUX_SPACING,
  CQ_FUX_UNISON,
  CQ_FUX_EMPTY_DOWNBEAT,
  CQ_FUX_SIMILAR_MOTION,
  CQ_FUX_LEAPING_TOGETHER,
  CQ_FUX_HIDDEN_PARALLELS,
  CQ_FUX_CHAIN_OF_IMPERFECTS,
  CQ_FUX_RULES,
} cq_fux_rule;

typedef struct {
  const char* name;
  float weight;
  const char* text; // What it asks for, in lower case with no full stop
} cq_fux_rule_info;

extern const cq_fux_rule_info cq_fux_rules[CQ_FUX_RULES];

// A line is legal if it breaks no rule of this weight or more. The others are preferences.
#define CQ_FUX_STRICT 1000.0F

// Bit n: rule n is broken.
typedef uint64_t cq_faults;

static inline cq_faults cq_fault_if(bool broken, cq_fux_rule rule)
{
  return (cq_faults)broken << (unsigned)rule;
}

// Each note of the cantus is a bar of this many eighths.
enum {
  CQ_BAR_EIGHTHS = 8
};

// A note of the counterpoint, without its pitch. A note that crosses a bar line counts as two.
typedef struct {
  size_t bar;
  uint8_t start; // In eighths
  uint8_t length;
  uint8_t cantus;
  bool ties; // With the same pitch as the note before, it is not struck again
} cq_fux_note;

// A whole exercise, or a passage of one.
typedef struct {
  const cq_fux_note* notes;
  size_t count;
  size_t bars; // Of the whole
  cq_key mode;
  cq_species species;
  bool below;
} cq_exercise;

// The rules that a note and the two before it show to be broken. Every strict rule is one of these.
cq_faults cq_fux_near_faults(const cq_exercise* exercise, const uint8_t* pitches, size_t note);

// Writes, for each note, the faults of the rules that look further.
void cq_fux_wide_faults(const cq_exercise* exercise, const uint8_t* pitches, cq_faults* faults);

// Range, climax and variety belong to a passage of the usual length for an exercise, so a longer
// line is taken in sections. Returns the one that starts at a note.
cq_exercise cq_fux_section(const cq_exercise* exercise, size_t first);

// Writes all the faults of each note, and returns the score.
float cq_fux_judge(const cq_exercise* exercise, const uint8_t* pitches, cq_faults* faults);

#endif
