// Decides which of the player's notes go into the memory and where its takes end, and keeps the
// models in step with the edits.

#ifndef CQ_PARTNER_LEARNING_H
#define CQ_PARTNER_LEARNING_H

#include "partner/hearing.h"
#include "partner/known_music.h"
#include "partner/memories.h"

// Anyone may read it, and only the functions below change it.
typedef struct {
  const cq_live* live;
  cq_hearing* hearing; // Gives us each note once it is transcribed
  cq_memories memories;
  cq_pass pass;
  cq_report report;

  bool on;
  bool keys_down;      // As it was before the present event
  bool in_take;        // A key has gone down since the last take ended
  double from_seconds; // Earlier notes are not for the open take
  size_t expected;     // Keys that have gone down, whose notes are yet to be transcribed
  double take_ends_seconds;
  double rebuild_seconds; // When a stale model next learns some notes
} cq_learning;

// `self` must be zeroed, and must not move afterwards. False if memory runs out. Free it even then.
bool cq_learning_init(cq_learning* self, const cq_live* live);
void cq_learning_free(cq_learning* self);

// Before `live` hears an event: ends the notes of the keys that it lifts.
void cq_learning_release_keys(cq_learning* self, const cq_event* event);

// After `live` and the turns have heard it.
void cq_learning_hear(cq_learning* self, const cq_event* event, cq_news news);

// Adds one of our own turns as a take. Learn must be on.
void cq_learning_add(cq_learning* self, const cq_heard* notes, size_t count, cq_origin origin);

// Wake it when it is due. That returns whether a take has ended or a model has been rebuilt.
double cq_learning_due_seconds(const cq_learning* self);
bool cq_learning_wake(cq_learning* self);

// A memory learns a long take in steps. While it is busy with that, do nothing but step.
bool cq_learning_is_busy(const cq_learning* self);
void cq_learning_step(cq_learning* self);

// As the partner's functions of these names.
cq_journal* cq_learning_snapshot(cq_learning* self, cq_slot slot);
cq_status cq_learning_restore(cq_learning* self, cq_restored restored);

#endif
