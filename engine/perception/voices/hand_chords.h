// Tells chords in one hand from counterpoint.
//
// Three or more notes are a chord if they are struck and released together within a hand's reach,
// and their strands have not lately moved one against the other.

#ifndef CQ_PERCEPTION_VOICES_HAND_CHORDS_H
#define CQ_PERCEPTION_VOICES_HAND_CHORDS_H

#include "perception/voices/strand.h"

// For one player. All zeros is the start.
typedef struct {
  uint32_t releases[CQ_STRANDS]; // Of each finger's last note
  uint8_t pitches[CQ_STRANDS];
  uint16_t in_use;                       // A bit for each finger
  uint16_t in_chord;                     // A bit for each finger whose last note was in a chord
  uint8_t apart[CQ_STRANDS][CQ_STRANDS]; // Chords still to share before two can be one chord
} cq_hand_chords;

// Records which strands move against which. `fingers` has one for each note of the group.
void cq_hand_chords_hear(cq_hand_chords* chords, const cq_onset_group* group,
                         const uint8_t* fingers);

// Whether the group has the shape of a chord anywhere, however its strands have moved.
bool cq_hand_chords_possible(const cq_hand_chords* chords, const cq_onset_group* group);

// Gives each note of the group the index of its chord's top note, or its own. `ahead` is `chords`
// after hearing the groups that are known to follow.
void cq_hand_chords_find(cq_hand_chords* chords, const cq_hand_chords* ahead,
                         const cq_onset_group* group, const uint8_t* fingers, uint8_t* tops);

#endif
