// A few bars on which notes are placed with the mouse.

#ifndef CQ_UI_PAGES_SKETCHPAD_H
#define CQ_UI_PAGES_SKETCHPAD_H

#include "consequent/music.h"
#include "ui/roll/roll.h"

typedef struct {
  cq_placed_notes sketch;
  int steps;  // The length of a new note, and the grid that it starts on
  int middle; // The pitch
  cq_box box;
  cq_roll_view roll;
  cq_metre metre;
  cq_key key;           // That spells its notes
  cq_placed_note ghost; // What a click would place, or nothing
} cq_sketchpad;

void cq_sketchpad_init(cq_sketchpad* pad);

// The key is the one to spell by, or has no confidence if the notes are to tell it.
void cq_sketchpad_lay(cq_sketchpad* pad, cq_box box, cq_metre metre, cq_key key, double pixel);

// Each of these four takes a point in the window.
void cq_sketchpad_hover(cq_sketchpad* pad, double x, double y);

// The pitch of the key that is there, on the keyboard down its side, or -1.
int cq_sketchpad_key_at(const cq_sketchpad* pad, double x, double y);

// Removes the note that is there. Or else places one, if there is room for it, and returns true.
bool cq_sketchpad_click(cq_sketchpad* pad, double x, double y);

// Has the note that was just placed end there, or at the next of its pitch.
void cq_sketchpad_stretch(cq_sketchpad* pad, double x);

// Changes whenever the picture does.
uint64_t cq_sketchpad_stamp(const cq_sketchpad* pad);
void cq_sketchpad_draw(const cq_sketchpad* pad, cairo_t* cairo);

#endif
