// Queues events for the engine, and calls the worker to hear them.
//
// When the worker falls behind, only the latest value of each controller waits for it, and then new
// notes go unheard. If the queue fills all the same, the feed is broken: it queues nothing until
// there is room to tell the engine everything afresh.

#ifndef CQ_REALTIME_FEED_H
#define CQ_REALTIME_FEED_H

#include "realtime/clock.h"
#include "realtime/keys.h"
#include "realtime/link.h"
#include "realtime/shell.h"

typedef struct {
  cq_link* link;
  cq_shell shell;

  cq_keys down; // As far as the engine knows
  // The latest value of each controller, and a bit for each that the engine has yet to be told
  uint16_t values[CQ_CHANNELS][CQ_VOLUME];
  uint8_t untold[CQ_CHANNELS];
  uint64_t notes_unheard;
  bool broken;
  bool missed_move; // The transport did more than update while the feed was broken

  double told_seconds; // The last CQ_EVENT_TIME
  double flushed_seconds;
  bool stalled;            // No job has begun since a call was taken to be lost
  double called_seconds;   // The last call to the worker
  double patience_seconds; // How long until that call is taken to be lost
} cq_feed;

// For a feed that is zeroed.
void cq_feed_init(cq_feed* feed, cq_link* link, cq_shell shell);

void cq_feed_tell(cq_feed* feed, const cq_event* event);

// Whether the feed was broken and now has room again. The caller must then tell it silence, every
// control, the set-up, the transport with this change, the chord and the gesture.
bool cq_feed_mend(cq_feed* feed, const cq_clock* clock, cq_transport_change* change);

// Ends a block. The host may run the worker before this returns.
void cq_feed_flush(cq_feed* feed, cq_moment now);

#endif
