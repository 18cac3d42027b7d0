#include "roll/roll.h"

#include "engine/support/array.h"

#include <math.h>
#include <stdio.h>

enum {
  BACKGROUND = 0x171A21,
  WHITE_KEY = 0x1E222B,
  BAND = 0x272C38,
  BEAT_LINE = 0x272C37,
  BAR_LINE = 0x434B5C,
  FAINT_TEXT = 0x8B94A7,
  TEXT = 0xE4E8F0,
};

// Okabe and Ito's colours, which stay apart with any kind of colour blindness. Their dark blue is
// lightened and their black is grey, for a dark ground.
static const uint32_t VOICE_COLOURS[] = {0xE69F00, 0x56B4E9, 0x009E73, 0xCC79A7,
                                         0xF0E442, 0xD55E00, 0x5A7BE0, 0xB8B8B8};

// In pixels.
enum {
  GUTTER = 32, // On the left, for the names of the octaves
  BAND_HEIGHT = 18,
  FONT_SIZE = 11,
  FLAG_HEIGHT = 13,
  CLOSEST_LINES = 6,
};

enum {
  LEAST_PITCHES = 24,
  SPARE_PITCHES = 3
};

static const double FULL_CIRCLE = 6.283185307179586;

static void set_colour(cairo_t* cairo, uint32_t colour, double opacity)
{
  cairo_set_source_rgba(cairo, (colour >> 16U) / 255.0, (colour >> 8U & 0xFFU) / 255.0,
                        (colour & 0xFFU) / 255.0, opacity);
}

static uint32_t voice_colour(unsigned voice)
{
  return VOICE_COLOURS[voice % CQ_COUNT(VOICE_COLOURS)];
}

static void fill(cairo_t* cairo, uint32_t colour, double x, double y, double width, double height)
{
  set_colour(cairo, colour, 1);
  cairo_rectangle(cairo, x, y, width, height);
  cairo_fill(cairo);
}

// Returns where the text ends.
static double label(cairo_t* cairo, uint32_t colour, double x, double middle, const char* text)
{
  cairo_text_extents_t extents;
  cairo_text_extents(cairo, text, &extents);
  set_colour(cairo, colour, 1);
  cairo_move_to(cairo, x, middle + 0.36 * FONT_SIZE);
  cairo_show_text(cairo, text);
  cairo_new_path(cairo);
  return x + extents.x_advance;
}

void cq_roll_paint_ground(cairo_t* cairo)
{
  set_colour(cairo, BACKGROUND, 1);
  cairo_paint(cairo);
}

static void begin(cairo_t* cairo, double width, double height)
{
  cairo_save(cairo);
  cairo_rectangle(cairo, 0, 0, width, height);
  cairo_clip(cairo);
  fill(cairo, BACKGROUND, 0, 0, width, height);
  cairo_select_font_face(cairo, "sans-serif", CAIRO_FONT_SLANT_NORMAL, CAIRO_FONT_WEIGHT_NORMAL);
  cairo_set_font_size(cairo, FONT_SIZE);
  cairo_set_line_width(cairo, 1);
}

static double pixels_per_tick(const cq_roll_view* view)
{
  return (view->width - GUTTER) / (double)(view->end - view->start);
}

// Kept near the view, since cairo's coordinates have only 24 bits.
static double x_of(const cq_roll_view* view, cq_ticks ticks)
{
  const double x = GUTTER + (double)(ticks - view->start) * pixels_per_tick(view);
  return CQ_CLAMP(x, -view->width, 2 * view->width);
}

static double lane(const cq_roll_view* view)
{
  return (view->height - BAND_HEIGHT) / (view->highest - view->lowest + 1);
}

// The middle of a pitch's lane.
static double y_of(const cq_roll_view* view, int pitch)
{
  return BAND_HEIGHT + (view->highest - pitch + 0.5) * lane(view);
}

static double onset_x(const cq_roll_view* view, const cq_note* note)
{
  return x_of(view, note->onset + note->deviation);
}

