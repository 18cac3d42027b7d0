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
  CQ_MOST_ACCOMPANYING_NOTES = 256,
  CQ_STROKE_STEPS = 256, // Sixteenths
};

// Starts zeroed. Its times are the view's, except that the offer is shown `shift` earlier.
typedef struct {
  cq_box box;
  cq_roll_view roll;
  double camera;  // The roll's start, before it is rounded to a pixel
  double seconds; // When that last moved
  cq_ticks span;

  size_t heard_count; // Of the view's, that are shown
  cq_ticks heard_end;
  cq_ticks shift;
  bool offered; // The offer is shown
  cq_ticks sounded_until;
  size_t sounded; // Of its notes
  cq_ticks now;
  bool running; // The playhead is shown
  cq_ticks song_origin;
  cq_ticks numbered_from; // Earlier bars lie elsewhere in the song

  // Written down here, from the pitches that the plugin says it sounds
  uint64_t accompanying[2];
  size_t accompaniment_count;
  cq_heard accompaniment[CQ_MOST_ACCOMPANYING_NOTES]; // With no length until it ends

  cq_gesture gesture;
  cq_ticks gesture_start;
  cq_ticks gesture_end;            // Of the phrase. The line may go further
  bool drawing;                    // All stands still meanwhile
  uint8_t stroke[CQ_STROKE_STEPS]; // The pitches of the line being drawn, or 0
  int last_step;

  // The music, drawn once for a longer stretch than is in sight
  cairo_surface_t* strip;
  cq_roll_view strip_roll;
  bool stale;
} cq_live_roll;

void cq_live_roll_free(cq_live_roll* live);

// After a new view, or a new size.
void cq_live_roll_review(cq_live_roll* live, const cq_connection* plugin);

// After each of the plugin's messages.
void cq_live_roll_follow_accompaniment(cq_live_roll* live, const cq_connection* plugin);

// Moves on to the present. Returns the part of its box that must be drawn again.
cq_box cq_live_roll_advance(cq_live_roll* live, const cq_connection* plugin, double seconds);

bool cq_live_roll_has_gesture(const cq_live_roll* live);

cq_ticks cq_live_roll_gesture_length(const cq_live_roll* live);

// Whether a stroke may begin here, in the window's coordinates.
bool cq_live_roll_takes_gesture(const cq_live_roll* live, double x);

// Draws on to a point, or begins a new line there.
void cq_live_roll_stroke(cq_live_roll* live, const cq_view* view, double x, double y);

void cq_live_roll_draw(cq_live_roll* live, const cq_connection* plugin, cairo_t* cairo);

#endif
