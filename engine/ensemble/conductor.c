#include "ensemble/conductor.h"

#include "consequent/base.h"
#include "ensemble/drawing.h"
#include "ensemble/voice_leading.h"

#include <math.h>
#include <string.h>

// Closer than this, two times cannot be told apart by an offset.
enum {
  NEAR = 3
};

// For a duration of half or twice the one that is wanted, at the end of the density's range.
static const float density_weight = 10.0F;
// The faults are the surer guide.
static const float doubt_weight = 0.125F;

// What the event under way will be.
typedef enum {
  EMPTY,
  FREE,
  GIVEN
} intention;

typedef struct {
  cq_drawn_bar bar;
  size_t next;  // Of the given notes
  size_t floor; // Parts below this have had their turn in the present chord
  size_t top_notes;
  intention intends;
  cq_bar_note note;
} draw;

typedef struct {
  cq_tape* tape;
  const cq_bar_task* task;
  draw* draws;
} rehearsal;

// A bit for each part, from `floor` up, that could start a note.
static unsigned free_parts(const cq_bar_task* task, const draw* one, int32_t at, size_t floor)
{
  if (at + NEAR <= task->open || at > task->cadence ||
      at + NEAR > CQ_MIN(task->end, task->length)) {
    return 0;
  }
  unsigned free = 0;
  for (size_t part = floor; part < task->parts->count - task->led; ++part) {
    free |= (unsigned)(one->bar.states[part].until < at + NEAR) << part;
  }
  return free;
}

static const cq_bar_note* next_given(const cq_bar_task* task, const draw* one)
{
  return one->next < task->given_count && task->given[one->next].at < task->length
             ? &task->given[one->next]
             : NULL;
}

// The next time that must not be passed over.
static int32_t horizon_of(const cq_bar_task* task, const draw* one, int32_t now)
{
  const cq_bar_note* given = next_given(task, one);
  int32_t horizon = given ? CQ_MAX(given->at, now) : task->length;
  horizon = now + NEAR <= task->open ? CQ_MIN(horizon, task->open) : horizon;
  return now + NEAR <= task->cadence ? CQ_MIN(horizon, task->cadence) : horizon;
}

static float cost_of_silence(const cq_bar_task* task, unsigned silent)
{
  float cost = 0.0F;
  for (size_t part = 0; part < task->parts->count; ++part) {
    cost += silent >> part & 1U ? cq_silence_cost(&task->parts->of[part]) : 0.0F;
  }
  return cost;
}

// What it costs to start no note from now until `then`.
static float cost_of_waiting(const cq_bar_task* task, const draw* one, int32_t now, int32_t then)
{
  const unsigned passed = then - NEAR > now ? free_parts(task, one, then - NEAR, 0) : 0;
  return cost_of_silence(task, free_parts(task, one, now, one->floor) |
                                   (passed & ~free_parts(task, one, now, 0)));
}

static bool on_grid(const cq_bar_task* task, int32_t at)
{
  return task->grid >> (unsigned)(at % CQ_NET_QUARTER) & 1U;
}

static size_t longest_within(int32_t steps)
{
  const size_t nearest = cq_net_time_class(steps);
  return nearest - (nearest && cq_net_steps(nearest) > steps);
}

static size_t choose_offset(const rehearsal* all, draw* one, int32_t now, float* logits)
{
  const cq_bar_task* task = all->task;
  const int32_t horizon = horizon_of(task, one, now);
  const float to_horizon = cost_of_waiting(task, one, now, horizon);
  // A mask takes a logit's place, since a user's network may outweigh anything that is added.
  logits[0] = free_parts(task, one, now, one->floor) ? logits[0] : CQ_NET_MASKED;
  for (size_t offset = 1; offset < CQ_NET_TIMES; ++offset) {
    const int32_t at = now + cq_net_steps(offset);
    logits[offset] = at + NEAR > horizon ? logits[offset] - to_horizon
                     : on_grid(task, at) && free_parts(task, one, at, 0)
                         ? logits[offset] - cost_of_waiting(task, one, now, at)
                         : CQ_NET_MASKED;
  }
  // Everybody plays the last chord.
  const bool tutti = now + NEAR > task->cadence && free_parts(task, one, now, one->floor);
  size_t offset = tutti ? 0 : cq_net_sample(all->tape, logits, CQ_NET_TIMES, task->temperature);
  // In a bar longer than any offset, even the last class may be masked.
  const bool goes_far =
      logits[offset] < CQ_NET_MASKED / 2 || (offset && now + cq_net_steps(offset) + NEAR > horizon);
  offset = goes_far ? longest_within(horizon - now) : offset;
  const int32_t at = now + cq_net_steps(offset);
  one->bar.faults += offset || goes_far ? cost_of_waiting(task, one, now, at) : 0.0F;
  one->floor = offset ? 0 : one->floor;

  // The lead's new note brings in the parts that are free, as surely as they were heard to play.
  const unsigned free = free_parts(task, one, at, 0);
  const bool joins = offset && free && at + NEAR > horizon &&
                     (at + NEAR > task->cadence ||
                      cq_random_unit(&all->tape->random) < cost_of_silence(task, free) / 2.0);
  const cq_bar_note* given = next_given(task, one);
  one->intends = !goes_far || joins ? FREE : given && given->at < at + NEAR ? GIVEN : EMPTY;
  if (one->intends == GIVEN) {
    one->note = task->given[one->next++];
  } else {
    one->note = (cq_bar_note){.at = at, .pitch = CQ_ANY_PITCH};
  }
  return offset;
}

