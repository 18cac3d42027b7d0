#include "ui/pages/live_painter.h"

#include "consequent/base.h"

#include <stdlib.h>

// The strip is longer than what is in sight by this share, so that the roll can scroll over it.
static const double strip_margin = 0.125;

enum {
  MARKED_MOTIFS = 3,
  CROWDED_PITCHES = 60, // With more in sight, only the main motif is marked
  MOST_TAGS = 32,
  TAG_HEIGHT = 15,
  NUMBER_WIDTH = 30,
  HELD_ROUNDING = 4, // Held notes end within this many ticks of one another
};

struct cq_live_painter {
  cairo_surface_t* strip;
  cq_scene drawn; // What the strip shows. Its roll is as long as the strip
};

cq_live_painter* cq_live_painter_new(void)
{
  return calloc(1, sizeof(cq_live_painter));
}

void cq_live_painter_free(cq_live_painter* self)
{
  if (self) {
    cairo_surface_destroy(self->strip);
    free(self);
  }
}

// The labels placed so far, so that none lands on another.
typedef struct {
  size_t count;
  cq_box boxes[MOST_TAGS];
} tags;

static bool hides_a_note(const cq_scene* scene, cq_box box)
{
  const cq_roll_view* roll = &scene->roll;
  const cq_ticks from = cq_roll_ticks_at(roll, box.x - TAG_HEIGHT);
  const cq_ticks until = cq_roll_ticks_at(roll, box.x + box.width);
  for (const cq_heard* heard = scene->view->heard;
       heard < scene->view->heard + scene->heard_count && heard->note.onset <= until; ++heard) {
    if (cq_note_end(&heard->note) < from) {
      continue;
    }
    cq_box note = cq_roll_note_box(roll, &heard->note);
    note.y -= heard->phrase_start * TAG_HEIGHT;
    note.height += heard->phrase_start * TAG_HEIGHT;
    if (cq_boxes_overlap(cq_inset(note, -1, -1), box)) {
      return true;
    }
  }
  return false;
}

// Where a tag goes that stands just above a box, or just below it.
static cq_box tag_box(cairo_t* cairo, cq_box near, bool below, const char* text)
{
  return (cq_box){near.x, round(below ? near.y + near.height + 2 : near.y - TAG_HEIGHT - 2),
                  cq_text_width(cairo, CQ_FONT_CAPTION, text) + 10, TAG_HEIGHT};
}

// Returns whether there was room for it.
static bool draw_tag(cairo_t* cairo, const cq_roll_view* roll, tags* placed, cq_box box,
                     uint32_t colour, const char* text)
{
  bool clear = placed->count < MOST_TAGS && box.x >= CQ_ROLL_GUTTER && box.y >= CQ_ROLL_BAND &&
               box.y + box.height <= roll->height;
  for (size_t i = 0; i < placed->count; ++i) {
    clear &= !cq_boxes_overlap(box, placed->boxes[i]);
  }
  if (clear) {
    placed->boxes[placed->count++] = box;
    cq_fill_rounded(cairo, box, 4, colour);
    cq_draw_text(cairo, CQ_FONT_CAPTION, CQ_INK_GROUND, CQ_ALIGN_CENTRE, box, text);
  }
  return clear;
}

static cq_box bounds(const cq_roll_view* roll, const cq_heard* notes, const uint32_t* places,
                     size_t count)
{
  cq_box all = cq_roll_note_box(roll, &notes[places[0]].note);
  for (size_t i = 1; i < count; ++i) {
    const cq_box box = cq_roll_note_box(roll, &notes[places[i]].note);
    const double top = CQ_MIN(all.y, box.y);
    all = (cq_box){all.x, top, CQ_MAX(all.width, box.x + box.width - all.x),
                   CQ_MAX(all.y + all.height, box.y + box.height) - top};
  }
  return all;
}

// Lists the notes of the occurrence of a motif that begins with a note. Returns 0 if none does.
static size_t occurrence_at(const cq_view* view, size_t first, size_t end, uint32_t* places)
{
  const cq_motif_mark mark = view->marks[first];
  size_t count = 0;
  // Only the melody's motifs are marked. A broken chord recurs so often that its bands would hide
  // them.
  if (!mark.motif || !mark.first || view->heard[first].role != CQ_ROLE_MELODY) {
    return 0;
  }
  for (size_t i = first; i < end && count < CQ_LONGEST_SHOWN_MOTIF; ++i) {
    const cq_heard* heard = &view->heard[i];
    if (heard->voice == view->heard[first].voice && !heard->under_chord && !heard->own) {
      if (count && (view->marks[i].motif != mark.motif || view->marks[i].first)) {
        break;
      }
      places[count++] = (uint32_t)i;
    }
  }
  return count;
}

