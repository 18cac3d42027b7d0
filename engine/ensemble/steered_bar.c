#include "ensemble/steered_bar.h"

#include <math.h>

// Closer than this, two times cannot be told apart by an offset.
enum {
  NEAR = 3
};

// The cost of a duration that is half or twice the one wanted, when density is at either extreme.
static const float density_weight = 10.0F;

// The temperature at either end of `variation`. The author's samples lie between.
static const float coolest = 0.3F;
static const float warmest = 1.25F;

static uint8_t sample(const cq_part_writer* writer, cq_net_drawing* drawing, const float* logits,
                      cq_net_head head)
{
  const float variation = writer->transcript->wanted->variation;
  return cq_net_sample(drawing->tape, logits, head, coolest + (warmest - coolest) * variation);
}

// A bit for each part that could start a note. A chord is written from the bottom up, so the parts
// below one that has started a note at this time have missed their turn.
static unsigned free_parts(const cq_part_writer* writer, int32_t at)
{
  if (at + NEAR <= writer->open || at > writer->cadence ||
      at + NEAR > CQ_MIN(writer->end, writer->bar.end)) {
    return 0;
  }
  const cq_transcript* transcript = writer->transcript;
  unsigned free = 0;
  for (size_t part = 0; part < transcript->parts.count; ++part) {
    const bool led = transcript->wanted->leads && part + 1 == transcript->parts.count;
    free |= (unsigned)(!led && writer->states[part].until < at + NEAR) << part;
    free = writer->states[part].since + NEAR > at ? 0 : free;
  }
  return free;
}

static const cq_part_note* next_given(const cq_part_writer* writer)
{
  const cq_transcript* transcript = writer->transcript;
  return writer->given < transcript->notes + transcript->count &&
                 writer->given->at < writer->bar.end
             ? writer->given
             : NULL;
}

// The horizon is the next time that an offset must not pass over: a given note, the end of the bar,
// the time from which the network may add notes, or the last chord.
static int32_t horizon_of(const cq_part_writer* writer, int32_t now)
{
  int32_t horizon = next_given(writer) ? CQ_MAX(writer->given->at, now) : writer->bar.end;
  horizon = now + NEAR <= writer->open ? CQ_MIN(horizon, writer->open) : horizon;
  return now + NEAR <= writer->cadence ? CQ_MIN(horizon, writer->cadence) : horizon;
}

static float cost_of_silence(const cq_part_writer* writer, unsigned silent)
{
  float cost = 0.0F;
  for (size_t part = 0; silent >> part; ++part) {
    cost += silent >> part & 1U ? cq_silence_cost(&writer->transcript->parts.of[part]) : 0.0F;
  }
  return cost;
}

// What it costs to start no note from now until `then`: the silence of the parts that are free now,
// and of those whose notes end meanwhile.
static float cost_of_waiting(const cq_part_writer* writer, int32_t now, int32_t then)
{
  unsigned ending = then - NEAR > now ? free_parts(writer, then - NEAR) : 0;
  for (size_t part = 0; ending >> part; ++part) {
    ending &= ~((unsigned)(writer->states[part].until < now + NEAR) << part);
  }
  return cost_of_silence(writer, free_parts(writer, now) | ending);
}

static bool on_grid(const cq_part_writer* writer, int32_t at)
{
  return writer->transcript->grid >> (unsigned)((at - writer->bar.line) % CQ_NET_QUARTER) & 1U;
}

// Chooses the offset, and returns whether a free part starts a note after it. If none does, the
// offset leads to the horizon, or as near to that as one can.
static bool choose_offset(const cq_part_writer* writer, cq_net_drawing* drawing, float* logits)
{
  const int32_t now = writer->bar.line + drawing->place.now;
  const int32_t horizon = horizon_of(writer, now);
  const float to_horizon = cost_of_waiting(writer, now, horizon);
  // A masked logit is replaced and not just lowered, since a user's network may give any value.
  logits[0] = free_parts(writer, now) ? logits[0] : CQ_NET_MASKED;
  for (size_t offset = 1; offset < CQ_NET_TIMES; ++offset) {
    const int32_t at = now + cq_net_steps(offset);
    logits[offset] = at + NEAR > horizon ? logits[offset] - to_horizon
                     : on_grid(writer, at) && free_parts(writer, at)
                         ? logits[offset] - cost_of_waiting(writer, now, at)
                         : CQ_NET_MASKED;
  }
  // Everybody plays the last chord.
  const bool tutti = now + NEAR > writer->cadence && free_parts(writer, now);
  uint8_t* offset = &drawing->event.of[CQ_NET_OFFSET];
  *offset = tutti ? 0 : sample(writer, drawing, logits, CQ_NET_OFFSET);
  // In a bar longer than any offset, even the last class may be masked.
  if (!(logits[*offset] < CQ_NET_MASKED / 2) &&
      (!*offset || now + cq_net_steps(*offset) + NEAR <= horizon)) {
    return true;
  }
  *offset = cq_net_time_class(horizon - now);
  *offset = (uint8_t)(*offset - (cq_net_steps(*offset) > horizon - now));
  // Free parts may start with a given note, and are likelier to the more they were heard to play.
  const int32_t at = now + cq_net_steps(*offset);
  const unsigned free = *offset && at + NEAR > horizon ? free_parts(writer, at) : 0;
  return free && (at + NEAR > writer->cadence ||
                  cq_random_unit(&drawing->tape->random) < cost_of_silence(writer, free) / 2.0);
}

