// A strand is one of the single lines that a player's notes are sorted into. This module gives the
// cues that tell how well a note continues a strand. They are those of Maxwell (2014, Alg. 4.2:
// proximity, predictability and crossing), with articulation, register and metre added.
//
// Times are milliseconds on a clock that may wrap.

#ifndef CQ_PERCEPTION_VOICES_STRAND_H
#define CQ_PERCEPTION_VOICES_STRAND_H

#include "consequent/music.h"

enum {
  CQ_STRANDS = 10, // One for each finger
  CQ_STRAND_CUES = 50,
  CQ_TEXTURE_CUES = 9, // The first cues, which are the same whichever strand takes the note
  CQ_FIGURES = 8192,
  CQ_WAITING_FIGURES = 32,
};

// A note, as the search sees it.
typedef struct {
  uint32_t onset;
  uint32_t end;
  uint32_t release; // From here on, any overlap with the next note is only legato
  float quarter;    // The length of a quarter note
  int16_t late;     // How long after `onset` it was really struck
  uint8_t pitch;
  uint8_t accent;
} cq_strike;

// One player's notes that are struck together, from the top down.
typedef struct {
  cq_strike strikes[CQ_STRANDS];
  unsigned count;
  unsigned index; // Of the note that is being given to a strand
} cq_onset_group;

// All zeros is a strand that has yet to start.
typedef struct {
  cq_strike last;
  float mean_pitch;
  float on_top;         // The running share of its notes that were the highest sounding
  float at_bottom;      // The same for the lowest
  uint32_t number;      // Of the last note, counting the player's notes
  uint16_t figure;      // The hash of the last three notes
  uint16_t inter_onset; // Before the last note, or 0
  int8_t interval;      // Before the last note, or 0
  uint8_t notes;        // How many it has had, up to 255
  uint8_t missed;       // Onsets that it has been silent for
} cq_strand;

// How often each figure of three or four notes has been heard lately, by its hash.
typedef struct {
  uint8_t counts[CQ_FIGURES];
  uint16_t waiting[CQ_WAITING_FIGURES]; // Counted late, or a choice would be evidence for itself
  unsigned heard;
} cq_figures;

// How many other notes sound above and below a note when it is struck.
typedef struct {
  int above;
  int below;
} cq_note_texture;

static inline int32_t cq_since(uint32_t then, uint32_t now)
{
  return (int32_t)(now - then);
}

static inline bool cq_strand_sounds(const cq_strand* strand, uint32_t now)
{
  return cq_since(strand->last.release, now) < 0;
}

cq_strike cq_strike_of(const cq_note* note, uint32_t onset);

// These two write the first cues and the rest. `others` has a bit for each of `pool` that is heard
// beside the note.
cq_note_texture cq_texture_cues(const cq_strand* pool, uint64_t others, const cq_onset_group* group,
                                float cues[CQ_STRAND_CUES]);
void cq_strand_cues(const cq_strand* strand, const cq_strand* pool, uint64_t others,
                    const cq_onset_group* group, cq_note_texture texture, const cq_figures* figures,
                    float cues[CQ_STRAND_CUES]);

// The strand after it has taken the player's note `number`.
cq_strand cq_strand_extended(cq_strand strand, const cq_strike* strike, cq_note_texture texture,
                             uint32_t number);

// Counts the figures that a note makes with a strand's last notes.
void cq_figures_learn(cq_figures* figures, const cq_strand* strand, const cq_strike* strike);

#endif