// The name goes beside the first note, or else beside the whole occurrence. It never hides a note.
static void name_motif(cairo_t* cairo, const cq_scene* scene, tags* placed,
                       const cq_roll_occurrence* occurrence)
{
  const cq_roll_view* roll = &scene->roll;
  const cq_string name =
      cq_stringf("%u%s", occurrence->motif,
                 scene->view->marks[occurrence->notes[0]].inverted ? " inverted" : "");
  for (int place = 0; place < 4; ++place) {
    const cq_box near =
        bounds(roll, scene->view->heard, occurrence->notes, place < 2 ? 1 : occurrence->count);
    const cq_box box = tag_box(cairo, cq_inset(near, 0, -4), place % 2, name.text);
    if (!hides_a_note(scene, box) &&
        draw_tag(cairo, roll, placed, box, cq_voice_colour(occurrence->motif + 1), name.text)) {
      return;
    }
  }
}

// Draws the motifs' bands, which go under the notes, or with `placed` their names.
static void draw_motifs(cairo_t* cairo, const cq_scene* scene, tags* placed)
{
  const cq_view* view = scene->view;
  const cq_roll_view* roll = &scene->roll;
  const unsigned marked = roll->highest - roll->lowest > CROWDED_PITCHES ? 1 : MARKED_MOTIFS;
  for (size_t i = 0; i < scene->heard_count; ++i) {
    uint32_t places[CQ_LONGEST_SHOWN_MOTIF];
    const cq_roll_occurrence occurrence = {places,
                                           occurrence_at(view, i, scene->heard_count, places),
                                           view->marks[i].motif, false, ""};
    if (!occurrence.count || occurrence.motif > marked) {
      continue;
    }
    if (!placed) {
      cq_roll_draw_occurrence(cairo, roll, view->heard, &occurrence);
    } else if (view->heard[i].note.onset >= roll->start) {
      name_motif(cairo, scene, placed, &occurrence);
    }
  }
}

// Frames the passage that the offer takes up, and the place where it does.
static void draw_echo(cairo_t* cairo, const cq_scene* scene, const cq_roll_view* offer_roll,
                      tags* placed)
{
  const cq_view* view = scene->view;
  const cq_echo* echo = &view->echo;
  bool valid = view->fresh && echo->count;
  for (size_t i = 0; i < echo->count; ++i) {
    valid &= echo->heard[i] < scene->heard_count && echo->offered[i] < view->offer.count;
  }
  if (!valid) {
    return;
  }
  const cq_box boxes[] = {bounds(&scene->roll, view->heard, echo->heard, echo->count),
                          bounds(offer_roll, view->offer.notes, echo->offered, echo->count)};
  const bool in_sight = boxes[0].x + boxes[0].width > CQ_ROLL_GUTTER;
  for (size_t i = 0; i < CQ_COUNT(boxes) && in_sight; ++i) {
    const cq_box box = cq_inset(boxes[i], -4, -5);
    cq_tint(cairo, box, 0, CQ_INK_OWN, 0.05);
    cq_set_colour(cairo, CQ_INK_OWN, 0.55);
    cairo_rectangle(cairo, box.x + 0.5, box.y + 0.5, box.width - 1, box.height - 1);
    cairo_set_line_width(cairo, 1);
    cairo_stroke(cairo);
    const char* name = i ? "Taken up" : "Source";
    if (!draw_tag(cairo, offer_roll, placed, tag_box(cairo, box, false, name), CQ_INK_OWN, name)) {
      draw_tag(cairo, offer_roll, placed, tag_box(cairo, box, true, name), CQ_INK_OWN, name);
    }
  }
}

