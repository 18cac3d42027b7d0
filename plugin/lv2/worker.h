// The engine's side of the link. One mutex, which the audio thread never takes, orders all of it.

#ifndef CQ_LV2_WORKER_H
#define CQ_LV2_WORKER_H

#include "consequent/partner.h"
#include "lv2/network.h"
#include "lv2/viewer.h"
#include "realtime/link.h"

#include <pthread.h>

typedef struct {
  pthread_mutex_t mutex;
  cq_link* link;
  cq_partner* partner;
  cq_status restored; // Why a part of the state was refused, until that part is next restored
  cq_gesture gesture;
  unsigned gesture_changes;
  cq_moment now;  // Of the latest event
  cq_event event; // Taken from the queue
  bool hearing;   // It is not yet heard
  cq_viewer viewer;
  cq_network_choice network;
} cq_worker;

// For a worker that is zeroed, and stays where it is. After a failure there is nothing to free.
bool cq_worker_init(cq_worker* worker, cq_link* link);
void cq_worker_destroy(cq_worker* worker);

// Before anything is destroyed, as Ardour frees a plugin first and stops its worker after.
void cq_worker_await_jobs(cq_worker* worker);

// One job: hears what is queued, until it has spent CQ_JOB_EFFORT.
void cq_worker_work(cq_worker* worker);

// Takes the mutex, and lets the partner hear all that is queued.
void cq_worker_enter(cq_worker* worker);

// Tells the audio thread how things stand, and gives the mutex up.
void cq_worker_leave(cq_worker* worker);

#endif
