// The partner's parts, for the files that work them.

#ifndef CQ_PARTNER_PARTS_H
#define CQ_PARTNER_PARTS_H

#include "partner/accompanying.h"
#include "partner/opening.h"
#include "partner/recorder.h"
#include "partner/turns.h"

struct cq_partner {
  cq_stage stage;
  bool told[CQ_CONTROL_COUNT];
  bool has_rolled;
  bool event_taken; // And all that is left of hearing it is the loading or learning that it began
  double take_ends_seconds;
  double rebuild_seconds; // When a stale model next learns some notes
  uint64_t own_learnt;    // The id of the latest answer that `learn_own` has had its chance at
  cq_placed_notes sketch;

  cq_ear* ear;
  cq_memories memories;
  cq_recorder recorder;
  cq_muse muse;
  cq_turns turns;
  cq_opening opening;
  cq_accompanying accompanying;
};

// In commands.c.
void cq_partner_obey(cq_partner* partner, cq_command_id command, int value);

// With `learn_own` on, keeps the latest answer once it is over.
void cq_partner_learn_own(cq_partner* partner);

// In sketchbook.c: CQ_EVENT_SKETCH and CQ_COMMAND_PLAY_SKETCH. A sketch is never learnt.
void cq_partner_place(cq_partner* partner, uint8_t number, cq_placed_note note);
void cq_partner_play_sketch(cq_partner* partner);

#endif
