// Divides a piece into sections, by the best of all ways to cut it into lengths of whole bars.
//
// A section is likelier where a repetition starts or ends (after the structure features of Serrà
// and others, 2012), where the chords in use change, and when it has a usual length and comes again
// as a whole.

#ifndef CQ_PERCEPTION_FORM_SECTIONS_H
#define CQ_PERCEPTION_FORM_SECTIONS_H

#include "perception/form/outline.h"

enum {
  CQ_LONGEST_SECTION = 14, // A longer one is heard in parts
};

// What speaks for a section's starting at a bar.
typedef enum {
  CQ_START_CUE_BEST_START, // The clearest start of a repetition there
  CQ_START_CUE_BEST_END,   // The clearest end of one just before
  CQ_START_CUE_LONG_START, // The same two, of eight bars in place of four
  CQ_START_CUE_LONG_END,
  CQ_START_CUE_STRUCTURE, // How much the places that it resembles change there
  CQ_START_CUE_OPENING,   // It is like the piece's opening
  CQ_START_CUE_NEW_CHORDS,
  CQ_START_CUE_CHORD_CHANGE,
  CQ_START_CUE_HELD_BEFORE, // The two bars before it have one chord
  CQ_START_CUE_RUNS_ON,     // A short loop goes on through it
  CQ_START_CUE_ON_TONIC,
  CQ_START_CUE_AFTER_DOMINANT,
  CQ_START_CUES
} cq_start_cue;

// What speaks for a whole section.
typedef enum {
  CQ_SECTION_CUE_START,
  CQ_SECTION_CUE_LENGTH = CQ_SECTION_CUE_START + CQ_START_CUES,      // One for each length, from 1
  CQ_SECTION_CUE_FIRST = CQ_SECTION_CUE_LENGTH + CQ_LONGEST_SECTION, // The same, for an intro
  CQ_SECTION_CUE_RETURNS = CQ_SECTION_CUE_FIRST + CQ_LONGEST_SECTION,
  CQ_SECTION_CUE_RETURNS_WHOLE,
  CQ_SECTION_CUE_HALVES, // Its second half is like its first
  CQ_SECTION_CUE_BLUES,
  CQ_SECTION_CUES
} cq_section_cue;

typedef struct {
  float starts[CQ_CHART_BARS][CQ_START_CUES];
  float returns[CQ_CHART_BARS][CQ_LONGEST_SECTION]; // For each start and length, the best likeness
  float halves[CQ_CHART_BARS][CQ_LONGEST_SECTION / 2]; // Of so many bars to as many after them
} cq_section_evidence;

void cq_section_evidence_gather(cq_section_evidence* evidence, const cq_outline* outline);

// The cues of the section of `bars` bars from `start`.
void cq_section_cues(const cq_section_evidence* evidence, const cq_outline* outline, int start,
                     int bars, float cues[CQ_SECTION_CUES]);

static inline float cq_section_score(const float weights[CQ_SECTION_CUES],
                                     const float cues[CQ_SECTION_CUES])
{
  float score = 0.0F;
  for (int cue = 0; cue < CQ_SECTION_CUES; ++cue) {
    score += weights[cue] * cues[cue];
  }
  return score;
}

#endif
