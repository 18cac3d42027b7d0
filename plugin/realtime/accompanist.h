// Sounds Counter-melody and Three parts, in the same frame as each note of the player's tune. The
// engine's cq_live_voices chooses the pitches. They last until the next voicing, or until the
// player's keys are all up.

#ifndef CQ_REALTIME_ACCOMPANIST_H
#define CQ_REALTIME_ACCOMPANIST_H

#include "realtime/player.h"

typedef struct {
  cq_player* player;
  cq_live_voices* voices;
  cq_transport transport;
  cq_setup setup;
  bool has_new_key; // One has gone down at this frame
  cq_frames ends;   // When our notes will end, if no key goes down before then
} cq_accompanist;

// For an accompanist that is zeroed. Returns false if memory runs out. Destroy it even then.
bool cq_accompanist_init(cq_accompanist* self, cq_player* player);
void cq_accompanist_destroy(cq_accompanist* self);

// The cq_player must have heard the event first.
void cq_accompanist_hear(cq_accompanist* self, cq_frames frame, const cq_event* event);

// Call it after the events of a frame, and before the cq_player plays. Returns the next frame with
// something due.
cq_frames cq_accompanist_play(cq_accompanist* self, cq_frames frame);

#endif
