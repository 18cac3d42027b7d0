#include "memory/journal/takes.h"

#include "consequent/base.h"

#include <stdlib.h>
#include <string.h>

static void release(cq_stored_take* take)
{
  if (atomic_fetch_sub(&take->owners, 1) == 1) {
    free(take->notes);
    free(take->annotations);
    free(take);
  }
}

void cq_takes_free(cq_takes* takes)
{
  for (size_t t = 0; t < takes->span_count; ++t) {
    release(takes->spans[t].take);
  }
  free(takes->spans);
  *takes = (cq_takes){0};
}

static cq_status reserve_spans(cq_takes* takes, size_t more)
{
  cq_take_span* spans =
      cq_grow(takes->spans, &takes->span_capacity, takes->span_count + more, sizeof(cq_take_span));
  takes->spans = spans ? spans : takes->spans;
  return spans ? CQ_OK : CQ_NO_MEMORY;
}

// Into room that has been reserved.
static void add_spans(cq_takes* takes, const cq_takes* from, size_t first, size_t end)
{
  for (size_t t = first; t < end; ++t) {
    takes->spans[takes->span_count++] = (cq_take_span){from->spans[t].take, takes->note_count};
    takes->note_count += cq_takes_start(from, t + 1) - from->spans[t].first;
  }
}

static cq_status resize(cq_stored_take* take, size_t capacity)
{
  cq_note* notes = realloc(take->notes, capacity * sizeof(cq_note));
  take->notes = notes ? notes : take->notes;
  cq_annotation* annotations = realloc(take->annotations, capacity * sizeof(cq_annotation));
  take->annotations = annotations ? annotations : take->annotations;
  take->capacity = notes && annotations ? capacity : CQ_MIN(take->capacity, capacity);
  return notes && annotations ? CQ_OK : CQ_NO_MEMORY;
}

cq_stored_take* cq_takes_open(cq_takes* takes, cq_origin origin, size_t room)
{
  cq_stored_take* take = reserve_spans(takes, 1) ? NULL : calloc(1, sizeof(cq_stored_take));
  if (!take) {
    return NULL;
  }
  atomic_init(&take->owners, 1);
  take->origin = origin;
  if (resize(take, room) != CQ_OK) {
    release(take);
    return NULL;
  }
  takes->spans[takes->span_count++] = (cq_take_span){take, takes->note_count};
  return take;
}

cq_status cq_stored_take_reserve(cq_stored_take* take)
{
  return take->count < take->capacity ? CQ_OK : resize(take, take->count * 3 / 2 + 16);
}

void cq_stored_take_trim(cq_stored_take* take)
{
  if (take->count < take->capacity) {
    resize(take, take->count);
  }
}

cq_status cq_takes_share(cq_takes* takes, const cq_takes* from, bool open)
{
  if (reserve_spans(takes, from->span_count) != CQ_OK) {
    return CQ_NO_MEMORY;
  }
  add_spans(takes, from, 0, from->span_count - open);
  for (size_t t = 0; t < takes->span_count; ++t) {
    atomic_fetch_add(&takes->spans[t].take->owners, 1);
  }
  if (open) {
    const cq_stored_take* last = from->spans[from->span_count - 1].take;
    cq_stored_take* copy = cq_takes_open(takes, last->origin, last->count);
    if (!copy) {
      return CQ_NO_MEMORY;
    }
    memcpy(copy->notes, last->notes, last->count * sizeof(cq_note));
    memcpy(copy->annotations, last->annotations, last->count * sizeof(cq_annotation));
    copy->count = last->count;
    copy->perceived = last->perceived;
    takes->note_count += copy->count;
  }
  return CQ_OK;
}

cq_status cq_takes_exchange(cq_takes* takes, size_t first, size_t end, cq_takes* other)
{
  cq_takes joined = {0};
  cq_takes removed = {0};
  if (reserve_spans(&joined, takes->span_count - (end - first) + other->span_count) ||
      reserve_spans(&removed, end - first)) {
    free(joined.spans);
    return CQ_NO_MEMORY;
  }
  add_spans(&joined, takes, 0, first);
  add_spans(&joined, other, 0, other->span_count);
  add_spans(&joined, takes, end, takes->span_count);
  add_spans(&removed, takes, first, end);
  free(takes->spans);
  free(other->spans);
  *takes = joined;
  *other = removed;
  return CQ_OK;
}

const cq_take_span* cq_takes_find(const cq_takes* takes, size_t note)
{
  size_t low = 0;
  for (size_t high = takes->span_count; high - low > 1;) {
    const size_t middle = (low + high) / 2;
    *(takes->spans[middle].first <= note ? &low : &high) = middle;
  }
  return &takes->spans[low];
}

static bool same_note(const cq_note* a, const cq_note* b)
{
  return a->onset == b->onset && a->deviation == b->deviation && a->length == b->length &&
         a->in_bar == b->in_bar && a->tempo == b->tempo && cq_metre_equals(a->metre, b->metre) &&
         a->channel == b->channel && a->pitch == b->pitch && a->velocity == b->velocity;
}

static bool same_take(const cq_stored_take* a, const cq_stored_take* b)
{
  bool same = a->count == b->count && a->origin == b->origin;
  for (size_t i = 0; same && i < a->count; ++i) {
    same =
        a->annotations[i].song == b->annotations[i].song && same_note(&a->notes[i], &b->notes[i]);
  }
  return same;
}

bool cq_takes_equal(const cq_takes* a, const cq_takes* b)
{
  bool same = a->span_count == b->span_count;
  for (size_t t = 0; same && t < a->span_count; ++t) {
    same = same_take(a->spans[t].take, b->spans[t].take);
  }
  return same;
}
