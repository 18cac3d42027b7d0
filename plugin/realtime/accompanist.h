// Counter-melody and Three parts: meets the player's tune in the frame of each of its notes. The
// chord is the follower's, as for the band, and the engine voices it. Our notes last until the next
// voicing, or until the player's keys are all up.

#ifndef CQ_REALTIME_ACCOMPANIST_H
#define CQ_REALTIME_ACCOMPANIST_H

#include "realtime/player.h"

// Keys that go down together.
typedef struct {
  double seconds;
  unsigned keys;
  uint8_t tune; // The one that the tune took, or 0
  bool revoiced;
} cq_attack;

typedef struct {
  cq_player* player;
  cq_transport transport;
  cq_setup setup;
  cq_keys down; // The keys that were heard to go down, and not yet to come up

  cq_event struck; // The highest key down at this frame, or an event of another type
  cq_attack attack;
  cq_attack last_attack;
  cq_live_voices voices;
  double voiced_seconds;
  cq_frames ends; // When our notes do, as things stand
} cq_accompanist;

// For an accompanist that is zeroed. The player must hear each event before it does.
void cq_accompanist_init(cq_accompanist* self, cq_player* player);

void cq_accompanist_hear(cq_accompanist* self, cq_frames frame, const cq_event* event);

// Call it after the events of a frame, and before the player plays.
// Returns the next frame with something due.
cq_frames cq_accompanist_play(cq_accompanist* self, cq_frames frame);

#endif
