// Counter-melody and Three parts: meets the player's notes in their own frame. The chord is the
// follower's, as for the band, and its voicing comes from the engine's table of replies.
//
// It is told the same events as the engine. A table counts from CQ_LEAD_SECONDS after it was made,
// as a cue does, and until then the last one or the default serves. Our notes last until the next
// reply, or until the player's keys are all up.

#ifndef CQ_REALTIME_ACCOMPANIST_H
#define CQ_REALTIME_ACCOMPANIST_H

#include "consequent/cues.h"
#include "realtime/link.h"
#include "realtime/output.h"
#include "realtime/top_voice.h"

typedef struct {
  cq_frames least_end;
  cq_key_id key;
  bool released; // It only waits for that frame
} cq_accompanying_note;

typedef struct {
  const cq_clock* clock;
  cq_ring* tables;
  cq_output* output;
  const cq_cue_rules* rules;
  cq_chord_follower* follower;

  bool active;
  cq_transport transport;
  double voided_seconds; // No table that was made by then counts

  cq_top_voice top;
  cq_event struck; // The highest key down at this frame, or an event of another type
  cq_reply_context context;
  double replied_seconds;
  cq_chord chord; // That reply's, or none
  bool may_revoice;
  cq_frames now;
  cq_accompanying_note notes[4 * CQ_LOWER_VOICES];
  size_t note_count;
  cq_frames ends; // When our notes do, as things stand

  cq_replies replies;
} cq_accompanist;

// For an accompanist that is zeroed. The rules and the follower must hear each event before it.
void cq_accompanist_init(cq_accompanist* self, const cq_clock* clock, cq_ring* tables,
                         cq_output* output, const cq_cue_rules* rules, cq_chord_follower* follower);

void cq_accompanist_hear(cq_accompanist* self, cq_frames frame, const cq_event* event,
                         cq_cue_effect effect);

// Does all that is due, after the events of that frame. Returns the next frame with something due.
cq_frames cq_accompanist_play(cq_accompanist* self, cq_frames frame);

#endif