// The numbers are drawn with each frame, since on the strip one could be cut off by an edge.
static void draw_bar_numbers(cairo_t* cairo, const cq_scene* scene)
{
  const cq_view* view = scene->view;
  const cq_roll_view* roll = &scene->roll;
  const cq_ticks bar = cq_metre_bar(view->grid.metre);
  const double room = cq_roll_x(roll, roll->start + bar) - CQ_ROLL_GUTTER;
  if (view->song_origin == CQ_NOWHERE || 4 * room < NUMBER_WIDTH) {
    return;
  }
  double left = 0;
  double right = 0;
  cairo_clip_extents(cairo, &left, &(double){0}, &right, &(double){0});
  const cq_ticks from = CQ_MAX(roll->start + bar - 1, scene->numbered_from) - bar + 1;
  for (cq_ticks line = cq_grid_next(&view->grid, from, bar); line < roll->end; line += bar) {
    const long long number = cq_floor_to(line - view->song_origin + bar / 2, bar) / bar;
    const cq_box box = {cq_roll_x(roll, line) + 3, 0, NUMBER_WIDTH, CQ_ROLL_BAND - 3};
    if (number >= 0 && box.x < right && box.x + box.width > left &&
        (room >= box.width || number % 4 == 0) && box.x + box.width <= roll->width) {
      cq_draw_text(cairo, CQ_FONT_SMALL, CQ_INK_FAINT, CQ_ALIGN_LEFT, box,
                   cq_stringf("%lld", number + 1).text);
    }
  }
}

static void draw_music(cairo_t* cairo, const cq_scene* scene)
{
  const cq_view* view = scene->view;
  const cq_roll_view* roll = &scene->roll;
  cq_roll_view offer_roll = *roll;
  offer_roll.start += scene->shift;
  offer_roll.end += scene->shift;
  cq_roll_draw_lanes(cairo, roll);
  cq_roll_clip(cairo, roll);

  // The notes give the bar lines up to the last of them, and the present grid does from there on.
  const cq_ticks known =
      scene->heard_count ? view->heard[scene->heard_count - 1].note.onset + 1 : roll->start;
  cq_roll_draw_grid(cairo, roll, view->heard, scene->heard_count, known);
  cq_roll_draw_bars(cairo, roll, view->grid.metre, view->grid.bar_line - scene->shift, known,
                    roll->end);
  if (view->fresh) {
    const double left = cq_roll_x(&offer_roll, view->offer.start);
    const double width = cq_roll_x(&offer_roll, view->offer.end) - left;
    cq_tint(cairo, (cq_box){left, CQ_ROLL_BAND, width, roll->height}, 0, CQ_INK_OWN, 0.05);
    cq_fill_box(cairo, CQ_INK_OWN, left, CQ_ROLL_BAND - 2, width, 2);
  }

  tags placed = {0};
  draw_motifs(cairo, scene, NULL);
  cq_roll_draw_notes(cairo, roll, scene->accompaniment, scene->accompaniment_count, CQ_NEVER);
  cq_roll_draw_notes(cairo, roll, view->heard, scene->heard_count, CQ_NEVER);
  cq_roll_draw_pedal(cairo, roll, view->heard, scene->heard_count);
  if (view->fresh) {
    cq_roll_draw_pedal(cairo, &offer_roll, view->offer.notes, view->offer.count);
    cq_roll_draw_notes(cairo, &offer_roll, view->offer.notes, view->offer.count,
                       scene->sounded_until);
  }
  draw_echo(cairo, scene, &offer_roll, &placed);
  draw_motifs(cairo, scene, &placed);
}

static void refresh_strip(cq_live_painter* self, const cq_scene* scene, cairo_t* target)
{
  const cq_roll_view* roll = &scene->roll;
  const cq_roll_view before = self->drawn.roll;
  const double width = roll->width + round(strip_margin * (roll->width - CQ_ROLL_GUTTER));
  const bool resized =
      width != before.width || roll->height != before.height || roll->pixel != before.pixel;
  if (resized) {
    cairo_surface_destroy(self->strip);
    self->strip = cairo_surface_create_similar(cairo_get_target(target), CAIRO_CONTENT_COLOR,
                                               (int)ceil(width), (int)ceil(roll->height));
  }
  if (resized || scene->edition != self->drawn.edition || roll->start < before.start ||
      roll->end > before.end) {
    self->drawn = *scene;
    self->drawn.roll.width = width;
    self->drawn.roll.end = cq_roll_ticks_at(roll, width);
    cairo_t* cairo = cairo_create(self->strip);
    draw_music(cairo, &self->drawn);
    cairo_destroy(cairo);
  }
}

