#include "plugin/ui/live_roll.h"

#include "engine/support/array.h"

#include <stdlib.h>
#include <string.h>

// Where an offer starts, across the roll, and how far on the playhead may go before it scrolls.
static const double offer_place = 0.49;
static const double furthest_playhead = 0.97;

// The camera covers two thirds of a jump in this time.
static const double glide_seconds = 0.09;

enum {
  USUAL_PHRASE = 16 * CQ_QUARTER,
  LONGEST_PHRASE = 32 * CQ_QUARTER, // That is in sight whole
  SPARE_PITCHES = 4,
  FEWEST_PITCHES = 26,
  MIDDLE_PITCH = 66,
};

void cq_live_roll_free(cq_live_roll* live)
{
  cairo_surface_destroy(live->strip);
}

// About four bars, in whole bars.
static cq_ticks usual_phrase(const cq_view* view)
{
  const cq_ticks bar = cq_metre_bar(view->grid.metre);
  return 2 * bar > USUAL_PHRASE ? USUAL_PHRASE : CQ_MAX(cq_floor_to(USUAL_PHRASE, bar), 4 * bar);
}

// When an offer is heard again and again, it stays where it would have followed the player.
static void close_up(cq_live_roll* live, const cq_line* line)
{
  const cq_view* view = &line->view;
  size_t played = view->heard_count;
  while (played && view->heard[played - 1].own) {
    --played;
  }
  live->shift = 0;
  live->heard_count = view->heard_count;
  if (!played || !view->fresh || view->song_origin != CQ_NOWHERE ||
      line->values[CQ_PORT_MODE] == CQ_MODE_CONTINUE) {
    return;
  }
  const cq_note* last = &view->heard[played - 1].note;
  const cq_ticks bar = cq_metre_bar(view->grid.metre);
  const cq_ticks in_bar = cq_grid_in_bar(&view->grid, view->offer.start);
  const cq_ticks place = last->onset - last->in_bar + in_bar +
                         cq_ceil_to(last->in_bar + last->length * 3 / 4 - in_bar, bar);
  if (view->offer.start - place >= 2 * bar) {
    live->shift = view->offer.start - place;
    live->heard_count = played;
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

// The pitches in sight change only when they must, or when far too many are.
static void fit_pitches(cq_live_roll* live, const cq_view* view)
{
  compass range = {CQ_PITCHES, -1};
  for (size_t i = 0; i < live->heard_count; ++i) {
    if (view->heard[i].note.onset > live->heard_end - live->span) {
      widen(&range, view->heard[i].note.pitch);
    }
  }
  for (size_t i = 0; view->fresh && i < view->offer.count; ++i) {
    widen(&range, view->offer.notes[i].note.pitch);
  }
  for (size_t i = 0; i < CQ_GESTURE_POINTS; ++i) {
    if (live->gesture.pitches[i]) {
      widen(&range, live->gesture.pitches[i]);
    }
  }
  if (range.highest < 0) {
    widen(&range, MIDDLE_PITCH);
  }
  cq_roll_view* roll = &live->roll;
  const int needed = range.highest - range.lowest;
  const int spare = CQ_MAX(SPARE_PITCHES + needed / 12, (FEWEST_PITCHES - needed) / 2);
  if (range.lowest <= roll->lowest || range.highest + 1 + needed / 12 >= roll->highest ||
      roll->highest - roll->lowest > needed + 2 * spare + 12) {
    roll->lowest = CQ_MAX(range.lowest - spare, 0);
    roll->highest = range.highest + spare;
  }
}

void cq_live_roll_review(cq_live_roll* live, const cq_line* line)
{
  const cq_view* view = &line->view;
  close_up(live, line);
  live->heard_end = live->heard_count ? view->heard[0].note.onset : view->grid.bar_line;
  for (size_t i = 0; i < live->heard_count; ++i) {
    live->heard_end = CQ_MAX(live->heard_end, cq_note_end(&view->heard[i].note));
  }
  if (view->song_origin != CQ_NOWHERE &&
      (live->song_origin == CQ_NOWHERE ||
       llabs(view->song_origin - live->song_origin) > CQ_QUARTER)) {
    live->numbered_from = live->span ? cq_grid_from_clock(&view->grid, line->now) : -CQ_NEVER;
  }
  live->song_origin = view->song_origin;
  live->stale = true;
  if (live->drawing) {
    return;
  }
  const cq_ticks phrase = view->offer.count ? view->offer.end - view->offer.start : 0;
  const cq_ticks bar = CQ_MIN(cq_metre_bar(view->grid.metre), USUAL_PHRASE);
  const cq_ticks room =
      CQ_CLAMP(cq_ceil_to(phrase - bar / 2, 2 * bar), usual_phrase(view), LONGEST_PHRASE);
  live->span = line->connected ? 2 * room + bar + bar / 2 : 0;
  fit_pitches(live, view);
}

static void glide(cq_live_roll* live, double target, double step, double seconds)
{
  const double gap = target - live->camera;
  const double span = (double)(live->roll.end - live->roll.start);
  // What the music's own pace covers between two frames is followed exactly.
  const bool glides = fabs(gap) > span / 100 && fabs(gap) < span;
  const double move = gap * (1 - exp((live->seconds - seconds) / glide_seconds));
  live->camera = glides ? live->camera + copysign(CQ_MAX(fabs(move), step), gap) : target;
}

static void follow(cq_live_roll* live, const cq_line* line, double seconds)
{
  const cq_view* view = &line->view;
  const cq_shown_phrase* offer = &view->offer;
  const bool rolls = view->song_origin != CQ_NOWHERE;
  const cq_ticks now = cq_grid_from_clock(&view->grid, line->now);
  const cq_ticks end = view->fresh ? offer->end - live->shift : live->heard_end;
  const bool moves = rolls || view->cued || view->activity == CQ_ACTIVITY_LISTENING;
  live->now = moves ? now - live->shift : end;
  live->running = moves;
  live->offered = view->fresh;
  if (live->drawing) {
    return;
  }
  const cq_ticks span = live->span ? live->span : 2 * USUAL_PHRASE;
  const bool stands = view->fresh && (live->now < end || !rolls);
  const cq_ticks bars = (cq_ticks)line->values[CQ_PORT_BARS] * cq_metre_bar(view->grid.metre);
  live->gesture_start = stands ? offer->start - live->shift : live->now;
  live->gesture_end =
      stands ? end : live->now + (bars ? CQ_MIN(bars, span / 2) : usual_phrase(view));

  cq_roll_view* roll = &live->roll;
  const double step = (double)span / (roll->width - CQ_ROLL_GUTTER) * roll->pixel;
  const cq_ticks anchor = view->fresh ? offer->start - live->shift : live->now;
  // After an offer the playhead takes its time to get back to the middle.
  const double late = view->fresh ? (double)CQ_MAX(live->now - end, 0) / (double)span : 0;
  const double place = CQ_MAX(furthest_playhead - 4 * late, offer_place);
  const double target =
      CQ_MAX((double)anchor - offer_place * (double)span, (double)live->now - place * (double)span);
  live->stale |= span != roll->end - roll->start;
  glide(live, target, step, seconds);
  roll->start = llround(round(live->camera / step) * step);
  roll->end = roll->start + span;
}

cq_box cq_live_roll_advance(cq_live_roll* live, const cq_line* line, double seconds)
{
  const cq_live_roll before = *live;
  follow(live, line, seconds);
  live->seconds = seconds;
  const cq_shown_phrase* offer = &line->view.offer;
  live->sounded = 0;
  while (live->offered && live->sounded < offer->count &&
         offer->notes[live->sounded].note.onset <= live->now + live->shift) {
    ++live->sounded;
  }
  live->stale |= live->sounded != before.sounded;
  const double from = cq_roll_x(&before.roll, before.now);
  const double to = cq_roll_x(&live->roll, live->now);
  if (live->stale || live->roll.start != before.roll.start || live->running != before.running ||
      (from != to && live->gesture_start != before.gesture_start)) {
    return live->box;
  }
  const double reach = 6; // Of the playhead's own head
  return from == to ? (cq_box){0}
                    : (cq_box){live->box.x + CQ_MIN(from, to) - reach, live->box.y,
                               fabs(to - from) + 2 * reach, live->box.height};
}

bool cq_live_roll_has_gesture(const cq_live_roll* live)
{
  return memcmp(&live->gesture, &(cq_gesture){{0}}, sizeof(cq_gesture)) != 0;
}

bool cq_live_roll_takes_gesture(const cq_live_roll* live, double x)
{
  const double leeway = 24;
  return x - live->box.x >= cq_roll_x(&live->roll, live->gesture_start) - leeway;
}

void cq_live_roll_stroke(cq_live_roll* live, double x, double y)
{
  const cq_ticks since = cq_roll_ticks_at(&live->roll, x - live->box.x) - live->gesture_start;
  const cq_ticks place = since * CQ_GESTURE_POINTS / (live->gesture_end - live->gesture_start);
  const int point = (int)CQ_CLAMP(place, 0, CQ_GESTURE_POINTS - 1);
  const int pitch = CQ_MAX(cq_roll_pitch_at(&live->roll, y - live->box.y), 1);
  if (!live->drawing) {
    live->gesture = (cq_gesture){{0}};
    live->last_point = point;
  }
  uint8_t* pitches = live->gesture.pitches;
  const int steps = abs(point - live->last_point);
  const int from = pitches[live->last_point];
  for (int i = 1; i < steps; ++i) {
    pitches[live->last_point + (point > live->last_point ? i : -i)] =
        (uint8_t)((from * (steps - i) + pitch * i + steps / 2) / steps);
  }
  pitches[point] = (uint8_t)pitch;
  live->last_point = point;
  live->drawing = true;
}
