// What is learnt and when: the player's takes, the answers that they judge, and their edits.

#ifndef CQ_PARTNER_LEARNING_H
#define CQ_PARTNER_LEARNING_H

#include "partner/performer.h"
#include "partner/recorder.h"

// Anyone may read it, and only the functions below change it.
typedef struct {
  const cq_live* live;
  cq_hearing* hearing; // Gives its notes to the recorder
  cq_memories memories;
  cq_recorder recorder;
  bool keys_down;
  double take_ends_seconds;
  double rebuild_seconds; // When a stale model next learns some notes
  uint64_t own_learnt;    // The id of the latest answer that `learn_own` has had its chance at
} cq_learning;

// `self` must be zeroed, and must not move afterwards. False if memory runs out. Free it even then.
bool cq_learning_init(cq_learning* self, const cq_live* live);
void cq_learning_free(cq_learning* self);

// Before `live` hears an event: ends the notes of the keys that it lifts.
void cq_learning_release_keys(cq_learning* self, const cq_event* event);

// After `live` and the turns have heard it.
void cq_learning_hear(cq_learning* self, cq_performer* performer, const cq_event* event,
                      cq_news news);

// With `learn_own` on, keeps the latest answer once it is over.
void cq_learning_keep_own(cq_learning* self, cq_performer* performer);

double cq_learning_due_seconds(const cq_learning* self);

// Call it at that time. Returns whether a take or a model has been completed.
bool cq_learning_wake(cq_learning* self);

// A memory may leave work over. While one has, do nothing but step.
bool cq_learning_is_busy(const cq_learning* self);
void cq_learning_step(cq_learning* self);

// As the partner's functions of these names.
cq_journal* cq_learning_snapshot(cq_learning* self, cq_slot slot);
cq_status cq_learning_restore(cq_learning* self, cq_restored restored);

#endif