void cq_roll_fit_pitches(cq_roll_view* view, const cq_heard* notes, size_t count)
{
  int lowest = count ? notes[0].note.pitch : CQ_PITCHES / 2;
  int highest = lowest;
  for (size_t i = 0; i < count; ++i) {
    lowest = CQ_MIN(lowest, notes[i].note.pitch);
    highest = CQ_MAX(highest, notes[i].note.pitch);
  }
  const int spare = CQ_MAX(SPARE_PITCHES, (LEAST_PITCHES - highest + lowest) / 2);
  view->lowest = CQ_MAX(lowest - spare, 0);
  view->highest = highest + spare;
}

static void draw_lanes(cairo_t* cairo, const cq_roll_view* view)
{
  const cq_key white_keys = cq_key_of_mode(0, CQ_IONIAN);
  for (int pitch = view->lowest; pitch <= view->highest; ++pitch) {
    const double y = y_of(view, pitch);
    if (cq_key_holds(white_keys, pitch)) {
      fill(cairo, WHITE_KEY, GUTTER, y - lane(view) / 2, view->width - GUTTER, lane(view));
    }
    if (pitch % 12 == 0) {
      char name[16];
      snprintf(name, sizeof name, "C%d", pitch / 12 - 1);
      label(cairo, FAINT_TEXT, 8, y, name);
    }
  }
}

// Draws the lines from `from` until `to`, in a note's metre.
static void draw_bars(cairo_t* cairo, const cq_roll_view* view, const cq_note* note, cq_ticks from,
                      cq_ticks to)
{
  const cq_ticks bar = cq_metre_bar(note->metre);
  const cq_ticks beat = cq_metre_beat(note->metre);
  const cq_ticks step = (double)beat * pixels_per_tick(view) >= CLOSEST_LINES ? beat : bar;
  const cq_ticks bar_line = note->onset - note->in_bar;
  if ((double)step * pixels_per_tick(view) < CLOSEST_LINES) {
    return;
  }
  for (cq_ticks ticks = cq_ceil_to(CQ_MAX(from, view->start) - bar_line, step);
       bar_line + ticks < CQ_MIN(to, view->end); ticks += step) {
    fill(cairo, ticks % bar ? BEAT_LINE : BAR_LINE, floor(x_of(view, bar_line + ticks)),
         BAND_HEIGHT, 1, view->height - BAND_HEIGHT);
  }
}

static void draw_grid(cairo_t* cairo, const cq_roll_view* view, const cq_heard* notes, size_t count)
{
  cq_ticks from = view->start;
  for (size_t i = 0; i < count; ++i) {
    const cq_ticks to =
        i + 1 < count ? notes[i + 1].note.onset - notes[i + 1].note.in_bar : view->end;
    if (to > from) {
      draw_bars(cairo, view, &notes[i].note, from, to);
      from = to;
    }
  }
}

static void draw_key(cairo_t* cairo, const cq_roll_view* view, const cq_heard* first,
                     cq_ticks until)
{
  char name[CQ_KEY_NAME_SIZE];
  const double x = CQ_MAX(x_of(view, first->note.onset), GUTTER);
  const double width = x_of(view, until) - x;
  fill(cairo, BAND, x, 0, width, BAND_HEIGHT);
  if (first->note.onset >= view->start) {
    fill(cairo, TEXT, x, 0, 2, BAND_HEIGHT);
  }
  cairo_text_extents_t extents;
  cairo_text_extents(cairo, cq_key_name(first->key, name), &extents);
  if (extents.x_advance + 8 < width) {
    label(cairo, TEXT, x + 6, BAND_HEIGHT / 2.0, name);
  }
}

static void draw_keys(cairo_t* cairo, const cq_roll_view* view, const cq_heard* notes, size_t count)
{
  const cq_heard* first = NULL; // Of the key in force
  for (const cq_heard* heard = notes; heard < notes + count && heard->note.onset < view->end;
       ++heard) {
    if (!cq_note_is_drum(&heard->note) &&
        (!first || heard->key.tonic != first->key.tonic || heard->key.minor != first->key.minor)) {
      if (first && heard->note.onset > view->start) {
        draw_key(cairo, view, first, heard->note.onset);
      }
      first = heard;
    }
  }
  if (first) {
    draw_key(cairo, view, first, view->end);
  }
}