static float cost_of_pace(const cq_bar_task* task, int32_t steps)
{
  return task->density == 0.0F
             ? 0.0F
             : density_weight *
                   fabsf(task->density * (log2f((float)steps / task->pace) + task->density));
}

static size_t choose_duration(const rehearsal* all, draw* one, float* logits)
{
  const cq_bar_task* task = all->task;
  const int32_t at = one->note.at;
  if (one->intends != FREE) {
    return one->intends == GIVEN ? cq_net_time_class(CQ_MAX(one->note.length, NEAR)) : 0;
  }
  if (at + NEAR > task->cadence) {
    one->note.length = task->end - at;
    return cq_net_time_class(one->note.length);
  }
  logits[0] = CQ_NET_MASKED;
  for (size_t duration = 1; duration < CQ_NET_TIMES; ++duration) {
    const int32_t steps = cq_net_steps(duration);
    const bool fits = at + steps <= task->cadence && on_grid(task, at + steps);
    logits[duration] = fits ? logits[duration] - cost_of_pace(task, steps) : CQ_NET_MASKED;
  }
  size_t duration = cq_net_sample(all->tape, logits, CQ_NET_TIMES, task->temperature);
  duration = logits[duration] < CQ_NET_MASKED / 2 ? 1 : duration;
  one->note.length = cq_net_steps(duration);
  return duration;
}

static size_t choose_pitch(const rehearsal* all, draw* one, int32_t now, const float* logits)
{
  const cq_bar_task* task = all->task;
  cq_bar_note* note = &one->note;
  float weighed[CQ_NET_PITCHES];
  if (note->pitch == CQ_ANY_PITCH) {
    const unsigned free =
        one->intends == GIVEN ? 1U << note->part : free_parts(task, one, now, one->floor);
    cq_pitch_costs costs = {{0}, {0}};
    cq_cost_pitches(task, one->bar.states, one->next, free, note->at, note->at + note->length,
                    &costs);
    for (size_t i = 0; i < CQ_NET_PITCHES; ++i) {
      weighed[i] = logits[i] - costs.costs[i];
    }
    size_t pitch = cq_net_sample(all->tape, weighed, CQ_NET_PITCHES, task->temperature);
    // A user's network may give anything, and a part still keeps its range.
    if (costs.costs[pitch] >= -CQ_NET_MASKED) {
      costs.parts[pitch = cq_net_pitch_class(task->parts->of[__builtin_ctz(free)].centre)] =
          (uint8_t)__builtin_ctz(free);
    }
    one->bar.faults += costs.costs[pitch];
    note->pitch = (uint8_t)(CQ_NET_LOWEST + pitch);
    note->part = costs.parts[pitch];
  }
  const size_t pitch = cq_net_pitch_class(note->pitch);
  if (note->part + 1U == task->parts->count) {
    one->bar.doubts += cq_net_surprise(logits, CQ_NET_PITCHES, pitch, weighed);
    ++one->top_notes;
  }
  return pitch;
}

static size_t choose(void* handle, size_t bar, cq_net_head head, const cq_net_place* place,
                     float* logits)
{
  const rehearsal* all = handle;
  draw* one = &all->draws[bar];
  switch (head) {
  case CQ_NET_OFFSET:
    return choose_offset(all, one, place->now, logits);
  case CQ_NET_DURATION:
    return choose_duration(all, one, logits);
  case CQ_NET_PITCH:
    return choose_pitch(all, one, place->now, logits);
  default:
    return all->task->parts->of[one->note.part].instrument;
  }
}

static void play(draw* one)
{
  const cq_bar_note note = one->note;
  cq_seat_state* state = &one->bar.states[note.part];
  *state = (cq_seat_state){note.at, note.at + note.length, note.pitch, state->pitch};
  one->bar.notes[one->bar.count++] = note;
  one->floor = CQ_MAX(one->floor, note.part + 1U);
}

static bool took(void* handle, size_t bar, cq_net_event event, cq_net_place* place)
{
  const rehearsal* all = handle;
  draw* one = &all->draws[bar];
  one->bar.events[one->bar.event_count++] = event;
  if (event.of[CQ_NET_DURATION]) {
    play(one);
  }
  const bool stalls = !event.of[CQ_NET_OFFSET] && !event.of[CQ_NET_DURATION];
  return !stalls && event.at < place->length && one->bar.event_count < CQ_MOST_BAR_EVENTS;
}

static float demerit(const draw* one)
{
  return one->bar.faults / (float)CQ_MAX(one->bar.count, 1) +
         doubt_weight * one->bar.doubts / (float)CQ_MAX(one->top_notes, 1);
}

const cq_drawn_bar* cq_conduct(cq_tape* tape, const cq_net* net, const cq_bar_task* task,
                               cq_matrix z, cq_matrix context, const cq_net_place* place)
{
  draw* draws = cq_tape_take(tape, z.rows, sizeof(*draws));
  cq_net_place* places = cq_tape_take(tape, z.rows, sizeof(*places));
  if (tape->failed) {
    return NULL;
  }
  memset(draws, 0, z.rows * sizeof(*draws));
  for (size_t i = 0; i < z.rows; ++i) {
    memcpy(draws[i].bar.states, task->states, sizeof(task->states));
    places[i] = *place;
  }
  rehearsal all = {tape, task, draws};
  cq_net_draw(tape, net, z, context, places, &(cq_net_guide){&all, choose, took, true});
  const draw* best = draws;
  for (const draw* one = draws; one < draws + z.rows; ++one) {
    best = demerit(one) < demerit(best) ? one : best;
  }
  return tape->failed ? NULL : &best->bar;
}
