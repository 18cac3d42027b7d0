// A piano roll of what was heard, drawn on any cairo surface.
//
// Each voice has a colour, and notes under a chord's top are paler. A thread joins the notes of a
// segment, a flag stands on the start of a phrase, and a band along the top names the keys.
// Consequent's own notes have a white outline, and drums are dots.

#ifndef CQ_ROLL_ROLL_H
#define CQ_ROLL_ROLL_H

#include "engine/music/note.h"

#include <cairo.h>
#include <stddef.h>

// The time and the pitches to show, on a rectangle from the origin. `end` is after `start`.
typedef struct {
  cq_ticks start;
  cq_ticks end;
  int lowest;
  int highest;
  double width;
  double height;
} cq_roll_view;

// Sets the view's pitches to those of the notes, with room for their marks.
void cq_roll_fit_pitches(cq_roll_view* view, const cq_heard* notes, size_t count);

// Paints the whole surface in the colour that lies around a roll.
void cq_roll_paint_ground(cairo_t* cairo);

// Notes are in order of onset, and may lie outside the view. Their metres give the bar lines.
void cq_roll_draw(cairo_t* cairo, const cq_roll_view* view, const cq_heard* notes, size_t count);

enum {
  CQ_ROLL_LEGEND_HEIGHT = 36
};

// Draws a title, and what the marks and the notes' colours mean. Voices are numbered from 1.
void cq_roll_draw_legend(cairo_t* cairo, double width, const char* title, const cq_heard* notes,
                         size_t count);

typedef struct {
  const uint32_t* notes; // Places in a list of notes, in order of onset; at least one
  size_t count;
  unsigned motif; // From 0. It picks the colour, and the height of a bracket
  bool section;   // Drawn as a bracket along the bottom, and not as a band over the notes
  const char* label;
} cq_roll_occurrence;

// Marks an occurrence of a motif on a roll that has been drawn.
void cq_roll_draw_occurrence(cairo_t* cairo, const cq_roll_view* view, const cq_heard* notes,
                             const cq_roll_occurrence* occurrence);

#endif