static void draw_thread(cairo_t* cairo, uint32_t colour, double x, double y, double to_x,
                        double to_y)
{
  set_colour(cairo, colour, 0.7);
  cairo_move_to(cairo, x, y);
  cairo_line_to(cairo, to_x, to_y);
  cairo_stroke(cairo);
}

static void draw_flag(cairo_t* cairo, uint32_t colour, double x, double foot)
{
  const double top = foot - FLAG_HEIGHT;
  fill(cairo, TEXT, x, top, 1.2, FLAG_HEIGHT);
  set_colour(cairo, colour, 1);
  cairo_move_to(cairo, x + 1.2, top);
  cairo_line_to(cairo, x + 9, top + 3.5);
  cairo_line_to(cairo, x + 1.2, top + 7);
  cairo_fill(cairo);
}

static void draw_note(cairo_t* cairo, const cq_roll_view* view, const cq_heard* heard)
{
  const double x = onset_x(view, &heard->note);
  const double y = y_of(view, heard->note.pitch);
  const double width = CQ_MAX(x_of(view, cq_note_end(&heard->note)) - x - 1, 2);
  const double height = CQ_CLAMP(lane(view) - 0.5, 2, 12);
  set_colour(cairo, voice_colour(heard->voice), heard->under_chord ? 0.5 : 1);
  if (cq_note_is_drum(&heard->note)) {
    cairo_arc(cairo, x + height / 2, y, height / 2, 0, FULL_CIRCLE);
  } else {
    cairo_rectangle(cairo, x, y - height / 2, width, height);
  }
  cairo_fill_preserve(cairo);
  if (heard->own) {
    set_colour(cairo, TEXT, 1);
    cairo_stroke(cairo);
  }
  cairo_new_path(cairo);
  if (heard->phrase_start) {
    draw_flag(cairo, voice_colour(heard->voice), x, y + height / 2 - CQ_MIN(height, 4));
  }
  if (heard->segment_start) {
    fill(cairo, TEXT, x, y - height / 2, 1.5, height);
  }
}

static void draw_notes(cairo_t* cairo, const cq_roll_view* view, const cq_heard* notes,
                       size_t count)
{
  const cq_note* last[CQ_MOST_VOICES] = {0};
  for (const cq_heard* heard = notes; heard < notes + count; ++heard) {
    const cq_note* note = &heard->note;
    const cq_note* before = last[heard->voice];
    if (!heard->under_chord && !cq_note_is_drum(note)) {
      if (before && !heard->segment_start && note->onset >= view->start &&
          before->onset < view->end) {
        const double x = onset_x(view, note);
        const double left = CQ_MIN(x_of(view, cq_note_end(before)), x) - 2;
        draw_thread(cairo, voice_colour(heard->voice), left, y_of(view, before->pitch), x + 1,
                    y_of(view, note->pitch));
      }
      last[heard->voice] = note;
    }
    if (cq_note_end(note) > view->start && note->onset < view->end) {
      draw_note(cairo, view, heard);
    }
  }
}

void cq_roll_draw(cairo_t* cairo, const cq_roll_view* view, const cq_heard* notes, size_t count)
{
  begin(cairo, view->width, view->height);
  draw_lanes(cairo, view);
  cairo_rectangle(cairo, GUTTER, 0, view->width - GUTTER, view->height);
  cairo_clip(cairo);
  draw_grid(cairo, view, notes, count);
  draw_keys(cairo, view, notes, count);
  draw_notes(cairo, view, notes, count);
  cairo_restore(cairo);
}

