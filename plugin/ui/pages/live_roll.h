// Decides which stretch of the music the live roll has in sight.
//
// The roll moves on a bar at a time, so that notes can be read and a line drawn while the playhead
// runs, and little needs drawing. During an offer it stands still, with the phrase and its source
// side by side. While the transport is stopped it skips silence.

#ifndef CQ_UI_PAGES_LIVE_ROLL_H
#define CQ_UI_PAGES_LIVE_ROLL_H

#include "ui/connection.h"
#include "ui/roll/roll.h"

// What is in sight, as a plain value to draw from. Its times are the view's, except that the offer
// is shown `shift` earlier.
typedef struct {
  const cq_view* view;
  cq_box box;
  cq_box lane; // Of the chords, just above
  cq_roll_view roll;
  unsigned edition; // Changes whenever the music looks different

  size_t heard_count; // How many of the view's notes are shown
  cq_ticks shift;
  cq_ticks sounded_until;
  size_t sounded; // How many of the offer's notes have sounded
  cq_ticks now;
  bool running;                  // The playhead is shown
  cq_ticks numbered_from;        // Earlier bars get no number, since the song has jumped since
  const cq_heard* accompaniment; // Accompany mode's notes. One that still sounds has no length
  size_t accompaniment_count;

  cq_gesture gesture;
  cq_ticks gesture_start;
  cq_ticks gesture_end; // Of the phrase. The line may go further
  bool drawing;         // The roll stands still while a line is drawn
} cq_scene;

static inline cq_ticks cq_scene_gesture_length(const cq_scene* scene, uint8_t quarters)
{
  return quarters ? (cq_ticks)quarters * CQ_QUARTER : scene->gesture_end - scene->gesture_start;
}

typedef struct cq_live_roll cq_live_roll;

// The caller frees it with free(). NULL if memory runs out.
cq_live_roll* cq_live_roll_new(const cq_connection* plugin);

// The scene stays at this address, and is kept up to date.
const cq_scene* cq_live_roll_scene(const cq_live_roll* live);

void cq_live_roll_place(cq_live_roll* live, cq_box lane, cq_box box, double pixel);

// Call it after each of the plugin's messages. `renewed` tells of a new view, or a new window size.
void cq_live_roll_hear(cq_live_roll* live, bool renewed);

void cq_live_roll_show_line(cq_live_roll* live, cq_gesture gesture, bool drawing);

// Moves on to the present. Returns the part of the roll and the lane that must be drawn again.
cq_box cq_live_roll_advance(cq_live_roll* live);

#endif