static void draw_gesture(cairo_t* cairo, const cq_scene* scene)
{
  const uint8_t* pitches = scene->gesture.pitches;
  const cq_ticks length = cq_scene_gesture_length(scene, scene->gesture.quarters);
  for (int i = 0; i < CQ_GESTURE_POINTS; ++i) {
    if (!pitches[i]) {
      cairo_new_sub_path(cairo);
      continue;
    }
    // The line is smoothed, since its points lie on semitones.
    const int before = i && pitches[i - 1] ? pitches[i - 1] : 0;
    const int after = i + 1 < CQ_GESTURE_POINTS ? pitches[i + 1] : 0;
    const double x = cq_roll_x(&scene->roll, scene->gesture_start +
                                                 length * (2 * i + 1) / (2 * CQ_GESTURE_POINTS));
    const double y = cq_roll_y(
        &scene->roll, before && after ? (before + 2 * pitches[i] + after) / 4.0 : pitches[i]);
    if (!before) {
      cairo_move_to(cairo, x, y);
    }
    cairo_line_to(cairo, x, y);
  }
  cairo_set_line_cap(cairo, CAIRO_LINE_CAP_ROUND);
  cairo_set_line_join(cairo, CAIRO_LINE_JOIN_ROUND);
  cairo_set_line_width(cairo, 2.5);
  cq_set_colour(cairo, cq_voice_colour(0), 0.9);
  cairo_stroke(cairo);
}

static void draw_until_now(cairo_t* cairo, const cq_scene* scene, cq_heard heard)
{
  const cq_ticks length = scene->now - heard.note.onset - heard.note.deviation;
  heard.note.length = (int32_t)CQ_CLAMP(length, heard.note.length, CQ_LONGEST_NOTE);
  heard.phrase_start = false;
  cq_roll_draw_notes(cairo, &scene->roll, &heard, 1, CQ_NEVER);
}

// The notes that still sound grow with the playhead, with no need for a new strip.
static void draw_held(cairo_t* cairo, const cq_scene* scene)
{
  const cq_view* view = scene->view;
  const cq_heard* end = view->heard + (view->holding ? scene->heard_count : 0);
  cq_ticks latest = -CQ_NEVER;
  for (const cq_heard* heard = view->heard; heard < end; ++heard) {
    latest = heard->own ? latest : CQ_MAX(latest, cq_note_end(&heard->note));
  }
  for (const cq_heard* heard = view->heard; heard < end; ++heard) {
    if (!heard->own && cq_note_end(&heard->note) + HELD_ROUNDING >= latest) {
      draw_until_now(cairo, scene, *heard);
    }
  }
  for (size_t i = 0; i < scene->accompaniment_count; ++i) {
    if (!scene->accompaniment[i].note.length) {
      draw_until_now(cairo, scene, scene->accompaniment[i]);
    }
  }
}

static void show_strip(cairo_t* cairo, const cq_live_painter* self, double x, double width,
                       double offset)
{
  cairo_set_source_surface(cairo, self->strip, -offset, 0);
  cairo_pattern_set_filter(cairo_get_source(cairo), CAIRO_FILTER_NEAREST);
  cairo_rectangle(cairo, x, 0, width, self->drawn.roll.height);
  cairo_fill(cairo);
}

void cq_live_painter_draw(cq_live_painter* self, const cq_scene* scene, cairo_t* cairo)
{
  const cq_roll_view* roll = &scene->roll;
  refresh_strip(self, scene, cairo);
  cairo_save(cairo);
  cairo_translate(cairo, scene->box.x, scene->box.y);
  const double gutter = cq_roll_x(roll, roll->start);
  show_strip(cairo, self, 0, gutter, 0);
  show_strip(cairo, self, gutter, roll->width - gutter,
             cq_roll_x(&self->drawn.roll, roll->start) - gutter);
  cq_roll_clip(cairo, roll);
  draw_bar_numbers(cairo, scene);
  draw_held(cairo, scene);
  draw_gesture(cairo, scene);
  if (scene->running) {
    const double playhead = cq_roll_x(roll, scene->now);
    cq_fill_box(cairo, CQ_INK_TEXT, playhead, CQ_ROLL_BAND - 2, 1, roll->height);
    cq_fill_box(cairo, CQ_INK_TEXT, playhead - 2, CQ_ROLL_BAND - 3, 5, 4);
  }
  cairo_restore(cairo);
}
