#include "perception/parts/curves.h"

#include "consequent/base.h"

#include <math.h>
#include <string.h>

// A controller that has sent nothing for longer stood still, and did not glide.
static const float glide_seconds = 0.04F;

// An error that nobody would hear, in the controller's own steps: three cents of bend at the usual
// range of two semitones, and nine at MPE's 48.
static float tolerance(const cq_curve_trace* trace, cq_controller controller)
{
  return controller != CQ_BEND ? 3.0F : trace->is_member ? 16.0F : 128.0F;
}

// The controller's nearest corner in a direction, or NULL.
static const cq_corner* neighbour(const cq_curve_trace* trace, int index, int direction,
                                  cq_controller controller)
{
  for (index += direction; index >= 0 && index < trace->count; index += direction) {
    if (trace->corners[index].controller == controller) {
      return &trace->corners[index];
    }
  }
  return NULL;
}

// How far the curve would move without a corner, in tolerances. A curve's first corner goes last.
static float loss(const cq_curve_trace* trace, int index)
{
  const cq_corner* corner = &trace->corners[index];
  const cq_corner* before = neighbour(trace, index, -1, corner->controller);
  const cq_corner* after = neighbour(trace, index, 1, corner->controller);
  if (!before && after) {
    return INFINITY;
  }
  float without = (float)(before ? before->value : cq_controller_default(corner->controller));
  if (after && after->seconds > before->seconds) {
    without += (float)(after->value - before->value) * (corner->seconds - before->seconds) /
               (after->seconds - before->seconds);
  }
  const float error = fabsf((float)corner->value - without) / tolerance(trace, corner->controller);
  return before || error <= 1 ? error : INFINITY;
}

// Drops corners until so many are left, and after that any whose loss is below `least`.
static void thin(cq_curve_trace* trace, int most, float least)
{
  while (trace->count) {
    int cheapest = 0;
    float lowest = INFINITY;
    for (int i = 0; i < trace->count; ++i) {
      const float cost = loss(trace, i);
      cheapest = cost < lowest ? i : cheapest;
      lowest = CQ_MIN(cost, lowest);
    }
    if (trace->count <= most && lowest >= least) {
      return;
    }
    memmove(&trace->corners[cheapest], &trace->corners[cheapest + 1],
            (size_t)(--trace->count - cheapest) * sizeof(cq_corner));
  }
}

static void add_corner(cq_curve_trace* trace, cq_corner corner)
{
  if (trace->count == CQ_TRACE_CORNERS) {
    thin(trace, CQ_TRACE_CORNERS - 1, 0);
  }
  int place = trace->count++;
  for (; place && trace->corners[place - 1].seconds > corner.seconds; --place) {
    trace->corners[place] = trace->corners[place - 1];
  }
  trace->corners[place] = corner;
}

static cq_curve_trace* trace_of(cq_curves* self, const cq_note* note)
{
  for (cq_curve_trace* trace = self->traces; trace < self->traces + CQ_MOST_TRACES; ++trace) {
    if (trace->count && trace->channel == note->channel && trace->pitch == note->pitch) {
      return trace;
    }
  }
  return NULL;
}

// Starts from the values that the note was struck with. NULL if every trace is in use.
static cq_curve_trace* start_trace(cq_curves* self, const cq_note* note, bool is_member)
{
  for (cq_curve_trace* trace = self->traces; trace < self->traces + CQ_MOST_TRACES; ++trace) {
    if (!trace->count) {
      *trace = (cq_curve_trace){note->channel, note->pitch, 0, is_member, {{0, 0, 0}}};
      for (size_t i = 0; i < note->nuance.point_count; ++i) {
        const cq_point point = note->nuance.points[i];
        add_corner(trace, (cq_corner){0, point.value, point.controller});
      }
      return trace;
    }
  }
  return NULL;
}

static uint8_t channel_of(const cq_keystroke* key, uint8_t instrument, cq_controller controller)
{
  const cq_note note = {.channel = instrument, .member = (uint8_t)(key->played.note.channel + 1)};
  return cq_note_controller_channel(&note, controller);
}

void cq_curves_strike(cq_curves* self, cq_keystroke* key, uint8_t instrument)
{
  cq_nuance* nuance = &key->played.note.nuance;
  if (!self->moved[key->played.note.channel] && !self->moved[instrument]) {
    return;
  }
  for (cq_controller controller = CQ_BEND; controller <= CQ_TIMBRE; ++controller) {
    const uint8_t channel = channel_of(key, instrument, controller);
    if ((unsigned)self->moved[channel] >> controller & 1U) {
      nuance->points[nuance->point_count++] =
          (cq_point){(uint8_t)controller, 0, self->values[channel][controller]};
    }
  }
}

void cq_curves_follow(cq_curves* self, const cq_keystroke* key, uint8_t instrument, double seconds,
                      cq_expression move)
{
  const cq_note* note = &key->played.note;
  if (move.channel != channel_of(key, instrument, move.controller) ||
      (move.controller == CQ_KEY_PRESSURE && move.pitch != note->pitch)) {
    return;
  }
  cq_curve_trace* trace = trace_of(self, note);
  trace = trace ? trace : start_trace(self, note, instrument != note->channel);
  if (!trace) {
    return;
  }
  const float at = (float)(seconds - key->played.seconds);
  const cq_corner* found = neighbour(trace, trace->count, -1, move.controller);
  const cq_corner last =
      found ? *found : (cq_corner){0, cq_controller_default(move.controller), move.controller};
  if (!found) {
    add_corner(trace, last);
  }
  if (at - last.seconds > glide_seconds) {
    add_corner(trace, (cq_corner){at - glide_seconds / 2, last.value, move.controller});
  }
  add_corner(trace, (cq_corner){at, move.value, move.controller});
}

void cq_curves_remember(cq_curves* self, cq_expression move)
{
  const unsigned bit = 1U << move.controller;
  const bool away =
      move.controller != CQ_KEY_PRESSURE && move.value != cq_controller_default(move.controller);
  self->moved[move.channel] = (uint8_t)((self->moved[move.channel] & ~bit) | (away ? bit : 0));
  self->values[move.channel][move.controller] = move.value;
}

void cq_curves_release(cq_curves* self, cq_keystroke* key)
{
  cq_nuance* nuance = &key->played.note.nuance;
  cq_curve_trace* trace = trace_of(self, &key->played.note);
  if (!trace) {
    return;
  }
  thin(trace, CQ_MOST_POINTS, 1);
  memset(nuance->points, 0, sizeof(nuance->points));
  for (size_t i = 0; i < trace->count; ++i) {
    const cq_corner corner = trace->corners[i];
    const float place = corner.seconds < key->held_seconds ? corner.seconds / key->held_seconds : 1;
    nuance->points[i] =
        (cq_point){corner.controller,
                   corner.seconds > 0 ? (uint8_t)lrintf(place * CQ_POINT_END) : 0, corner.value};
  }
  nuance->point_count = trace->count;
  trace->count = 0;
}
