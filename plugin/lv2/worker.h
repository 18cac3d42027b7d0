// Runs the engine, for the host's worker and for saving and restoring. One mutex guards all of it,
// and the audio thread never takes that.

#ifndef CQ_LV2_WORKER_H
#define CQ_LV2_WORKER_H

#include "lv2/loader.h"
#include "lv2/viewer.h"

#include <pthread.h>

typedef struct {
  pthread_mutex_t mutex;
  cq_link* link;
  cq_partner* partner;
  cq_status restored; // Why a part of the saved state was refused
  cq_gesture gesture;
  unsigned changes; // To the gesture and the network
  cq_moment now;    // Of the latest event
  cq_event event;   // Taken from the queue
  bool hearing;     // The partner has more steps to take for that event
  cq_viewer viewer;
  cq_loader loader;
} cq_worker;

// For a worker that is zeroed, and stays where it is. After a failure there is nothing to free.
bool cq_worker_init(cq_worker* worker, cq_link* link, const char* bundle, LV2_Log_Logger logger);

// First waits for the jobs that were asked for, as Ardour frees a plugin before it stops its
// worker.
void cq_worker_destroy(cq_worker* worker);

// One job: hears what is queued, until it has spent CQ_JOB_EFFORT.
void cq_worker_work(cq_worker* worker);

// Takes the mutex, and lets the partner hear all that is queued.
void cq_worker_enter(cq_worker* worker);

// These three are for a restore, between entering and leaving. The gesture is in the form of
// words.h, and is refused if it cannot be read. The status is shown until the next is reported.
bool cq_worker_restore_gesture(cq_worker* worker, const cq_long_text* text);
void cq_worker_restore_network(cq_worker* worker, const cq_long_text* path);
void cq_worker_report_restore(cq_worker* worker, cq_status status);

// Tells the audio thread how things stand, and gives the mutex up.
void cq_worker_leave(cq_worker* worker);

#endif
