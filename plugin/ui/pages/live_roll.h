// The live roll: which stretch of the music is in sight, and the gesture line over it.
//
// It moves on bar by bar, so that notes can be read and a line drawn while the playhead runs, and
// little needs drawing. It stands still for an offer, with the phrase and its source side by side.
// While the transport is stopped it skips silence.

#ifndef CQ_UI_PAGES_LIVE_ROLL_H
#define CQ_UI_PAGES_LIVE_ROLL_H

#include "ui/connection.h"
#include "ui/roll/roll.h"

enum {
  CQ_MOST_ACCOMPANYING_NOTES = 256
};

// Starts zeroed. Its times are the view's, except that the offer is shown `shift` earlier.
typedef struct {
  cq_box box;
  cq_box lane; // Of the chords, just above
  cq_roll_view roll;
  double camera;  // The roll's start, before it is rounded to a pixel
  double seconds; // When that last moved
  cq_ticks span;  // How much time is in sight

  size_t heard_count; // How many of the view's notes are shown
  cq_ticks heard_end;
  cq_ticks shift;
  cq_ticks sounded_until;
  size_t sounded; // How many of the offer's notes
  cq_ticks now;
  bool running; // The playhead is shown
  cq_ticks song_origin;
  cq_ticks numbered_from; // Earlier bars lie elsewhere in the song

  // Accompany mode's notes are written down here, from the pitches that the plugin says it sounds
  uint64_t accompanying[2];
  size_t accompaniment_count;
  cq_heard accompaniment[CQ_MOST_ACCOMPANYING_NOTES]; // With no length until it ends

  cq_gesture gesture;
  cq_ticks gesture_start;
  cq_ticks gesture_end; // Of the phrase. The line may go further
  bool drawing;         // The roll stands still while a line is drawn

  // The music is drawn once for a longer stretch than is in sight. The owner destroys the surface
  cairo_surface_t* strip;
  cq_roll_view strip_roll;
  bool stale;
} cq_live_roll;

// Call it after a new view or a new size.
void cq_live_roll_review(cq_live_roll* live, const cq_connection* plugin);

// Call it after each of the plugin's messages.
void cq_live_roll_follow_accompaniment(cq_live_roll* live, const cq_connection* plugin);

// Moves on to the present. Returns the part of the roll and the lane that must be drawn again.
cq_box cq_live_roll_advance(cq_live_roll* live, const cq_connection* plugin);

static inline cq_ticks cq_live_roll_gesture_length(const cq_live_roll* live)
{
  return live->gesture.quarters ? (cq_ticks)live->gesture.quarters * CQ_QUARTER
                                : live->gesture_end - live->gesture_start;
}

void cq_live_roll_draw(cq_live_roll* live, const cq_view* view, cairo_t* cairo);

#endif
