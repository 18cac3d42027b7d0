// What the chords and the other voices ask of the tune, as terms of the score. See task.h.
#ifndef CQ_PRODUCTION_MELODY_HARMONY_H
#define CQ_PRODUCTION_MELODY_HARMONY_H

#include "production/melody/task.h"

enum {
  CQ_HARMONY_SLICES = CQ_MOST_PLAN_BARS * CQ_BAR_SLICES
};

typedef struct {
  const cq_melody_task* task;
  uint16_t played_over[12]; // The pitch classes that the player's tune has had over each root
  uint16_t classes;         // Of all the chords' scales
  cq_pitch_set sounding[CQ_HARMONY_SLICES]; // The pitches of the other voices
  uint8_t tops[CQ_HARMONY_SLICES];          // The highest of those that accompany the tune
  float misfits[CQ_MOST_PLAN_BARS]
               [CQ_MOST_DRAFT_BARS]; // Of each earlier bar to each new one, 0 to 1
} cq_harmony;

// `parts` has the phrase's accompaniment.
void cq_harmony_start(cq_harmony* harmony, const cq_melody_task* task, const cq_phrase* parts);

// Against restating a bar whose notes do not suit the chords.
void cq_harmony_source(const cq_harmony* harmony, int bar, cq_choice* choice);

// For a tone whose length is known, and whose forerunners have their pitches.
void cq_harmony_pitch(const cq_harmony* harmony, int tone, cq_choice* choice);

// For the note that a phrase rests on. False if there is no chord there.
bool cq_harmony_close(const cq_harmony* harmony, cq_choice* choice);

// For the finished draft: that it keeps to its chords, and leads by step to a tune that is
// known to follow.
float cq_harmony_draft(const cq_harmony* harmony);

#endif
