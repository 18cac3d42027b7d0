// Strands, the single lines that one player's notes are sorted into, and the cues that tell how
// well a note carries one on. The cues are those of Maxwell (2014, Alg. 4.2: proximity, expectancy,
// predictability and crossing), with articulation, register, metre and rivals added.
//
// Times are milliseconds on a clock that may wrap.

#ifndef CQ_PERCEPTION_VOICES_STRAND_H
#define CQ_PERCEPTION_VOICES_STRAND_H

#include "consequent/music.h"

enum {
  CQ_STRANDS = 10, // One for each finger
  CQ_STRAND_CUES = 55,
  CQ_OWN_CUES = 31, // The first of those, which ask nothing of the other strands
  CQ_FIGURES = 8192,
  CQ_WAITING_FIGURES = 32,
};

// A note, as the search sees it.
typedef struct {
  uint32_t onset;
  uint32_t end;
  uint32_t release; // From here on, the note only overlaps the next as legato does
  float quarter;    // The length of a quarter note
  int16_t late;     // How long after `onset` it was really struck
  uint8_t pitch;
  uint8_t accent;
} cq_strike;

typedef struct {
  cq_strike last;
  float mean_pitch;
  float on_top;         // The running share of its notes that were the highest sounding
  float at_bottom;      // And the lowest
  uint32_t number;      // Of the last note, counting the player's notes
  uint16_t figure;      // Of the last three notes
  uint16_t inter_onset; // Before the last note, or 0
  int8_t interval;      // Before the last note, or 0
  uint8_t notes;        // How many it has had, up to 255. 0: the strand is not in use
  uint8_t missed;       // Onsets that it has been silent for
} cq_strand;

// How often each figure of three or four notes has been heard lately, by its hash.
typedef struct {
  uint8_t counts[CQ_FIGURES];
  uint16_t waiting[CQ_WAITING_FIGURES]; // Counted late, or a reading would be its own evidence
  unsigned heard;
} cq_figures;

// One player's notes that are struck together, from the top down, and which of them is asked about.
typedef struct {
  cq_strike strikes[CQ_STRANDS];
  unsigned count;
  unsigned index;
} cq_onset_group;

static inline int32_t cq_since(uint32_t then, uint32_t now)
{
  return (int32_t)(now - then);
}

static inline bool cq_strand_sounds(const cq_strand* strand, uint32_t now)
{
  return (strand->notes > 0) & (cq_since(strand->last.release, now) < 0);
}

cq_strike cq_strike_of(const cq_note* note, uint32_t onset);

// Gives the group's note to `strands[chosen]`, which starts anew if it is not in use.
void cq_strand_extend(cq_strand strands[CQ_STRANDS], unsigned chosen, const cq_onset_group* group,
                      uint32_t number);

// The cues for doing so, in two parts. A strand that is not in use has only zeros in the first.
void cq_strand_own_cues(const cq_strand* strand, const cq_strike* strike, const cq_figures* figures,
                        float cues[CQ_STRAND_CUES]);
void cq_strand_other_cues(const cq_strand strands[CQ_STRANDS], unsigned chosen,
                          const cq_onset_group* group, float cues[CQ_STRAND_CUES]);

// Whether two strands of one player have the same cues of their own.
static inline bool cq_strands_alike(const cq_strand* a, const cq_strand* b)
{
  return a->number == b->number && a->mean_pitch == b->mean_pitch && a->figure == b->figure &&
         a->inter_onset == b->inter_onset && a->interval == b->interval && a->notes == b->notes &&
         a->missed == b->missed;
}

// Counts the figures that a note makes with a strand's last notes.
void cq_figures_learn(cq_figures* figures, const cq_strand* strand, const cq_strike* strike);

#endif
