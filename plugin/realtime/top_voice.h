// Picks the tune out of the keys as they go down, with no time to look ahead.

#ifndef CQ_REALTIME_TOP_VOICE_H
#define CQ_REALTIME_TOP_VOICE_H

#include "realtime/keys.h"

// Starts zeroed.
typedef struct {
  cq_keys down;
  bool has_tune;
  uint8_t tune; // Its latest pitch

  // The keys that went down together last, and those before them.
  double attack_seconds;
  unsigned attack_notes;
  bool attack_has_tune;
  bool after_chord;
  uint8_t tune_before;
} cq_top_voice;

typedef enum {
  CQ_UNDER_TUNE,
  CQ_NEW_TUNE_NOTE,
  CQ_HIGHER_IN_CHORD, // It takes the tune over from a key that went down with it
  CQ_TOP_OF_CHORD,    // The same, and near where the tune was: most likely none higher will come
} cq_standing;

void cq_top_voice_press(cq_top_voice* voice, cq_key_id key, double seconds);
void cq_top_voice_release(cq_top_voice* voice, cq_key_id key);

// Places the highest of the keys that were pressed at one frame.
cq_standing cq_top_voice_place(cq_top_voice* voice, uint8_t pitch);

// Marks the pitches that are down on any channel, and returns how many.
unsigned cq_top_voice_held(const cq_top_voice* voice, bool held[CQ_PITCHES]);

#endif
