// A table of replies: for each pitch that the player may strike, the voicings that could meet it
// and what each costs, with the costs of reaching them from the present one. It is flat, and a
// look-up is short and allocates nothing, so the audio thread can reply in the same frame.

#ifndef CQ_COUNTERPOINT_REPLIES_H
#define CQ_COUNTERPOINT_REPLIES_H

#include "counterpoint/voicer.h"

enum {
  CQ_REPLIES_A_PITCH = 48
};

// Zeroed, it is the default table, which knows no key: it replies with plain consonances.
typedef struct {
  double made_seconds; // As a cue's: it counts CQ_LEAD_SECONDS later
  double beat_line;    // The player's beat, in the clock's ticks
  double beat;         // 0 if unknown
  cq_accompaniment kind;
  uint8_t counts[CQ_PITCHES];
  cq_leading leading;
  cq_voicing rows[CQ_PITCHES][CQ_REPLIES_A_PITCH];
} cq_replies;

// What only the moment knows. In each set of classes, bit n is pitch class n.
typedef struct {
  cq_voicing_limits limits; // They may be newer than the table
  cq_tune_move tune;
  cq_voicing present;
  cq_voicing earlier;
  uint16_t played_classes;
  uint16_t held_classes; // With the tune, if it has a chord under it
  bool held[CQ_PITCHES];
} cq_occasion;

cq_voicing cq_replies_look_up(const cq_replies* replies, const cq_occasion* occasion);

// Whether a note of the tune would be a dissonance over a voicing, or take one of its keys.
bool cq_voicing_clashes(const cq_voicing* voicing, int tune);

#endif
