// Our own beat clock, and how it follows the host's transport.
//
// Ticks are worked out from the frame of the last real change, never summed block by block, so they
// do not depend on block size. While the host rolls they differ from its song position by a whole
// number, so a note on one of its beats is stamped exactly on one of ours.

#ifndef CQ_REALTIME_CLOCK_H
#define CQ_REALTIME_CLOCK_H

#include "consequent/event.h"

// Frames that have been run since the instance began.
typedef int64_t cq_frames;

// Where a host says that its transport is. What it left out is NAN.
typedef struct {
  double frame;
  double speed;
  double bar;
  double bar_beat;
  double beats_per_bar;
  double beat_unit;
  double beats_per_minute;
  bool from_ardour;
} cq_host_position;

// What a host's numbers count. Hosts disagree on that when the metre's unit is not a quarter.
typedef struct {
  double tempo_note; // The note that its tempo counts, as 4 for a quarter. 0 is the metre's unit
  bool quarter_fraction; // The fraction of `bar_beat` counts quarters, and not the metre's unit
} cq_dialect;

typedef struct {
  double rate;
  float tempo; // As it sounds, so with the host's speed in it
  cq_metre metre;

  cq_frames anchor; // The frame of the last change
  double anchor_ticks;
  cq_ticks least;  // After a correction backwards, the clock stays here until it has caught up
  cq_ticks offset; // The clock's ticks less the song's

  bool told;      // The host has given a position
  bool displaced; // The song is not where it last rolled, so its next move is a locate
  cq_dialect dialect;
  bool tempo_corrected; // By the last position
  double speed;         // 0 unless rolling
  double beats_per_minute;
  cq_frames told_at;          // The frame of the last position
  double host_frame;          // The host's own frame then
  double song;                // And its song position, in ticks
  cq_host_position at_anchor; // To test dialects against
} cq_clock;

void cq_clock_init(cq_clock* clock, double rate);

// For frames from the last position on.
cq_moment cq_clock_moment(const cq_clock* clock, cq_frames frame);

// The first frame that is not before some ticks, if the tempo holds.
cq_frames cq_clock_frame(const cq_clock* clock, cq_ticks ticks);

// The first frame that is not before some seconds, which may be infinite. Also turns a duration
// into frames.
cq_frames cq_clock_frames(const cq_clock* clock, double seconds);

// Returns whether the transport has changed, and if so how.
bool cq_clock_follow(cq_clock* clock, cq_frames frame, const cq_host_position* position,
                     cq_transport_change* change);

// The host stopped running us for a time, so a jump back that shows next is no loop.
void cq_clock_interrupt(cq_clock* clock);

cq_transport cq_clock_transport(const cq_clock* clock, cq_frames frame, cq_transport_change change);

// For a song that stands still.
cq_roll cq_clock_roll(const cq_clock* clock);

static inline bool cq_clock_rolls(const cq_clock* clock)
{
  return clock->speed > 0;
}

#endif
