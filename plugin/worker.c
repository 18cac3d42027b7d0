#include "plugin/worker.h"

#include <string.h>

// The ring fills only under a flood of cues, and the next that fits replaces the one left out.
static void send_cue(void* handle, const cq_cue* cue)
{
  cq_link* link = handle;
  cq_ring_write(&link->cues, cue, cq_cue_size(cue->count));
}

// Likewise, the last table that fitted serves until the next does.
static void send_replies(void* handle, const cq_replies* replies)
{
  cq_link* link = handle;
  cq_ring_write(&link->replies, replies, sizeof(*replies));
}

bool cq_worker_init(cq_worker* worker, cq_link* link)
{
  worker->link = link;
  worker->partner = cq_partner_new(send_cue, link);
  if (worker->partner && pthread_mutex_init(&worker->mutex, NULL)) {
    cq_partner_free(worker->partner);
    return false;
  }
  if (worker->partner) {
    cq_partner_set_replies_sink(worker->partner, send_replies, link);
  }
  return worker->partner != NULL;
}

void cq_worker_destroy(cq_worker* worker)
{
  cq_partner_free(worker->partner);
  cq_viewer_free(&worker->viewer);
  pthread_mutex_destroy(&worker->mutex);
}

void cq_worker_enter(cq_worker* worker)
{
  pthread_mutex_lock(&worker->mutex);
  cq_network_follow(&worker->network, worker->partner, worker->link);

  // Only what is there now, so that the job ends however fast events come.
  cq_ring* events = &worker->link->events;
  for (size_t left = cq_ring_used(events) / sizeof(cq_event); left; --left) {
    cq_event event;
    cq_ring_read(events, &event, sizeof(event));
    cq_partner_hear(worker->partner, &event);
    worker->now = event.at;
    if (event.type == CQ_EVENT_GESTURE) {
      worker->gesture_changes += memcmp(&worker->gesture, &event.gesture, sizeof(cq_gesture)) != 0;
      worker->gesture = event.gesture;
    }
  }
}

void cq_worker_leave(cq_worker* worker)
{
  const cq_report report = cq_partner_report(worker->partner);
  cq_status status = report.status;
  for (cq_slot slot = 0; slot < CQ_SLOT_COUNT && !status; ++slot) {
    status = worker->restored[slot];
  }
  cq_link* link = worker->link;
  atomic_store(&link->due_seconds, cq_partner_due_seconds(worker->partner));
  atomic_store(&link->notes_learnt, (unsigned)report.notes_learnt);
  atomic_store(&link->changes,
               (unsigned)report.changes + worker->gesture_changes + worker->network.changes);
  atomic_store(&link->status, (int)cq_first_fault(status, worker->network.status));
  cq_viewer_serve(&worker->viewer, worker->partner, link, worker->now);
  pthread_mutex_unlock(&worker->mutex);
}
