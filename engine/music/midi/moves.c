#include "consequent/moves.h"

#include "consequent/base.h"

#include <stdlib.h>
#include <string.h>

enum {
  CURVE_STEP = CQ_QUARTER / 48, // Ten milliseconds at 120 beats a minute
  LEGATO = CQ_QUARTER / 8,      // A note that overlaps the next by less gives up its curves
  PEDAL_FULLY_DOWN = 127,
  MOST_CURVED_NOTES = 24,
};

typedef struct {
  bool is_down;
  bool will_lift; // At `lift`
  bool will_press;
  cq_ticks lift;
  cq_ticks press;
  cq_ticks needed_until;
} pedalling;

typedef struct {
  cq_note note;
  uint16_t key_pressure; // As last sent
} curved_note;

struct cq_moves {
  cq_move_sink* sink;
  void* handle;
  pedalling pedals[CQ_CHANNELS];
  curved_note held[MOST_CURVED_NOTES]; // Oldest first
  size_t held_count;
  cq_ticks next_step;
  uint8_t moved[CQ_CHANNELS]; // Bit n: controller n is not at rest, and has its value in `values`
  uint16_t values[CQ_CHANNELS][CQ_VOLUME];
};

cq_moves* cq_moves_new(cq_move_sink* sink, void* handle)
{
  cq_moves* moves = calloc(1, sizeof(*moves));
  if (moves) {
    moves->sink = sink;
    moves->handle = handle;
  }
  return moves;
}

void cq_moves_free(cq_moves* moves)
{
  free(moves);
}

static void move_pedal(cq_moves* moves, uint8_t channel, cq_ticks at, bool down)
{
  if (moves->pedals[channel].is_down != down) {
    moves->pedals[channel].is_down = down;
    moves->sink(moves->handle, at,
                (cq_expression){CQ_SUSTAIN, channel, 0, down ? PEDAL_FULLY_DOWN : 0});
  }
}

// When the pedal next moves. If no note lifts it, it comes up a tick after the last one has
// sounded, since another note may start just where that one ends.
static cq_ticks pedal_due(const pedalling* pedal)
{
  const cq_ticks unneeded = pedal->is_down ? pedal->needed_until + 1 : INT64_MAX;
  const cq_ticks lift = pedal->will_lift ? pedal->lift : INT64_MAX;
  const cq_ticks press = pedal->will_press ? pedal->press : INT64_MAX;
  return CQ_MIN(unneeded, CQ_MIN(lift, press));
}

static cq_ticks advance_pedal(cq_moves* moves, uint8_t channel, cq_ticks now)
{
  pedalling* pedal = &moves->pedals[channel];
  cq_ticks due = pedal_due(pedal);
  for (; due <= now && due < INT64_MAX; due = pedal_due(pedal)) {
    const bool lifts = pedal->will_lift && pedal->lift == due;
    const bool presses = !lifts && pedal->will_press && pedal->press == due;
    pedal->will_lift &= !lifts;
    pedal->will_press &= !presses;
    // A pedal that is pressed during a rest stays down for a while, for the next note.
    pedal->needed_until =
        presses ? CQ_MAX(pedal->needed_until, due + CQ_QUARTER) : pedal->needed_until;
    move_pedal(moves, channel, due, presses);
  }
  return due;
}

static void plan_pedal(pedalling* pedal, const cq_note* note)
{
  const cq_ticks start = cq_note_start(note);
  if (note->nuance.pedal_up) {
    pedal->will_lift = true;
    pedal->lift = start + note->nuance.pedal_up;
  }
  const bool stays_down = pedal->is_down && !(pedal->will_lift && pedal->lift < cq_note_end(note));
  // A phrase may be entered in the middle, after the note that would have pressed the pedal.
  const bool lacks_pedal = note->sustain && !stays_down && !pedal->will_press;
  if (note->nuance.pedal_down || lacks_pedal) {
    pedal->will_press = true;
    pedal->press =
        note->nuance.pedal_down ? start + note->nuance.pedal_down : cq_note_end(note) - 1;
  }
  const bool engaged = pedal->is_down || pedal->will_press;
  pedal->needed_until =
      engaged ? CQ_MAX(pedal->needed_until, cq_note_sound_end(note)) : cq_note_sound_end(note);
}

// The value of a note's curve for a controller, or CQ_AT_REST if it has no such curve.
static uint16_t value_at(const cq_note* note, cq_controller controller, cq_ticks now)
{
  const int64_t place = (now - cq_note_start(note)) * CQ_POINT_END; // Over the note's length
  const cq_point* before = NULL;
  for (size_t i = 0; i < note->nuance.point_count; ++i) {
    const cq_point* point = &note->nuance.points[i];
    if (point->controller != controller) {
      continue;
    }
    const int64_t to = (int64_t)point->at * note->length;
    if (to > place) {
      const int64_t from = before ? (int64_t)before->at * note->length : 0;
      return before ? (uint16_t)(before->value +
                                 (point->value - before->value) * (place - from) / (to - from))
                    : point->value;
    }
    before = point;
  }
  return before ? before->value : CQ_AT_REST;
}

