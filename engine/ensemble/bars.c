#include "ensemble/bars.h"

#include <stdlib.h>

void cq_net_bars_release(cq_net_bars* bars)
{
  free(bars->events);
  free(bars->bars);
  *bars = (cq_net_bars){0};
}

cq_net_bars* cq_net_bars_new(void)
{
  return calloc(1, sizeof(cq_net_bars));
}

void cq_net_bars_free(cq_net_bars* bars)
{
  if (bars) {
    cq_net_bars_release(bars);
    free(bars);
  }
}

size_t cq_net_bar_count(const cq_net_bars* bars)
{
  return bars->count;
}

void cq_net_bars_open(cq_net_bars* bars, cq_net_bar bar)
{
  cq_net_bar* grown =
      bars->failed ? NULL : cq_grow(bars->bars, &bars->capacity, bars->count + 1, sizeof(bar));
  bars->failed = !grown;
  if (grown) {
    bar.first = bars->event_count;
    bar.count = 0;
    bar.opens = bar.opens || !bars->count;
    bars->bars = grown;
    grown[bars->count++] = bar;
  }
}

void cq_net_bars_put(cq_net_bars* bars, cq_net_event event)
{
  cq_net_event* grown = bars->failed ? NULL
                                     : cq_grow(bars->events, &bars->event_capacity,
                                               bars->event_count + 1, sizeof(event));
  bars->failed = !grown;
  if (grown) {
    bars->events = grown;
    grown[bars->event_count++] = event;
    ++bars->bars[bars->count - 1].count;
  }
}

static bool is_class(int steps)
{
  return cq_net_steps(cq_net_time_class(steps)) == steps;
}

// Lets time pass in empty events, from `now` until one offset reaches `then`, and returns the event
// there. Gaps of 1, 2 and 5 steps, between a triplet and a 32nd note, are no sum and are rounded.
static cq_net_event reach(cq_net_bars* bars, int now, int then)
{
  while (then - now > CQ_NET_QUARTER / 4 && !is_class(then - now)) {
    int stride = CQ_MIN(then - now - 1, 4 * CQ_NET_QUARTER);
    while (!is_class(stride) ||
           !(then - now - stride > CQ_NET_LONGEST / 2 || is_class(then - now - stride))) {
      --stride;
    }
    now += stride;
    cq_net_bars_put(bars, (cq_net_event){{cq_net_time_class(stride)}, (int16_t)now});
  }
  const uint8_t offset = cq_net_time_class(then - now);
  return (cq_net_event){{offset}, (int16_t)(now + cq_net_steps(offset))};
}

static int compare_notes(const void* left, const void* right)
{
  const cq_net_note* a = left;
  const cq_net_note* b = right;
  return CQ_ORDER(a->onset - b->onset, a->pitch - b->pitch, a->instrument - b->instrument,
                  b->length - a->length);
}

void cq_net_bars_write(cq_net_bars* bars, cq_net_bar bar, int32_t bar_line, cq_net_note* notes,
                       size_t count)
{
  // Any gap of 3, 4, or 6 and more can be closed exactly, so onsets that leave another are moved.
  const int shortest = cq_net_steps(1);
  cq_net_bars_open(bars, bar);
  qsort(notes, count, sizeof(*notes), compare_notes);
  int32_t last = bar_line;
  for (size_t i = 0; i < count; ++i) {
    const int32_t gap = CQ_MIN(notes[i].onset, bar_line + bar.length - shortest) - last;
    last += gap < shortest ? 0 : gap == 5 ? 4 : gap;
    notes[i].onset = last;
  }
  qsort(notes, count, sizeof(*notes), compare_notes);
  int now = 0;
  for (size_t i = 0; i < count; ++i) {
    cq_net_event event = reach(bars, now, notes[i].onset - bar_line);
    event.of[CQ_NET_DURATION] = cq_net_time_class(CQ_MAX(notes[i].length, shortest));
    event.of[CQ_NET_PITCH] = notes[i].pitch;
    event.of[CQ_NET_INSTRUMENT] = notes[i].instrument;
    cq_net_bars_put(bars, event);
    now = event.at;
  }
  cq_net_bars_put(bars, reach(bars, now, bar.length));
}

cq_net_place cq_net_bars_place(const cq_net_bars* bars, size_t index, int semitones)
{
  size_t first = index;
  for (int span = 0; !bars->bars[first].opens && span <= CQ_NET_LONGEST;) {
    span += bars->bars[--first].length;
  }
  cq_net_place place = {0};
  for (; first < index; ++first) {
    const cq_net_run run = cq_net_bars_run(bars, first);
    cq_net_place_open(&place, bars->bars[first].length);
    for (size_t i = 0; i < run.count; ++i) {
      cq_net_place_wait(&place, run.events[i].of[CQ_NET_OFFSET]);
      cq_net_place_sound(&place, cq_net_transposed(run.events[i], semitones));
    }
  }
  cq_net_place_open(&place, bars->bars[index].length);
  return place;
}
