// What the events have told of the present moment: the clock, the controls and the player's keys.

#ifndef CQ_PARTNER_LIVE_H
#define CQ_PARTNER_LIVE_H

#include "consequent/cues.h"

// All of the partner's parts read it, and only the functions below change it.
typedef struct {
  cq_moment now;
  cq_moment last_event; // Time is reckoned from here, so that rounding does not add up
  cq_cue_rules rules;   // With the controls, the keys that are down and the steering chord
  cq_gesture gesture;
  cq_chosen_chords chosen;
  uint64_t chosen_changes;
  cq_placed_notes sketch; // From the window's Sketch page. It is played, but never learnt

  cq_transport transport;
  cq_ticks transport_ticks; // When it was told
  double rolled_seconds;    // When it last began to roll, or was located as it rolled
  bool has_rolled;
  uint64_t loops; // Since the last locate

  bool has_played;        // A key has gone down since the last locate
  cq_moment lifted;       // When the last key came up
  cq_moment released;     // When any note last ended
  double silence_seconds; // For how long all keys were up before the latest went down
} cq_live;

// What an event has changed.
typedef struct {
  cq_cue_effect effect;
  bool changed;      // The control, the chord or the gesture that it sets had another value
  bool keys_lifted;  // The last key has come up
  bool clock_moved;  // It tells the transport, or we switch between its beat and the player's
  bool roll_changed; // The song has started, stopped or been located
} cq_news;

void cq_live_init(cq_live* live);
cq_news cq_live_hear(cq_live* live, const cq_event* event);

// Moves on to the time of a timer, which is not before the last event.
void cq_live_advance(cq_live* live, double seconds);

// Forgets all that was played, but for the keys that are down.
void cq_live_forget(cq_live* live);

// As cq_partner_read_chords.
cq_status cq_live_read_chords(cq_live* live, const void* data, size_t size);

// When the note of a CQ_EVENT_KEY_UP ended.
cq_moment cq_live_note_end(const cq_live* live, const cq_event* event);

// The `seed` control, mixed with another number.
uint64_t cq_live_seed(const cq_live* live, uint64_t chance);

static inline bool cq_live_is_on(const cq_live* live, cq_control control)
{
  return live->rules.controls[control] > 0.0F;
}

static inline int cq_live_choice(const cq_live* live, cq_control control)
{
  return (int)lroundf(live->rules.controls[control]);
}

static inline cq_mode cq_live_mode(const cq_live* live)
{
  return (cq_mode)cq_live_choice(live, CQ_CONTROL_MODE);
}

static inline bool cq_live_is_rolling(const cq_live* live)
{
  return live->transport.song != CQ_NOWHERE;
}

static inline bool cq_live_follows_player(const cq_live* live)
{
  const int source = cq_live_choice(live, CQ_CONTROL_CLOCK);
  return source == CQ_CLOCK_PLAYER || (source == CQ_CLOCK_AUTO && !cq_live_is_rolling(live));
}

// Whether we play from the first beat that the song rolls through, with nothing to wait for.
static inline bool cq_live_starts_with_roll(const cq_live* live)
{
  return cq_live_choice(live, CQ_CONTROL_CLOCK) != CQ_CLOCK_PLAYER &&
         (cq_live_mode(live) == CQ_MODE_CONTINUE || cq_live_is_on(live, CQ_CONTROL_HOLD));
}

// These convert times, on the assumption that the transport goes on as it is.

static inline cq_ticks cq_live_song(const cq_live* live, cq_ticks clock)
{
  return cq_live_is_rolling(live) ? live->transport.song + clock - live->transport_ticks
                                  : CQ_NOWHERE;
}

// Where the song would have begun on the notes' timeline, or CQ_NOWHERE.
static inline cq_ticks cq_live_song_origin(const cq_live* live, const cq_grid* grid)
{
  return cq_live_is_rolling(live)
             ? cq_grid_from_clock(grid, live->transport_ticks - live->transport.song)
             : CQ_NOWHERE;
}

// When a time on the notes' timeline comes.
static inline double cq_live_seconds_at(const cq_live* live, const cq_grid* grid, cq_ticks ticks)
{
  const cq_ticks clock = cq_grid_to_clock(grid, ticks);
  return live->last_event.seconds +
         (double)(clock - live->last_event.ticks) * cq_seconds_per_tick(live->transport.tempo);
}

static inline cq_ticks cq_live_clock(const cq_live* live, double seconds)
{
  return live->last_event.ticks +
         llround((seconds - live->last_event.seconds) / cq_seconds_per_tick(live->transport.tempo));
}

#endif
