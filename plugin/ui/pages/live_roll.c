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
};

// About four bars, in whole bars.
static cq_ticks usual_phrase(const cq_view* view)
{
  const cq_ticks bar = cq_metre_bar(view->grid.metre);
  return 2 * bar > USUAL_PHRASE ? USUAL_PHRASE : CQ_MAX(cq_floor_to(USUAL_PHRASE, bar), 4 * bar);
}

// An offer that is played again and again moves ever further from the playing that it answers. So
// it is shown where it would have followed that, and the repeats are left out.
static void skip_repeats(cq_live_roll* live, const cq_connection* plugin)
{
  const cq_view* view = &plugin->view;
  size_t played = view->heard_count;
  while (played && view->heard[played - 1].own) {
    --played;
  }
  live->shift = 0;
  live->heard_count = view->heard_count;
  if (!played || !view->fresh || view->song_origin != CQ_NOWHERE ||
      plugin->values[CQ_PORT_MODE] == CQ_MODE_CONTINUE) {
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

static void widen_to_notes(compass* range, const cq_heard* notes, size_t count, cq_ticks since)
{
  for (size_t i = 0; i < count; ++i) {
    if (notes[i].note.onset > since) {
      widen(range, notes[i].note.pitch);
    }
  }
}

// The pitches in sight change only when they must, or when far too many are.
static void fit_pitches(cq_live_roll* live, const cq_view* view)
{
  compass range = {CQ_PITCHES, -1};
  widen_to_notes(&range, view->heard, live->heard_count, live->heard_end - live->span);
  widen_to_notes(&range, live->accompaniment, live->accompaniment_count,
                 live->heard_end - live->span);
  widen_to_notes(&range, view->offer.notes, view->fresh ? view->offer.count : 0, -CQ_NEVER);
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

void cq_live_roll_review(cq_live_roll* live, const cq_connection* plugin)
{
  const cq_view* view = &plugin->view;
  skip_repeats(live, plugin);
  if (!view->heard_count && !plugin->accompanying[0] && !plugin->accompanying[1]) {
    live->accompaniment_count = 0;
  }
  live->heard_end = live->heard_count ? view->heard[0].note.onset : view->grid.bar_line;
  for (size_t i = 0; i < live->heard_count; ++i) {
    live->heard_end = CQ_MAX(live->heard_end, cq_note_end(&view->heard[i].note));
  }
  if (view->song_origin != CQ_NOWHERE &&
      (live->song_origin == CQ_NOWHERE ||
       llabs(view->song_origin - live->song_origin) > CQ_QUARTER)) {
    live->numbered_from = live->span ? cq_grid_from_clock(&view->grid, plugin->now) : -CQ_NEVER;
  }
  live->song_origin = view->song_origin;
  live->stale = true;
  if (live->drawing) {
    return;
  }
  const cq_ticks phrase = CQ_MAX(view->offer.count ? view->offer.end - view->offer.start : 0,
                                 (cq_ticks)live->gesture.quarters * CQ_QUARTER);
  const cq_ticks bar = CQ_MIN(cq_metre_bar(view->grid.metre), USUAL_PHRASE);
  const cq_ticks room =
      CQ_CLAMP(cq_ceil_to(phrase - bar / 2, 2 * bar), usual_phrase(view), LONGEST_PHRASE);
  live->span = plugin->connected ? 2 * room + bar + bar / 2 : 0;
  fit_pitches(live, view);
}

static bool has_pitch(const uint64_t pitches[2], unsigned pitch)
{
  return pitches[pitch / 64] >> pitch % 64 & 1U;
}

void cq_live_roll_follow_accompaniment(cq_live_roll* live, const cq_connection* plugin)
{
  if (!memcmp(live->accompanying, plugin->accompanying, sizeof(live->accompanying))) {
    return;
  }
  cq_heard* notes = live->accompaniment;
  const cq_ticks now = cq_grid_from_clock(&plugin->view.grid, plugin->now);
  for (cq_heard* heard = notes; heard < notes + live->accompaniment_count; ++heard) {
    if (!heard->note.length && !has_pitch(plugin->accompanying, heard->note.pitch)) {
      heard->note.length = (int32_t)CQ_CLAMP(now - heard->note.onset, 1, CQ_LONGEST_NOTE);
    }
  }
  for (unsigned pitch = 0; pitch < CQ_PITCHES; ++pitch) {
    if (has_pitch(plugin->accompanying, pitch) && !has_pitch(live->accompanying, pitch)) {
      if (live->accompaniment_count == CQ_MOST_ACCOMPANYING_NOTES) {
        memmove(notes, notes + 1, --live->accompaniment_count * sizeof(cq_heard));
      }
      notes[live->accompaniment_count++] =
          (cq_heard){.note = {.onset = now, .pitch = (uint8_t)pitch}, .own = true};
    }
  }
  memcpy(live->accompanying, plugin->accompanying, sizeof(live->accompanying));
  cq_live_roll_review(live, plugin);
}

static void glide(cq_live_roll* live, double target, double pixel_ticks, double seconds)
{
  const double gap = target - live->camera;
  const double left = gap * exp((live->seconds - seconds) / glide_seconds);
  const bool jumps = fabs(gap) > (double)(live->roll.end - live->roll.start);
  live->camera = jumps || fabs(left) < 3 * pixel_ticks ? target : target - left;
}

// Places the playhead, the stretch for a gesture line, and the camera.
static void follow(cq_live_roll* live, const cq_connection* plugin)
{
  const cq_view* view = &plugin->view;
  const bool rolls = view->song_origin != CQ_NOWHERE;
  const cq_ticks start = view->offer.start - live->shift;
  const cq_ticks end = view->fresh ? view->offer.end - live->shift : live->heard_end;
  live->running = rolls || view->cued || view->activity == CQ_ACTIVITY_LISTENING;
  live->now = live->running ? cq_grid_from_clock(&view->grid, plugin->now) - live->shift : end;
  if (live->drawing) {
    return;
  }
  const cq_ticks span = live->span ? live->span : 2 * USUAL_PHRASE;
  const cq_ticks bar = cq_metre_bar(view->grid.metre);
  const cq_ticks bars = (cq_ticks)plugin->values[CQ_PORT_BARS] * bar;
  const cq_ticks stride = 2 * bar > USUAL_PHRASE ? CQ_QUARTER : bar;
  const cq_ticks ahead = cq_grid_next(&view->grid, live->now + live->shift, stride) - live->shift;
  const bool stands = view->fresh && (view->cued || !rolls);
  live->gesture_start = stands ? start : ahead;
  live->gesture_end = stands ? end : ahead + (bars ? CQ_MIN(bars, span / 2) : usual_phrase(view));

  cq_roll_view* roll = &live->roll;
  const double pixel_ticks = (double)span / (roll->width - CQ_ROLL_GUTTER);
  const double step = pixel_ticks * roll->pixel;
  const cq_ticks anchor = CQ_MAX(live->gesture_start, ahead - span / 2);
  live->stale |= span != roll->end - roll->start;
  glide(live, (double)anchor - offer_place * (double)span, pixel_ticks, plugin->seconds);
  roll->start = llround(round(live->camera / step) * step);
  roll->end = roll->start + span;
}

// How far an offer that is over has sounded. It may have been cut short, or revised and never
// played.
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

cq_box cq_live_roll_advance(cq_live_roll* live, const cq_connection* plugin)
{
  const cq_roll_view roll = live->roll;
  const cq_ticks now = live->now;
  const cq_ticks gesture_start = live->gesture_start;
  const size_t sounded = live->sounded;
  const bool running = live->running;
  follow(live, plugin);
  live->seconds = plugin->seconds;
  const cq_shown_phrase* offer = &plugin->view.offer;
  live->sounded_until = plugin->view.cued ? live->now + live->shift : played_until(&plugin->view);
  live->sounded = 0;
  while (plugin->view.fresh && live->sounded < offer->count &&
         offer->notes[live->sounded].note.onset <= live->sounded_until) {
    ++live->sounded;
  }
  live->stale |= live->sounded != sounded;
  const double from = cq_roll_x(&live->roll, now);
  const double to = cq_roll_x(&live->roll, live->now);
  if (live->stale || live->drawing || live->roll.start != roll.start || live->running != running ||
      live->gesture_start != gesture_start) {
    return (cq_box){live->lane.x, live->lane.y, live->box.width,
                    live->lane.height + live->box.height};
  }
  const double reach = 6; // The playhead is drawn up to this far to each side
  return from == to ? (cq_box){0}
                    : (cq_box){live->box.x + CQ_MIN(from, to) - reach, live->box.y,
                               fabs(to - from) + 2 * reach, live->box.height};
}
