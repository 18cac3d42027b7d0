// Decides which of the player's notes go into the memory, and where its takes end.

#ifndef CQ_PARTNER_RECORDER_H
#define CQ_PARTNER_RECORDER_H

#include "memory/memory.h"
#include "partner/hearing.h"

// Starts zeroed but for `memory`.
typedef struct {
  cq_memory* memory;
  bool on;
  bool in_take; // A key has gone down since the last take ended. A fault shows until the next
  double from_seconds; // Earlier notes are not for the open take
  size_t expected;     // Keys gone down whose notes will be learnt once they are transcribed
  size_t notes_learnt;
  uint64_t changes;
  cq_status status;
} cq_recorder;

void cq_recorder_start(cq_recorder* recorder, cq_moment now);
void cq_recorder_stop(cq_recorder* recorder, cq_moment now, const cq_unsettled* unsettled);

// Counts a note as soon as its key goes down, unless it may be a replay. Returns its tag.
uint32_t cq_recorder_expect(cq_recorder* recorder, const cq_played* struck);

// A cq_played_sink.
void cq_recorder_record(void* handle, const cq_played* played);

// Flush the hearing first. Also counts the notes afresh, as is needed after an edit.
void cq_recorder_end_take(cq_recorder* recorder);

// Adds one of our own turns as a take.
void cq_recorder_add(cq_recorder* recorder, const cq_heard* notes, size_t count, cq_origin origin);

cq_journal* cq_recorder_snapshot(const cq_recorder* recorder, const cq_unsettled* unsettled);

#endif
