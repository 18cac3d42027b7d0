#include "ui/roll/roll.h"

#include "consequent/base.h"

// In pixels.
enum {
  FONT_SIZE = 11,
  FLAG_HEIGHT = 13,
  CLOSEST_LINES = 6,
  THINNEST_NOTE = 3,
  THICKEST_NOTE = 12,
  LARGEST_DOT = 8,
};

enum {
  LEAST_PITCHES = 24,
  SPARE_PITCHES = 3
};

// Returns where the text ends.
static double label(cairo_t* cairo, uint32_t colour, double x, double middle, const char* text)
{
  return x +
         cq_draw_text(cairo, CQ_FONT_SMALL, colour, CQ_ALIGN_LEFT, (cq_box){x, middle, 0, 0}, text);
}

static double pixels_per_tick(const cq_roll_view* view)
{
  return (view->width - CQ_ROLL_GUTTER) / (double)(view->end - view->start);
}

static double snap(const cq_roll_view* view, double place)
{
  return view->pixel > 0 ? round(place / view->pixel) * view->pixel : place;
}

// The result is kept near the view, since cairo's coordinates have only 24 bits.
double cq_roll_x(const cq_roll_view* view, cq_ticks ticks)
{
  const double x = CQ_ROLL_GUTTER + (double)(ticks - view->start) * pixels_per_tick(view);
  return snap(view, CQ_CLAMP(x, -view->width, 2 * view->width));
}

cq_ticks cq_roll_ticks_at(const cq_roll_view* view, double x)
{
  return view->start + (cq_ticks)floor((x - CQ_ROLL_GUTTER) / pixels_per_tick(view));
}

static double lane(const cq_roll_view* view)
{
  return (view->height - CQ_ROLL_BAND) / (view->highest - view->lowest + 1);
}

double cq_roll_y(const cq_roll_view* view, double pitch)
{
  return CQ_ROLL_BAND + (view->highest - pitch + 0.5) * lane(view);
}

int cq_roll_pitch_at(const cq_roll_view* view, double y)
{
  const int pitch = view->highest - (int)floor((y - CQ_ROLL_BAND) / lane(view));
  return CQ_CLAMP(pitch, view->lowest, CQ_MIN(view->highest, CQ_PITCHES - 1));
}

static double onset_x(const cq_roll_view* view, const cq_note* note)
{
  return cq_roll_x(view, cq_note_start(note));
}

// Notes are thinner when much time is in sight, or short ones would be taller than they are long.
static double thickest_note(const cq_roll_view* view)
{
  return CQ_CLAMP(0.65 * CQ_QUARTER * pixels_per_tick(view), LARGEST_DOT, THICKEST_NOTE);
}

