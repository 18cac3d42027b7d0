#include "plugin/realtime/feed.h"

#include "engine/support/array.h"

// How full the queue may be for the time, and for a new note. The rest holds a key-up for each key.
static const size_t most_for_time = CQ_RING_SIZE / 8;
static const size_t most_for_notes = CQ_RING_SIZE / 4 * 3;

// Tiny blocks need not each tell the time.
static const double time_step_seconds = 0.001;

// A host may lose a call without saying so. The wait before calling again starts above Carla's
// polling period and doubles, so that few calls pile up for a worker that is merely busy.
static const double least_patience_seconds = 0.03;
static const double most_patience_seconds = 4;

static bool queue(cq_feed* feed, const cq_event* event)
{
  feed->broken = feed->broken || !cq_ring_write(&feed->link->events, event, sizeof(*event));
  return !feed->broken;
}

static void tell_key(cq_feed* feed, const cq_event* event)
{
  const cq_key_id key = cq_key_id_of(event->key.channel, event->key.pitch);
  if (event->type == CQ_EVENT_KEY_UP) {
    if (cq_keys_has(&feed->down, key)) {
      queue(feed, event);
      cq_keys_set(&feed->down, key, false);
    }
  } else if (cq_ring_used(&feed->link->events) < most_for_notes && queue(feed, event)) {
    cq_keys_set(&feed->down, key, true);
  } else {
    ++feed->notes_unheard;
  }
}

void cq_feed_tell(cq_feed* feed, const cq_event* event)
{
  if (event->type == CQ_EVENT_KEY_DOWN || event->type == CQ_EVENT_KEY_UP) {
    tell_key(feed, event);
  } else if (!queue(feed, event) && event->type == CQ_EVENT_TRANSPORT &&
             event->transport.change != CQ_TRANSPORT_UPDATE) {
    feed->missed_move = true;
  }
}

bool cq_feed_mend(cq_feed* feed, const cq_clock* clock, cq_transport_change* change)
{
  if (!feed->broken || cq_ring_used(&feed->link->events) >= most_for_notes) {
    return false;
  }
  const cq_transport_change move = cq_clock_rolls(clock) ? CQ_TRANSPORT_LOCATE : CQ_TRANSPORT_STOP;
  *change = feed->missed_move ? move : CQ_TRANSPORT_UPDATE;
  feed->broken = feed->missed_move = false;
  return true;
}

static void call_worker(cq_feed* feed, double seconds)
{
  if (!atomic_exchange(&feed->link->called, true)) {
    feed->patience_seconds = least_patience_seconds;
  } else if (seconds >= feed->called_seconds + feed->patience_seconds) {
    feed->patience_seconds = CQ_MIN(2 * feed->patience_seconds, most_patience_seconds);
  } else {
    return;
  }
  feed->called_seconds = seconds;

  // The message says nothing, but not every host carries an empty one.
  const uint32_t message = 0;
  if (feed->schedule->schedule_work(feed->schedule->handle, sizeof(message), &message)) {
    atomic_store(&feed->link->called, false);
  }
}

void cq_feed_flush(cq_feed* feed, cq_moment now)
{
  const size_t used = cq_ring_used(&feed->link->events);
  if (!used && now.seconds < atomic_load(&feed->link->due_seconds)) {
    return;
  }
  if (used < most_for_time && now.seconds >= feed->told_seconds + time_step_seconds) {
    feed->told_seconds = now.seconds;
    queue(feed, &(cq_event){.at = now, .type = CQ_EVENT_TIME});
  }
  if (cq_ring_used(&feed->link->events)) {
    call_worker(feed, now.seconds);
  }
}