static void move(cq_moves* moves, cq_ticks at, uint8_t channel, cq_controller controller,
                 uint16_t value)
{
  const unsigned bit = 1U << controller;
  const bool moved = moves->moved[channel] & bit;
  if (value != (moved ? moves->values[channel][controller] : CQ_AT_REST)) {
    moves->moved[channel] =
        (uint8_t)((moves->moved[channel] & ~bit) | (value == CQ_AT_REST ? 0 : bit));
    moves->values[channel][controller] = value;
    moves->sink(moves->handle, at, (cq_expression){(uint8_t)controller, channel, 0, value});
  }
}

static void press_key(cq_moves* moves, curved_note* held, cq_ticks at, uint16_t value)
{
  if (value != CQ_AT_REST && value != held->key_pressure) {
    held->key_pressure = value;
    moves->sink(moves->handle, at,
                (cq_expression){CQ_KEY_PRESSURE, cq_note_played_channel(&held->note),
                                held->note.pitch, value});
  }
}

// Moves the controllers along a note's curves, except those that a later note has marked in
// `taken`.
static void follow_curves(cq_moves* moves, const cq_note* note, cq_ticks at,
                          uint8_t taken[CQ_CHANNELS])
{
  for (cq_controller controller = CQ_BEND; controller <= CQ_TIMBRE; ++controller) {
    const uint8_t channel = cq_note_controller_channel(note, controller);
    if (controller != CQ_KEY_PRESSURE && !(taken[channel] >> controller & 1U)) {
      taken[channel] |= (uint8_t)(1U << controller);
      move(moves, at, channel, controller, value_at(note, controller, at));
    }
  }
}

static void drop_note(cq_moves* moves, size_t index)
{
  memmove(&moves->held[index], &moves->held[index + 1],
          (--moves->held_count - index) * sizeof(curved_note));
}

static void step_curves(cq_moves* moves)
{
  const cq_ticks at = moves->next_step;
  uint8_t taken[CQ_CHANNELS] = {0};
  moves->next_step += CURVE_STEP;
  for (size_t i = moves->held_count; i--;) {
    curved_note* held = &moves->held[i];
    const cq_ticks end = cq_note_end(&held->note);
    follow_curves(moves, &held->note, at, taken);
    press_key(moves, held, at, end <= at ? 0 : value_at(&held->note, CQ_KEY_PRESSURE, at));
    if (end <= at) {
      drop_note(moves, i);
    } else {
      moves->next_step = CQ_MIN(moves->next_step, end);
    }
  }
}

void cq_moves_strike(cq_moves* moves, const cq_note* note)
{
  const cq_ticks start = cq_note_start(note);
  plan_pedal(&moves->pedals[note->channel], note);
  uint8_t taken[CQ_CHANNELS] = {0};
  for (size_t i = moves->held_count; i--;) {
    curved_note* held = &moves->held[i];
    const bool same_channel = cq_note_played_channel(&held->note) == cq_note_played_channel(note);
    if (same_channel && cq_note_start(&held->note) < start - LEGATO &&
        cq_note_end(&held->note) < start + LEGATO) {
      press_key(moves, held, start, 0);
      drop_note(moves, i);
    } else if (same_channel && !note->nuance.point_count) {
      follow_curves(moves, &held->note, start, taken);
    }
  }
  follow_curves(moves, note, start, taken);
  if (!note->nuance.point_count) {
    return;
  }
  if (moves->held_count == MOST_CURVED_NOTES) {
    press_key(moves, &moves->held[0], start, 0);
    drop_note(moves, 0);
  }
  const cq_ticks first_step = start + CQ_MIN(CURVE_STEP, note->length);
  moves->next_step = moves->held_count ? CQ_MIN(moves->next_step, first_step) : first_step;
  moves->held[moves->held_count++] = (curved_note){*note, 0};
}

cq_ticks cq_moves_advance(cq_moves* moves, cq_ticks now)
{
  while (moves->held_count && moves->next_step <= now) {
    step_curves(moves);
  }
  cq_ticks next = moves->held_count ? moves->next_step : INT64_MAX;
  for (uint8_t channel = 0; channel < (uint8_t)CQ_CHANNELS; ++channel) {
    const cq_ticks due = advance_pedal(moves, channel, now);
    next = CQ_MIN(next, due);
  }
  return next;
}

void cq_moves_forget(cq_moves* moves, uint8_t channel)
{
  moves->pedals[channel] = (pedalling){0};
  moves->moved[channel] = 0;
  for (size_t i = moves->held_count; i--;) {
    if (cq_note_played_channel(&moves->held[i].note) == channel) {
      drop_note(moves, i);
    }
  }
}
