#include "ui/pages/live_roll.h"

#include "consequent/base.h"

#include <stdlib.h>
#include <string.h>

// How far across the roll an offer starts, or else the first empty bar.
static const double offer_place = 0.49;

// The camera covers two thirds of a move in this time.
static const double glide_seconds = 0.07;

enum {
  USUAL_PHRASE = 16 * CQ_QUARTER,
  LONGEST_PHRASE = 32 * CQ_QUARTER, // The longest that is shown whole
  SPARE_PITCHES = 4,
  FEWEST_PITCHES = 26,
  MIDDLE_PITCH = 66,
  MOST_ACCOMPANYING_NOTES = 256,
};

struct cq_live_roll {
  const cq_connection* plugin;
  cq_scene scene;
  bool stale;     // The music has changed since the scene's edition
  double camera;  // The roll's start, before it is rounded to a pixel
  double seconds; // When that last moved
  cq_ticks span;  // How much time is in sight
  cq_ticks heard_end;
  cq_ticks song_origin;
  cq_pitch_set accompanying; // The pitches that sounded at the last message
  cq_heard accompaniment[MOST_ACCOMPANYING_NOTES];
};

cq_live_roll* cq_live_roll_new(const cq_connection* plugin)
{
  cq_live_roll* live = calloc(1, sizeof(*live));
  if (live) {
    live->plugin = plugin;
    live->scene = (cq_scene){&plugin->view, .accompaniment = live->accompaniment};
    live->song_origin = CQ_NOWHERE;
  }
  return live;
}

const cq_scene* cq_live_roll_scene(const cq_live_roll* live)
{
  return &live->scene;
}

void cq_live_roll_place(cq_live_roll* live, cq_box lane, cq_box box, double pixel)
{
  live->scene.lane = lane;
  live->scene.box = box;
  live->scene.roll.width = box.width;
  live->scene.roll.height = box.height;
  live->scene.roll.pixel = pixel;
}

// About four bars, in whole bars.
static cq_ticks usual_phrase(const cq_view* view)
{
  const cq_ticks bar = cq_metre_bar(view->grid.metre);
  return 2 * bar > USUAL_PHRASE ? USUAL_PHRASE : CQ_MAX(cq_floor_to(USUAL_PHRASE, bar), 4 * bar);
}

// An offer that is played again and again moves ever further from the playing that it answers. So
// it is shown where it would have followed that, and the repeats are left out.
static void skip_repeats(cq_live_roll* live)
{
  cq_scene* scene = &live->scene;
  const cq_view* view = scene->view;
  size_t played = view->heard_count;
  while (played && view->heard[played - 1].own) {
    --played;
  }
  scene->shift = 0;
  scene->heard_count = view->heard_count;
  if (!played || !view->fresh || view->song_origin != CQ_NOWHERE ||
      live->plugin->values[CQ_PORT_MODE] == CQ_MODE_CONTINUE) {
    return;
  }
  const cq_note* last = &view->heard[played - 1].note;
  const cq_ticks bar = cq_metre_bar(view->grid.metre);
  const cq_ticks in_bar = cq_grid_in_bar(&view->grid, view->offer.start);
  const cq_ticks place = last->onset - last->in_bar + in_bar +
                         cq_ceil_to(last->in_bar + last->length * 3 / 4 - in_bar, bar);
  if (view->offer.start - place >= 2 * bar) {
    scene->shift = view->offer.start - place;
    scene->heard_count = played;
  }
}

typedef struct {
  int lowest;
  int highest;
} compass;

static void widen(compass* range, int pitch)
{
  *range = (compass){CQ_MIN(range->lowest, pitch), CQ_MAX(range->highest, pitch)};
}

static void widen_to_notes(compass* range, const cq_heard* notes, size_t count, cq_ticks since)
{
  for (size_t i = 0; i < count; ++i) {
    if (notes[i].note.onset > since) {
      widen(range, notes[i].note.pitch);
    }
  }
}