cq_box cq_roll_note_box(const cq_roll_view* view, const cq_note* note)
{
  const double x = onset_x(view, note);
  const double thickest = cq_note_is_drum(note) ? LARGEST_DOT : thickest_note(view);
  const double height = snap(view, CQ_CLAMP(lane(view) - 0.5, THINNEST_NOTE, thickest));
  const double width = CQ_MAX(cq_roll_x(view, cq_note_end(note)) - x - 1, THINNEST_NOTE);
  return (cq_box){x, snap(view, cq_roll_y(view, note->pitch) - height / 2),
                  cq_note_is_drum(note) ? height : width, height};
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

void cq_roll_draw_lanes(cairo_t* cairo, const cq_roll_view* view)
{
  const cq_key white_keys = cq_key_of_mode(0, CQ_IONIAN);
  cq_fill_box(cairo, CQ_INK_GROUND, 0, 0, view->width, view->height);
  for (int pitch = view->lowest; pitch <= view->highest; ++pitch) {
    const double top = snap(view, cq_roll_y(view, pitch + 0.5));
    if (cq_key_holds(white_keys, pitch)) {
      cq_fill_box(cairo, CQ_INK_PANEL, CQ_ROLL_GUTTER, top, view->width - CQ_ROLL_GUTTER,
                  snap(view, cq_roll_y(view, pitch - 0.5)) - top);
    }
    if (pitch % 12 == 0) {
      label(cairo, CQ_INK_FAINT, 8, CQ_MIN(cq_roll_y(view, pitch), view->height - FONT_SIZE / 2.0),
            cq_stringf("C%d", pitch / 12 - 1).text);
    }
  }
}

void cq_roll_clip(cairo_t* cairo, const cq_roll_view* view)
{
  cairo_rectangle(cairo, CQ_ROLL_GUTTER, 0, view->width - CQ_ROLL_GUTTER, view->height);
  cairo_clip(cairo);
}

void cq_roll_draw_bars(cairo_t* cairo, const cq_roll_view* view, cq_metre metre, cq_ticks bar_line,
                       cq_ticks from, cq_ticks to)
{
  const cq_ticks bar = cq_metre_bar(metre);
  const cq_ticks beat = cq_metre_beat(metre);
  const cq_ticks step = (double)beat * pixels_per_tick(view) >= CLOSEST_LINES ? beat : bar;
  if ((double)step * pixels_per_tick(view) < CLOSEST_LINES) {
    return;
  }
  for (cq_ticks ticks = cq_ceil_to(CQ_MAX(from, view->start) - bar_line, step);
       bar_line + ticks < CQ_MIN(to, view->end); ticks += step) {
    const double x = cq_roll_x(view, bar_line + ticks);
    cq_fill_box(cairo, ticks % bar ? CQ_INK_RAISED : CQ_INK_LINE, view->pixel > 0 ? x : floor(x),
                CQ_ROLL_BAND, 1, view->height - CQ_ROLL_BAND);
  }
}

void cq_roll_draw_grid(cairo_t* cairo, const cq_roll_view* view, const cq_heard* notes,
                       size_t count, cq_ticks until)
{
  cq_ticks from = view->start;
  for (size_t i = 0; i < count; ++i) {
    const cq_note* note = &notes[i].note;
    const cq_ticks to = i + 1 < count ? notes[i + 1].note.onset - notes[i + 1].note.in_bar : until;
    if (to > from) {
      cq_roll_draw_bars(cairo, view, note->metre, note->onset - note->in_bar, from,
                        CQ_MIN(to, until));
      from = to;
    }
  }
}

static void draw_key(cairo_t* cairo, const cq_roll_view* view, const cq_heard* first,
                     cq_ticks until)
{
  char name[CQ_KEY_NAME_SIZE];
  const double x = CQ_MAX(cq_roll_x(view, first->note.onset), CQ_ROLL_GUTTER);
  const double width = cq_roll_x(view, until) - x;
  cq_fill_box(cairo, CQ_INK_RAISED, x, 0, width, CQ_ROLL_BAND);
  if (first->note.onset >= view->start) {
    cq_fill_box(cairo, CQ_INK_TEXT, x, 0, 2, CQ_ROLL_BAND);
  }
  if (cq_text_width(cairo, CQ_FONT_SMALL, cq_key_name(first->key, name)) + 8 < width) {
    label(cairo, CQ_INK_TEXT, x + 6, CQ_ROLL_BAND / 2.0, name);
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
  cq_set_colour(cairo, colour, 0.7);
  cairo_set_line_width(cairo, 1);
  cairo_move_to(cairo, x, y);
  cairo_line_to(cairo, to_x, to_y);
  cairo_stroke(cairo);
}

void cq_roll_draw_flag(cairo_t* cairo, uint32_t colour, double x, double foot)
{
  const double top = foot - FLAG_HEIGHT;
  cq_fill_box(cairo, CQ_INK_TEXT, x, top, 1, FLAG_HEIGHT);
  cq_set_colour(cairo, colour, 1);
  cairo_move_to(cairo, x + 1, top);
  cairo_line_to(cairo, x + 9, top + 3.5);
  cairo_line_to(cairo, x + 1, top + 7);
  cairo_fill(cairo);
}

void cq_roll_draw_own(cairo_t* cairo, cq_box box, double radius, bool sounded)
{
  cq_fill_rounded(cairo, box, radius, box.height > 2 * THINNEST_NOTE ? CQ_INK_TEXT : CQ_INK_OWN);
  cq_fill_rounded(cairo, cq_inset(box, 1, 1), radius - 1, sounded ? CQ_INK_OWN : CQ_INK_GROUND);
}

static void draw_note(cairo_t* cairo, const cq_roll_view* view, const cq_heard* heard, bool sounded)
{
  const cq_box box = cq_roll_note_box(view, &heard->note);
  const bool drum = cq_note_is_drum(&heard->note);
  const double radius = drum ? box.height / 2 : 0;
  const uint32_t colour = heard->own ? CQ_INK_OWN : cq_voice_colour(heard->voice);
  if (heard->note.sustain && !drum) {
    const double left = box.x + box.width;
    const double tail = cq_roll_x(view, cq_note_sound_end(&heard->note)) - left - 1;
    cq_tint(cairo, (cq_box){left, box.y, CQ_MAX(tail, 0), box.height}, 0, colour, 0.16);
  }
  if (heard->own) {
    cq_roll_draw_own(cairo, box, radius, sounded);
    return;
  }
  cq_tint(cairo, box, radius, colour, heard->under_chord && !drum ? 0.6 : 1);
  if (heard->phrase_start) {
    cq_roll_draw_flag(cairo, colour, box.x, box.y + 1);
  }
  if (heard->segment_start && !drum) {
    cq_fill_box(cairo, CQ_INK_TEXT, box.x, box.y, 2, box.height);
  }
}

void cq_roll_draw_notes(cairo_t* cairo, const cq_roll_view* view, const cq_heard* notes,
                        size_t count, cq_ticks now)
{
  const cq_note* last[CQ_MOST_VOICES] = {0};
  for (const cq_heard* heard = notes; heard < notes + count; ++heard) {
    const cq_note* note = &heard->note;
    const cq_note* before = last[heard->voice];
    if (!heard->under_chord && !heard->own && !cq_note_is_drum(note)) {
      if (before && !heard->segment_start && note->onset >= view->start &&
          before->onset < view->end) {
        const double x = onset_x(view, note);
        const double left = CQ_MIN(cq_roll_x(view, cq_note_end(before)), x) - 2;
        draw_thread(cairo, cq_voice_colour(heard->voice), left, cq_roll_y(view, before->pitch),
                    x + 1, cq_roll_y(view, note->pitch));
      }
      last[heard->voice] = note;
    }
    if (cq_note_sound_end(note) > view->start && note->onset < view->end) {
      draw_note(cairo, view, heard, note->onset <= now);
    }
  }
}

static void draw_bracket(cairo_t* cairo, const cq_roll_view* view, uint32_t colour, cq_ticks down,
                         cq_ticks up)
{
  const double left = cq_roll_x(view, down);
  const double right = cq_roll_x(view, up) - 1;
  const double foot = view->height - 3;
  if (right > left) {
    cq_fill_box(cairo, colour, left, foot - 6, 1, 6);
    cq_fill_box(cairo, colour, left, foot, right - left, 1);
    cq_fill_box(cairo, colour, right - 1, foot - 6, 1, 6);
  }
}

void cq_roll_draw_pedal(cairo_t* cairo, const cq_roll_view* view, const cq_heard* notes,
                        size_t count)
{
  // The player's pedal and ours are drawn separately. One that is never lifted ends with the sound.
  for (int own = 0; own < 2; ++own) {
    const uint32_t colour = own ? CQ_INK_OWN : CQ_INK_FAINT;
    cq_ticks down = CQ_NOWHERE;
    cq_ticks sounds_till = CQ_NOWHERE;
    for (const cq_heard* heard = notes; heard < notes + count; ++heard) {
      const cq_note* note = &heard->note;
      if (heard->own != own) {
        continue;
      }
      const cq_ticks pressed =
          note->nuance.pedal_down ? cq_note_start(note) + note->nuance.pedal_down : CQ_NOWHERE;
      const cq_ticks lifted = cq_note_start(note) + note->nuance.pedal_up;
      sounds_till = CQ_MAX(sounds_till, cq_note_sound_end(note));
      down = down == CQ_NOWHERE && (!note->nuance.pedal_up || pressed < lifted) ? pressed : down;
      if (note->nuance.pedal_up) {
        draw_bracket(cairo, view, colour, down == CQ_NOWHERE ? lifted : down, lifted);
        down = pressed >= lifted ? pressed : CQ_NOWHERE;
      }
    }
    if (down != CQ_NOWHERE) {
      draw_bracket(cairo, view, colour, down, sounds_till);
    }
  }
}

void cq_roll_draw(cairo_t* cairo, const cq_roll_view* view, const cq_heard* notes, size_t count)
{
  cq_roll_draw_lanes(cairo, view);
  cairo_save(cairo);
  cq_roll_clip(cairo, view);
  cq_roll_draw_grid(cairo, view, notes, count, view->end);
  draw_keys(cairo, view, notes, count);
  cq_roll_draw_notes(cairo, view, notes, count, view->end);
  cq_roll_draw_pedal(cairo, view, notes, count);
  cairo_restore(cairo);
}

void cq_roll_draw_legend(cairo_t* cairo, const char* title, const cq_heard* notes, size_t count)
{
  const double y = CQ_ROLL_LEGEND_HEIGHT / 2.0;
  double x = label(cairo, CQ_INK_TEXT, CQ_ROLL_GUTTER, y, title) + 32;
  cq_roll_draw_flag(cairo, CQ_INK_FAINT, x, y + 6);
  x = label(cairo, CQ_INK_FAINT, x + 14, y, "phrase") + 20;
  cq_fill_box(cairo, CQ_INK_FAINT, x, y + 1, 10, 4);
  cq_fill_box(cairo, CQ_INK_TEXT, x, y + 1, 2, 4);
  draw_thread(cairo, CQ_INK_FAINT, x + 9, y + 3, x + 12, y - 3);
  cq_fill_box(cairo, CQ_INK_FAINT, x + 11, y - 5, 10, 4);
  x = label(cairo, CQ_INK_FAINT, x + 27, y, "segment") + 20;
  bool present[CQ_MOST_VOICES] = {0};
  bool has_own = false;
  for (size_t i = 0; i < count; ++i) {
    present[notes[i].voice] |= !notes[i].own;
    has_own = has_own || notes[i].own;
  }
  if (has_own) {
    cq_roll_draw_own(cairo, (cq_box){x, y - 3, 12, 6}, 0, true);
    x = label(cairo, CQ_INK_FAINT, x + 18, y, "Consequent") + 20;
  }
  x = label(cairo, CQ_INK_FAINT, x, y, "voices") + 10;
  for (unsigned voice = 0; voice < CQ_MOST_VOICES; ++voice) {
    if (present[voice]) {
      cq_fill_box(cairo, cq_voice_colour(voice), x, y - 3, 12, 6);
      x = label(cairo, CQ_INK_FAINT, x + 15, y, cq_stringf("%u", voice + 1).text) + 9;
    }
  }
}

static void draw_band(cairo_t* cairo, const cq_roll_view* view, const cq_heard* notes,
                      const cq_roll_occurrence* occurrence)
{
  for (size_t i = 0; i < occurrence->count; ++i) {
    const cq_note* note = &notes[occurrence->notes[i]].note;
    cairo_line_to(cairo, onset_x(view, note) + 3, cq_roll_y(view, note->pitch));
  }
  const cq_note* last = &notes[occurrence->notes[occurrence->count - 1]].note;
  cairo_line_to(cairo, cq_roll_x(view, cq_note_end(last)) - 3, cq_roll_y(view, last->pitch));
  cairo_set_line_width(cairo, CQ_CLAMP(2.4 * lane(view), 6, 1.6 * thickest_note(view)));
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
  const uint32_t colour = occurrence->motif ? cq_voice_colour(occurrence->motif + 1) : CQ_INK_TEXT;
  const double x = CQ_MAX(onset_x(view, first), CQ_ROLL_GUTTER);
  double y = cq_roll_y(view, first->pitch) - FLAG_HEIGHT - 3;
  cairo_save(cairo);
  cq_roll_clip(cairo, view);
  if (occurrence->section) {
    y = view->height - (occurrence->motif % 4 + 0.7) * (FONT_SIZE + 3);
    cq_fill_box(cairo, colour, x, y + 6, cq_roll_x(view, cq_note_end(last)) - x - 2, 2);
    cq_fill_box(cairo, colour, x, y - 4, first->onset >= view->start ? 2 : 0, 10);
  } else {
    cq_set_colour(cairo, colour, 0.3);
    draw_band(cairo, view, notes, occurrence);
  }
  if (occurrence->section || first->onset >= view->start) {
    cq_draw_text(cairo, CQ_FONT_STRONG, colour, CQ_ALIGN_LEFT,
                 (cq_box){x + 5, CQ_MAX(y, CQ_ROLL_BAND + FONT_SIZE / 2.0), 0, 0},
                 occurrence->label);
  }
  cairo_restore(cairo);
}