void cq_roll_draw_legend(cairo_t* cairo, double width, const char* title, const cq_heard* notes,
                         size_t count)
{
  const double y = CQ_ROLL_LEGEND_HEIGHT / 2.0;
  begin(cairo, width, CQ_ROLL_LEGEND_HEIGHT);
  double x = label(cairo, TEXT, GUTTER, y, title) + 32;
  draw_flag(cairo, FAINT_TEXT, x, y + 6);
  x = label(cairo, FAINT_TEXT, x + 14, y, "phrase") + 20;
  fill(cairo, FAINT_TEXT, x, y + 1, 10, 4);
  fill(cairo, TEXT, x, y + 1, 1.5, 4);
  draw_thread(cairo, FAINT_TEXT, x + 9, y + 3, x + 12, y - 3);
  fill(cairo, FAINT_TEXT, x + 11, y - 5, 10, 4);
  x = label(cairo, FAINT_TEXT, x + 27, y, "segment") + 20;
  x = label(cairo, FAINT_TEXT, x, y, "voices") + 10;
  bool present[CQ_MOST_VOICES] = {0};
  for (size_t i = 0; i < count; ++i) {
    present[notes[i].voice] = true;
  }
  for (unsigned voice = 0; voice < CQ_MOST_VOICES; ++voice) {
    if (present[voice]) {
      char number[4];
      snprintf(number, sizeof number, "%u", voice + 1);
      fill(cairo, voice_colour(voice), x, y - 3, 12, 6);
      x = label(cairo, FAINT_TEXT, x + 15, y, number) + 9;
    }
  }
  cairo_restore(cairo);
}

static void draw_band(cairo_t* cairo, const cq_roll_view* view, const cq_heard* notes,
                      const cq_roll_occurrence* occurrence)
{
  for (size_t i = 0; i < occurrence->count; ++i) {
    const cq_note* note = &notes[occurrence->notes[i]].note;
    cairo_line_to(cairo, onset_x(view, note) + 3, y_of(view, note->pitch));
  }
  const cq_note* last = &notes[occurrence->notes[occurrence->count - 1]].note;
  cairo_line_to(cairo, x_of(view, cq_note_end(last)) - 3, y_of(view, last->pitch));
  cairo_set_line_width(cairo, CQ_CLAMP(2.4 * lane(view), 6, 20));
  cairo_set_line_cap(cairo, CAIRO_LINE_CAP_ROUND);
  cairo_set_line_join(cairo, CAIRO_LINE_JOIN_ROUND);
  cairo_stroke(cairo);
}

void cq_roll_draw_occurrence(cairo_t* cairo, const cq_roll_view* view, const cq_heard* notes,
                             const cq_roll_occurrence* occurrence)
{
  const cq_note* first = &notes[occurrence->notes[0]].note;
  const cq_note* last = &notes[occurrence->notes[occurrence->count - 1]].note;
  if (first->onset >= view->end || last->onset < view->start) {
    return;
  }
  const uint32_t colour = occurrence->motif ? voice_colour(occurrence->motif + 1) : TEXT;
  const double x = CQ_MAX(onset_x(view, first), GUTTER);
  double y = y_of(view, first->pitch) - FLAG_HEIGHT - 3;
  cairo_save(cairo);
  cairo_rectangle(cairo, GUTTER, 0, view->width - GUTTER, view->height);
  cairo_clip(cairo);
  if (occurrence->section) {
    y = view->height - (occurrence->motif % 4 + 0.7) * (FONT_SIZE + 3);
    fill(cairo, colour, x, y + 6, x_of(view, cq_note_end(last)) - x - 2, 2);
    fill(cairo, colour, x, y - 4, first->onset >= view->start ? 2 : 0, 10);
  } else {
    set_colour(cairo, colour, 0.3);
    draw_band(cairo, view, notes, occurrence);
  }
  if (occurrence->section || first->onset >= view->start) {
    cairo_select_font_face(cairo, "sans-serif", CAIRO_FONT_SLANT_NORMAL, CAIRO_FONT_WEIGHT_BOLD);
    cairo_set_font_size(cairo, FONT_SIZE);
    label(cairo, colour, x + 5, CQ_MAX(y, BAND_HEIGHT + FONT_SIZE / 2.0), occurrence->label);
  }
  cairo_restore(cairo);
}
