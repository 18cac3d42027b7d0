// Divides a piece into sections, by the best of all ways to cut it into lengths of whole bars.
//
// A section is likelier where a repetition starts or ends (after the structure features of Serrà
// and others, 2012), and when it has a usual length and comes again as a whole.

#ifndef CQ_PERCEPTION_FORM_SECTIONS_H
#define CQ_PERCEPTION_FORM_SECTIONS_H

#include "perception/form/form.h"

enum {
  CQ_LONGEST_SECTION = 14, // A longer one is heard in parts
  CQ_SECTION_CUES = 2 * CQ_LONGEST_SECTION + 11,
};

// What comparing every bar with every other shows.
typedef struct {
  float starts[CQ_CHART_BARS];  // How clearly a repetition of eight bars starts at each bar
  float ends[CQ_CHART_BARS];    // The same for one that ends just before it
  float changes[CQ_CHART_BARS]; // How much the places that a bar resembles change there, summed
  float returns[CQ_CHART_BARS][CQ_LONGEST_SECTION]; // The likeness, for each start and length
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