// Changes the range of pitches in sight only if a note would fall outside, or if it is far too
// wide.
static void fit_pitches(cq_live_roll* live)
{
  cq_scene* scene = &live->scene;
  const cq_view* view = scene->view;
  compass range = {CQ_PITCHES, -1};
  widen_to_notes(&range, view->heard, scene->heard_count, live->heard_end - live->span);
  widen_to_notes(&range, live->accompaniment, scene->accompaniment_count,
                 live->heard_end - live->span);
  widen_to_notes(&range, view->offer.notes, view->fresh ? view->offer.count : 0, -CQ_NEVER);
  for (size_t i = 0; i < CQ_GESTURE_POINTS; ++i) {
    if (scene->gesture.pitches[i]) {
      widen(&range, scene->gesture.pitches[i]);
    }
  }
  if (range.highest < 0) {
    widen(&range, MIDDLE_PITCH);
  }
  cq_roll_view* roll = &scene->roll;
  const int needed = range.highest - range.lowest;
  const int spare = CQ_MAX(SPARE_PITCHES + needed / 12, (FEWEST_PITCHES - needed) / 2);
  if (range.lowest <= roll->lowest || range.highest + 1 + needed / 12 >= roll->highest ||
      roll->highest - roll->lowest > needed + 2 * spare + 12) {
    roll->lowest = CQ_MAX(range.lowest - spare, 0);
    roll->highest = range.highest + spare;
  }
}

static void review(cq_live_roll* live)
{
  cq_scene* scene = &live->scene;
  const cq_view* view = scene->view;
  skip_repeats(live);
  if (!view->heard_count && !cq_pitch_set_count(&live->plugin->accompanying)) {
    scene->accompaniment_count = 0;
  }
  live->heard_end = scene->heard_count ? view->heard[0].note.onset : view->grid.bar_line;
  for (size_t i = 0; i < scene->heard_count; ++i) {
    live->heard_end = CQ_MAX(live->heard_end, cq_note_end(&view->heard[i].note));
  }
  if (view->song_origin != CQ_NOWHERE &&
      (live->song_origin == CQ_NOWHERE ||
       llabs(view->song_origin - live->song_origin) > CQ_QUARTER)) {
    scene->numbered_from =
        live->span ? cq_grid_from_clock(&view->grid, live->plugin->now) : -CQ_NEVER;
  }
  live->song_origin = view->song_origin;
  live->stale = true;
  if (scene->drawing) {
    return;
  }
  const cq_ticks phrase = CQ_MAX(view->offer.count ? view->offer.end - view->offer.start : 0,
                                 (cq_ticks)scene->gesture.quarters * CQ_QUARTER);
  const cq_ticks bar = CQ_MIN(cq_metre_bar(view->grid.metre), USUAL_PHRASE);
  const cq_ticks room =
      CQ_CLAMP(cq_ceil_to(phrase - bar / 2, 2 * bar), usual_phrase(view), LONGEST_PHRASE);
  live->span = live->plugin->connected ? 2 * room + bar + bar / 2 : 0;
  fit_pitches(live);
}

// The plugin tells only which pitches Accompany mode sounds, so its notes are written down here.
static void follow_accompaniment(cq_live_roll* live)
{
  cq_scene* scene = &live->scene;
  const cq_view* view = scene->view;
  if (!memcmp(&live->accompanying, &live->plugin->accompanying, sizeof(live->accompanying))) {
    return;
  }
  cq_heard* notes = live->accompaniment;
  const cq_ticks now = cq_grid_from_clock(&view->grid, live->plugin->now);
  for (cq_heard* heard = notes; heard < notes + scene->accompaniment_count; ++heard) {
    if (!heard->note.length && !cq_pitch_set_has(&live->plugin->accompanying, heard->note.pitch)) {
      heard->note.length = (int32_t)CQ_CLAMP(now - heard->note.onset, 1, CQ_LONGEST_NOTE);
    }
  }
  for (int pitch = 0; pitch < CQ_PITCHES; ++pitch) {
    if (cq_pitch_set_has(&live->plugin->accompanying, pitch) &&
        !cq_pitch_set_has(&live->accompanying, pitch)) {
      if (scene->accompaniment_count == MOST_ACCOMPANYING_NOTES) {
        memmove(notes, notes + 1, --scene->accompaniment_count * sizeof(cq_heard));
      }
      notes[scene->accompaniment_count++] =
          (cq_heard){.note = {.onset = now, .pitch = (uint8_t)pitch}, .own = true};
    }
  }
  live->accompanying = live->plugin->accompanying;
  review(live);
}

void cq_live_roll_hear(cq_live_roll* live, bool renewed)
{
  if (renewed) {
    review(live);
  }
  follow_accompaniment(live);
}

void cq_live_roll_show_line(cq_live_roll* live, cq_gesture gesture, bool drawing)
{
  live->scene.gesture = gesture;
  live->scene.drawing = drawing;
  if (!drawing) {
    review(live);
  }
}