static int32_t choose_length(const cq_part_writer* writer, cq_net_drawing* drawing, int32_t at,
                             float* logits)
{
  if (at + NEAR > writer->cadence) {
    return writer->end - at;
  }
  const cq_transcript* transcript = writer->transcript;
  const float density = transcript->wanted->density;
  const float pace = transcript->parts.pace / (float)transcript->step;
  logits[0] = CQ_NET_MASKED;
  for (size_t duration = 1; duration < CQ_NET_TIMES; ++duration) {
    const int32_t steps = cq_net_steps(duration);
    const float cost = density_weight * fabsf(density * (log2f((float)steps / pace) + density));
    const bool fits = at + steps <= writer->cadence && on_grid(writer, at + steps);
    logits[duration] = fits ? logits[duration] - cost : CQ_NET_MASKED;
  }
  const size_t duration = sample(writer, drawing, logits, CQ_NET_DURATION);
  return cq_net_steps(logits[duration] < CQ_NET_MASKED / 2 ? 1 : duration);
}

// Chooses the note's pitch, and its part too unless it is given.
static void choose_pitch(const cq_part_writer* writer, cq_net_drawing* drawing, cq_part_note* note,
                         float* logits)
{
  const unsigned free = note->source ? 1U << note->part : free_parts(writer, note->at);
  const cq_pitch_costs costs = cq_cost_pitches(writer, free, note->at, note->at + note->length);
  for (size_t i = 0; i < CQ_NET_PITCHES; ++i) {
    logits[i] -= costs.costs[i];
  }
  const size_t pitch = sample(writer, drawing, logits, CQ_NET_PITCH);
  // A user's network may give anything, and a part still keeps its range.
  const bool reached = costs.costs[pitch] < -CQ_NET_MASKED;
  note->part = reached ? costs.parts[pitch] : (uint8_t)__builtin_ctz(free);
  note->pitch = (uint8_t)(reached ? CQ_NET_LOWEST + (int)pitch
                                  : writer->transcript->parts.of[note->part].centre);
}

// Draws the next event. Returns whether it is a note, and not an empty event that lets time pass.
static bool draw_event(cq_part_writer* writer, cq_net_drawing* drawing, cq_part_note* note)
{
  float* logits = cq_net_ask(drawing, CQ_NET_OFFSET);
  const bool own = logits && choose_offset(writer, drawing, logits);
  logits = cq_net_ask(drawing, CQ_NET_DURATION);
  const int32_t at = writer->bar.line + drawing->place.now;
  if (logits && own) {
    *note = (cq_part_note){at, choose_length(writer, drawing, at, logits), .pitch = CQ_ANY_PITCH};
  } else if (logits && next_given(writer) && writer->given->at < at + NEAR) {
    *note = *writer->given++;
  } else {
    return false;
  }
  uint8_t* classes = drawing->event.of;
  classes[CQ_NET_DURATION] = cq_net_time_class(CQ_MAX(note->length, NEAR));
  logits = note->pitch == CQ_ANY_PITCH ? cq_net_ask(drawing, CQ_NET_PITCH) : NULL;
  if (logits) {
    choose_pitch(writer, drawing, note, logits);
  }
  classes[CQ_NET_PITCH] = cq_net_pitch_class(note->pitch);
  classes[CQ_NET_INSTRUMENT] = writer->transcript->parts.of[note->part].instrument;
  cq_part_state* state = &writer->states[note->part];
  *state = (cq_part_state){note->at, note->at + note->length, note->pitch, state->pitch};
  return true;
}

size_t cq_draw_steered_bar(cq_part_writer* writer, cq_net_drawing* drawing, cq_net_bars* bars,
                           cq_part_note* notes)
{
  while (next_given(writer) && writer->given->at < writer->bar.line) {
    ++writer->given;
  }
  size_t count = 0;
  for (size_t events = 0; events < CQ_MOST_BAR_EVENTS; ++events) {
    const bool sounds = draw_event(writer, drawing, &notes[count]);
    count += sounds;
    cq_net_place_sound(&drawing->place, drawing->event);
    cq_net_bars_put(bars, drawing->event);
    if (drawing->event.at >= drawing->place.length ||
        (!sounds && !drawing->event.of[CQ_NET_OFFSET])) {
      break;
    }
  }
  return count;
}
