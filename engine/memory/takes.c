#include "engine/memory/takes.h"

#include "engine/support/array.h"

#include <stdlib.h>
#include <string.h>

void cq_takes_free(cq_takes* takes)
{
  free(takes->notes);
  free(takes->songs);
  free(takes->spans);
  *takes = (cq_takes){0};
}

cq_status cq_takes_reserve(cq_takes* takes, size_t notes, size_t spans)
{
  const size_t wanted = takes->note_count + notes;
  cq_note* more_notes = cq_grow(takes->notes, &takes->note_capacity, wanted, sizeof(cq_note));
  takes->notes = more_notes ? more_notes : takes->notes;
  cq_ticks* more_songs = cq_grow(takes->songs, &takes->song_capacity, wanted, sizeof(cq_ticks));
  takes->songs = more_songs ? more_songs : takes->songs;
  cq_take_span* more_spans =
      cq_grow(takes->spans, &takes->span_capacity, takes->span_count + spans, sizeof(cq_take_span));
  takes->spans = more_spans ? more_spans : takes->spans;
  return more_notes && more_songs && more_spans ? CQ_OK : CQ_NO_MEMORY;
}

cq_status cq_takes_append(cq_takes* takes, const cq_takes* from, size_t first, size_t end)
{
  if (first >= end) {
    return CQ_OK;
  }
  const size_t start = cq_takes_start(from, first);
  const size_t count = cq_takes_start(from, end) - start;
  if (cq_takes_reserve(takes, count, end - first) != CQ_OK) {
    return CQ_NO_MEMORY;
  }
  memcpy(takes->notes + takes->note_count, from->notes + start, count * sizeof(cq_note));
  memcpy(takes->songs + takes->note_count, from->songs + start, count * sizeof(cq_ticks));
  for (const cq_take_span* span = from->spans + first; span < from->spans + end; ++span) {
    takes->spans[takes->span_count++] =
        (cq_take_span){takes->note_count, span->count, span->origin};
    takes->note_count += span->count;
  }
  return CQ_OK;
}

// Puts `count` new items in place of those from `first` to before `end`, in an array that has room.
static void splice(void* items, size_t total, size_t first, size_t end, const void* inserted,
                   size_t count, size_t size)
{
  char* const bytes = items;
  memmove(bytes + (first + count) * size, bytes + end * size, (total - end) * size);
  if (count) {
    memcpy(bytes + first * size, inserted, count * size);
  }
}

cq_status cq_takes_exchange(cq_takes* takes, size_t first, size_t end, cq_takes* other)
{
  if (first == 0 && end == takes->span_count) {
    const cq_takes all = *takes;
    *takes = *other;
    *other = all;
    return CQ_OK;
  }
  cq_takes removed = {0};
  if (cq_takes_append(&removed, takes, first, end) ||
      cq_takes_reserve(takes, other->note_count, other->span_count)) {
    cq_takes_free(&removed);
    return CQ_NO_MEMORY;
  }
  const size_t start = cq_takes_start(takes, first);
  const size_t stop = start + removed.note_count;
  splice(takes->notes, takes->note_count, start, stop, other->notes, other->note_count,
         sizeof(cq_note));
  splice(takes->songs, takes->note_count, start, stop, other->songs, other->note_count,
         sizeof(cq_ticks));
  splice(takes->spans, takes->span_count, first, end, other->spans, other->span_count,
         sizeof(cq_take_span));
  takes->span_count += other->span_count - removed.span_count;
  takes->note_count = start;
  for (size_t t = first; t < takes->span_count; ++t) {
    takes->spans[t].first = takes->note_count;
    takes->note_count += takes->spans[t].count;
  }
  cq_takes_free(other);
  *other = removed;
  return CQ_OK;
}

static bool same_note(const cq_note* a, const cq_note* b)
{
  return a->onset == b->onset && a->deviation == b->deviation && a->length == b->length &&
         a->in_bar == b->in_bar && a->tempo == b->tempo && cq_metre_equals(a->metre, b->metre) &&
         a->channel == b->channel && a->pitch == b->pitch && a->velocity == b->velocity;
}

bool cq_takes_equal(const cq_takes* a, const cq_takes* b)
{
  bool same = a->span_count == b->span_count;
  for (size_t t = 0; same && t < a->span_count; ++t) {
    same = a->spans[t].count == b->spans[t].count && a->spans[t].origin == b->spans[t].origin;
  }
  for (size_t i = 0; same && i < a->note_count; ++i) {
    same = a->songs[i] == b->songs[i] && same_note(&a->notes[i], &b->notes[i]);
  }
  return same;
}