static void glide(cq_live_roll* live, double target, double pixel_ticks, double seconds)
{
  const double gap = target - live->camera;
  const double left = gap * exp((live->seconds - seconds) / glide_seconds);
  const bool jumps = fabs(gap) > (double)(live->scene.roll.end - live->scene.roll.start);
  live->camera = jumps || fabs(left) < 3 * pixel_ticks ? target : target - left;
}

// Places the playhead, the stretch for a gesture line, and the camera.
static void follow(cq_live_roll* live)
{
  cq_scene* scene = &live->scene;
  const cq_view* view = scene->view;
  const bool rolls = view->song_origin != CQ_NOWHERE;
  const cq_ticks start = view->offer.start - scene->shift;
  const cq_ticks end = view->fresh ? view->offer.end - scene->shift : live->heard_end;
  scene->running = rolls || view->cued || view->activity == CQ_ACTIVITY_LISTENING;
  scene->now =
      scene->running ? cq_grid_from_clock(&view->grid, live->plugin->now) - scene->shift : end;
  if (scene->drawing) {
    return;
  }
  const cq_ticks span = live->span ? live->span : 2 * USUAL_PHRASE;
  const cq_ticks bar = cq_metre_bar(view->grid.metre);
  const cq_ticks bars = (cq_ticks)live->plugin->values[CQ_PORT_BARS] * bar;
  const cq_ticks stride = 2 * bar > USUAL_PHRASE ? CQ_QUARTER : bar;
  const cq_ticks ahead =
      cq_grid_next(&view->grid, scene->now + scene->shift, stride) - scene->shift;
  const bool stands = view->fresh && (view->cued || !rolls);
  scene->gesture_start = stands ? start : ahead;
  scene->gesture_end = stands ? end : ahead + (bars ? CQ_MIN(bars, span / 2) : usual_phrase(view));

  cq_roll_view* roll = &scene->roll;
  const double pixel_ticks = (double)span / (roll->width - CQ_ROLL_GUTTER);
  const double step = pixel_ticks * roll->pixel;
  const cq_ticks anchor = CQ_MAX(scene->gesture_start, ahead - span / 2);
  live->stale |= span != roll->end - roll->start;
  glide(live, (double)anchor - offer_place * (double)span, pixel_ticks, live->plugin->seconds);
  roll->start = llround(round(live->camera / step) * step);
  roll->end = roll->start + span;
}

// How far the last offer sounded before it ended. That need not be its end, since it may have been
// cut short, or revised and never played.
static cq_ticks played_until(const cq_view* view)
{
  for (const cq_shown_phrase* answer = view->answers; answer < view->answers + view->answer_count;
       ++answer) {
    if (answer->id == view->offer.id && answer->count) {
      return cq_note_end(&answer->notes[answer->count - 1].note) - 1 + view->offer.end -
             answer->end;
    }
  }
  return -CQ_NEVER;
}

cq_box cq_live_roll_advance(cq_live_roll* live)
{
  cq_scene* scene = &live->scene;
  const cq_view* view = scene->view;
  const cq_roll_view roll = scene->roll;
  const cq_ticks now = scene->now;
  const cq_ticks gesture_start = scene->gesture_start;
  const size_t sounded = scene->sounded;
  const bool running = scene->running;
  follow(live);
  live->seconds = live->plugin->seconds;
  const cq_shown_phrase* offer = &view->offer;
  scene->sounded_until = view->cued ? scene->now + scene->shift : played_until(view);
  scene->sounded = 0;
  while (view->fresh && scene->sounded < offer->count &&
         offer->notes[scene->sounded].note.onset <= scene->sounded_until) {
    ++scene->sounded;
  }
  live->stale |= scene->sounded != sounded;
  const double from = cq_roll_x(&scene->roll, now);
  const double to = cq_roll_x(&scene->roll, scene->now);
  const bool stale = live->stale;
  scene->edition += stale;
  live->stale = false;
  if (stale || scene->drawing || scene->roll.start != roll.start || scene->running != running ||
      scene->gesture_start != gesture_start) {
    return (cq_box){scene->lane.x, scene->lane.y, scene->box.width,
                    scene->lane.height + scene->box.height};
  }
  const double reach = 6; // The playhead is drawn up to this far to each side
  return from == to ? (cq_box){0}
                    : (cq_box){scene->box.x + CQ_MIN(from, to) - reach, scene->box.y,
                               fabs(to - from) + 2 * reach, scene->box.height};
}
