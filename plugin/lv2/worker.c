#include "lv2/worker.h"

#include "realtime/words.h"

#include <limits.h>
#include <string.h>
#include <threads.h>

// How long to wait for jobs that do not begin. A host may have dropped them.
enum {
  CLOSING_MILLISECONDS = 250
};

// The ring fills only under a flood of cues, and the next that fits replaces the one left out.
static void send_cue(void* handle, const cq_cue* cue)
{
  cq_link* link = handle;
  cq_ring_write(&link->cues, cue, cq_cue_size(cue->count));
}

bool cq_worker_init(cq_worker* worker, cq_link* link, const char* bundle, LV2_Log_Logger logger)
{
  worker->link = link;
  worker->partner = cq_partner_new(send_cue, link);
  cq_loader_init(&worker->loader, worker->partner, bundle, logger);
  if (worker->partner && pthread_mutex_init(&worker->mutex, NULL)) {
    cq_partner_free(worker->partner);
    return false;
  }
  return worker->partner != NULL;
}

void cq_worker_destroy(cq_worker* worker)
{
  for (int i = 0; i < CLOSING_MILLISECONDS && atomic_load(&worker->link->unended) > 0; ++i) {
    pthread_mutex_lock(&worker->mutex);
    pthread_mutex_unlock(&worker->mutex);
    thrd_sleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
  }
  cq_partner_free(worker->partner);
  cq_loader_free(&worker->loader);
  cq_viewer_free(&worker->viewer);
  pthread_mutex_destroy(&worker->mutex);
}

static void hear_on(cq_worker* worker, long* effort)
{
  const cq_event* event = &worker->event;
  worker->hearing = cq_partner_step(worker->partner, event, effort);
  if (worker->hearing) {
    return;
  }
  worker->now = event->at;
  if (event->type == CQ_EVENT_GESTURE) {
    worker->changes += memcmp(&worker->gesture, &event->gesture, sizeof(cq_gesture)) != 0;
    worker->gesture = event->gesture;
  } else if (event->type == CQ_EVENT_CONTROL && event->control.id == CQ_CONTROL_STYLE) {
    cq_loader_choose_style(&worker->loader, (int)event->control.value);
  }
}

// Hears the queued events and loads any chosen file. Returns true if work is left when the effort
// is spent.
static bool hear_queue(cq_worker* worker, long most_effort)
{
  // Only the events that are there now are heard, so that this ends however fast more come.
  cq_ring* events = &worker->link->events;
  size_t left = cq_ring_used(events) / sizeof(cq_event);
  cq_loader* loader = &worker->loader;
  cq_long_text path;
  for (long effort = 0; effort < most_effort;) {
    if (worker->hearing) {
      hear_on(worker, &effort);
    } else if (cq_loader_is_busy(loader)) {
      cq_loader_step(loader);
      effort += CQ_JOB_EFFORT;
    } else if (cq_text_box_take(&worker->link->chosen_network, &path)) {
      worker->changes += strcmp(path.text, loader->network.text) != 0;
      cq_loader_choose_network(loader, &path);
      effort += CQ_JOB_EFFORT;
    } else if (left) {
      worker->hearing = cq_ring_read(events, &worker->event, sizeof(cq_event));
      --left;
    } else {
      return false;
    }
  }
  return left || worker->hearing || cq_loader_is_busy(loader);
}

void cq_worker_work(cq_worker* worker)
{
  cq_link_uncount_call(worker->link);
  pthread_mutex_lock(&worker->mutex);
  atomic_store(&worker->link->busy, hear_queue(worker, CQ_JOB_EFFORT));
  // The partner cannot report in the middle of an event, nor while it waits for its style.
  if (worker->hearing || worker->loader.loads_style) {
    pthread_mutex_unlock(&worker->mutex);
  } else {
    cq_worker_leave(worker);
  }
  atomic_fetch_sub(&worker->link->unended, 1);
}

void cq_worker_enter(cq_worker* worker)
{
  pthread_mutex_lock(&worker->mutex);
  atomic_store(&worker->link->busy, hear_queue(worker, LONG_MAX));
}

static void tell_audio_thread(cq_text_box* box, const cq_long_text* text)
{
  while (!cq_text_box_put(box, text)) {
    thrd_yield();
  }
}

bool cq_worker_restore_gesture(cq_worker* worker, const cq_long_text* text)
{
  const bool valid = cq_gesture_read(text->text, CQ_LONGEST_TEXT, &worker->gesture);
  if (valid) {
    tell_audio_thread(&worker->link->restored_gesture, text);
  }
  return valid;
}

void cq_worker_restore_network(cq_worker* worker, const cq_long_text* path)
{
  cq_loader_choose_network(&worker->loader, path);
  while (cq_loader_is_busy(&worker->loader)) {
    cq_loader_step(&worker->loader);
  }
  tell_audio_thread(&worker->link->restored_network, path);
}

void cq_worker_report_restore(cq_worker* worker, cq_status status)
{
  worker->restored = status;
}

void cq_worker_leave(cq_worker* worker)
{
  const cq_report report = cq_partner_report(worker->partner);
  const cq_status status = cq_first_fault(report.status, worker->restored);
  cq_link* link = worker->link;
  atomic_store(&link->due_seconds, cq_partner_due_seconds(worker->partner));
  atomic_store(&link->notes_learnt, (unsigned)report.notes_learnt);
  atomic_store(&link->changes, (unsigned)report.changes + worker->changes);
  atomic_store(&link->status, (int)cq_first_fault(status, worker->loader.network_status));
  cq_viewer_serve(&worker->viewer, worker->partner, link, worker->now);
  pthread_mutex_unlock(&worker->mutex);
}
