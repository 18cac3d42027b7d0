// A piano roll of what was heard, drawn on any cairo surface.
//
// Each voice has a colour, and notes under a chord's top are paler. A thread joins the notes of a
// segment, a flag stands on the start of a phrase, and a band along the top names the keys.
// Consequent's own notes have a white outline, and are hollow until they sound. Drums are dots. A
// note that the pedal holds has a faint tail.

#ifndef CQ_UI_ROLL_ROLL_H
#define CQ_UI_ROLL_ROLL_H

#include "consequent/music.h"
#include "ui/roll/text.h"

// The time and the pitches to show, on a rectangle from the origin. `end` is after `start`.
typedef struct {
  cq_ticks start;
  cq_ticks end;
  int lowest;
  int highest;
  double width;
  double height;
  double pixel; // The size of the surface's pixels, to keep edges sharp, or 0 if it has none
} cq_roll_view;

enum {
  CQ_ROLL_GUTTER = 32, // On the left, for the names of the octaves
  CQ_ROLL_BAND = 18,   // Along the top
};

double cq_roll_x(const cq_roll_view* view, cq_ticks ticks);
double cq_roll_y(const cq_roll_view* view, double pitch); // The middle of its lane
cq_ticks cq_roll_ticks_at(const cq_roll_view* view, double x);
int cq_roll_pitch_at(const cq_roll_view* view, double y); // The nearest in the view
cq_box cq_roll_note_box(const cq_roll_view* view, const cq_note* note);

// Sets the view's pitches to those of the notes, with room for their marks.
void cq_roll_fit_pitches(cq_roll_view* view, const cq_heard* notes, size_t count);

// Notes are in order of onset, and may lie outside the view. Their metres give the bar lines.
void cq_roll_draw(cairo_t* cairo, const cq_roll_view* view, const cq_heard* notes, size_t count);

// The layers of cq_roll_draw, for a caller that draws more between them. Draw the lanes first, and
// then clip.
void cq_roll_draw_lanes(cairo_t* cairo, const cq_roll_view* view);
void cq_roll_clip(cairo_t* cairo, const cq_roll_view* view);
void cq_roll_draw_grid(cairo_t* cairo, const cq_roll_view* view, const cq_heard* notes,
                       size_t count, cq_ticks until);
void cq_roll_draw_bars(cairo_t* cairo, const cq_roll_view* view, cq_metre metre, cq_ticks bar_line,
                       cq_ticks from, cq_ticks to);
void cq_roll_draw_notes(cairo_t* cairo, const cq_roll_view* view, const cq_heard* notes,
                        size_t count, cq_ticks now);

// Draws a bracket along the bottom for as long as the sustain pedal is down.
void cq_roll_draw_pedal(cairo_t* cairo, const cq_roll_view* view, const cq_heard* notes,
                        size_t count);

// Two of the marks, for a legend.
void cq_roll_draw_flag(cairo_t* cairo, uint32_t colour, double x, double foot);
void cq_roll_draw_own(cairo_t* cairo, cq_box box, double radius, bool sounded);

enum {
  CQ_ROLL_LEGEND_HEIGHT = 36
};

// Draws a title, and what the marks and the notes' colours mean. Voices are numbered from 1.
void cq_roll_draw_legend(cairo_t* cairo, const char* title, const cq_heard* notes, size_t count);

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
