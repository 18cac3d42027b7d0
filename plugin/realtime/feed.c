#include "realtime/feed.h"

#include "consequent/base.h"

// The time, a controller and a new note are each queued only while the queue is less full than
// this. What is left has room for a key-up for every key.
static const size_t most_for_time = CQ_RING_SIZE / 8;
static const size_t most_for_expression = CQ_RING_SIZE / 2;
static const size_t most_for_notes = CQ_RING_SIZE / 4 * 3;

// Tiny blocks need not each tell the time.
static const double time_step_seconds = 0.001;

// A host may lose a call without saying so. The wait before calling again starts above Carla's
// polling period and doubles, so that few calls pile up for a worker that is merely busy.
static const double least_patience_seconds = 0.03;
static const double most_patience_seconds = 4;

// With blocks this long, finding out in the next one that the worker is busy would be too late. So
// many jobs are asked for at once.
static const double long_block_seconds = 0.015;

enum {
  MOST_WAITING_JOBS = 64, // Twice this many are enough to compose the longest phrase
  MOST_CALLS = 4096, // In one block. Only a host that runs them at once gets past the first few
};

void cq_feed_init(cq_feed* feed, cq_link* link, cq_shell shell)
{
  feed->link = link;
  feed->shell = shell;
}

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

static void tell_expression(cq_feed* feed, const cq_event* event)
{
  const cq_expression move = event->expression;
  const bool told = cq_ring_used(&feed->link->events) < most_for_expression && queue(feed, event);
  if (move.controller != CQ_KEY_PRESSURE) {
    const unsigned bit = 1U << move.controller;
    feed->values[move.channel][move.controller] = move.value;
    feed->untold[move.channel] = (uint8_t)((feed->untold[move.channel] & ~bit) | (told ? 0 : bit));
  }
}

static void catch_up_on_expression(cq_feed* feed, cq_moment now)
{
  for (uint8_t channel = 0; channel < (uint8_t)CQ_CHANNELS; ++channel) {
    for (uint8_t id = 0; (unsigned)feed->untold[channel] >> id; ++id) {
      if ((unsigned)feed->untold[channel] >> id & 1U) {
        tell_expression(feed,
                        &(cq_event){now, CQ_EVENT_EXPRESSION,
                                    .expression = {id, channel, 0, feed->values[channel][id]}});
      }
    }
  }
}

void cq_feed_tell(cq_feed* feed, const cq_event* event)
{
  if (event->type == CQ_EVENT_KEY_DOWN || event->type == CQ_EVENT_KEY_UP) {
    tell_key(feed, event);
  } else if (event->type == CQ_EVENT_EXPRESSION) {
    tell_expression(feed, event);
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

static bool has_work(const cq_feed* feed)
{
  return cq_ring_used(&feed->link->events) || atomic_load(&feed->link->busy);
}

static bool call(cq_feed* feed, double seconds)
{
  feed->called_seconds = seconds;
  atomic_fetch_add(&feed->link->calls, 1);
  atomic_fetch_add(&feed->link->unended, 1);
  if (!feed->shell.call_worker(feed->shell.handle)) {
    cq_link_uncount_call(feed->link);
    atomic_fetch_sub(&feed->link->unended, 1);
    return false;
  }
  return true;
}

// Jobs are short, so while there is much to do many are kept waiting. A host that runs each job at
// once is called until the work is done.
static void call_worker(cq_feed* feed, double seconds, double block_seconds)
{
  cq_link* link = feed->link;
  const unsigned waiting = atomic_load(&link->calls);
  if (waiting && seconds >= feed->called_seconds + feed->patience_seconds) {
    feed->patience_seconds = CQ_MIN(2 * feed->patience_seconds, most_patience_seconds);
    feed->stalled = true;
    atomic_store(&link->calls, 0);
    call(feed, seconds);
    return;
  }
  if (!waiting) {
    feed->patience_seconds = least_patience_seconds;
    feed->stalled = false;
  }
  const bool many = atomic_load(&link->busy) || block_seconds >= long_block_seconds;
  const unsigned wanted = many ? MOST_WAITING_JOBS : 1;
  for (int i = 0; i < MOST_CALLS && !feed->stalled && has_work(feed) &&
                  atomic_load(&link->calls) < wanted && call(feed, seconds);) {
    ++i;
  }
}

void cq_feed_flush(cq_feed* feed, cq_moment now)
{
  const double block_seconds = CQ_MAX(now.seconds - feed->flushed_seconds, 0);
  feed->flushed_seconds = now.seconds;
  catch_up_on_expression(feed, now);
  if (!has_work(feed) && now.seconds < atomic_load(&feed->link->due_seconds)) {
    return;
  }
  if (cq_ring_used(&feed->link->events) < most_for_time &&
      now.seconds >= feed->told_seconds + time_step_seconds) {
    feed->told_seconds = now.seconds;
    queue(feed, &(cq_event){.at = now, .type = CQ_EVENT_TIME});
  }
  if (has_work(feed)) {
    call_worker(feed, now.seconds, block_seconds);
  }
}
