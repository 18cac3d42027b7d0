#include "memory/journal/takes.h"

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

void cq_takes_append(cq_takes* takes, const cq_takes* from, size_t first, size_t end)
{
  end = CQ_MIN(end, from->span_count);
  takes->failed |= from->failed || (first < end && reserve_spans(takes, end - first) != CQ_OK);
  for (size_t t = first; t < end && !takes->failed; ++t) {
    cq_stored_take* take = from->spans[t].take;
    atomic_fetch_add(&take->owners, 1);
    takes->spans[takes->span_count++] = (cq_take_span){take, takes->note_count};
    takes->note_count += take->count;
  }
}

cq_takes cq_takes_copy(const cq_takes* from)
{
  cq_takes copy = {0};
  cq_takes_append(&copy, from, 0, from->span_count);
  return copy;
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

// Fields that together fill 64 bits are mixed in as one.
static uint64_t mix_note(uint64_t hash, const cq_note* note)
{
  const cq_nuance* nuance = &note->nuance;
  const uint8_t bytes[] = {note->metre.count, note->metre.unit, note->channel, note->pitch,
                           note->velocity,    note->kind,       note->member,  nuance->keyswitch};
  uint64_t small_fields = 0;
  memcpy(&small_fields, bytes, sizeof(small_fields));
  hash = cq_mix(hash, small_fields);
  hash = cq_mix(hash, (uint64_t)note->onset);
  hash = cq_mix(hash, (uint64_t)note->length << 32U | (uint32_t)note->deviation);
  hash = cq_mix(hash, (uint64_t)(note->tempo * 0x1p24F) << 24U | (uint32_t)note->in_bar);
  hash = cq_mix(hash, (uint64_t)note->sustain << 32U | (uint64_t)nuance->pedal_up << 16U |
                          nuance->pedal_down);
  for (size_t i = 0; i < nuance->point_count; ++i) {
    const cq_point point = nuance->points[i];
    hash = cq_mix(hash, (uint64_t)point.value << 16U | (uint64_t)point.at << 8U | point.controller);
  }
  return hash;
}

uint32_t cq_song_hash(const cq_note* note, cq_ticks song)
{
  const unsigned sound = (note->channel * 128U + note->pitch) * 128U + note->velocity;
  return (uint32_t)cq_mix(cq_mix(0, sound), (uint64_t)song / CQ_SONG_BUCKET);
}

void cq_stored_take_close(cq_stored_take* take)
{
  if (take->count < take->capacity) {
    resize(take, take->count);
  }
  take->fingerprint = take->origin;
  for (size_t i = 0; i < take->count; ++i) {
    const cq_ticks song = take->annotations[i].song;
    take->annotations[i].hash = cq_song_hash(&take->notes[i], song);
    take->fingerprint = cq_mix(take->fingerprint, mix_note((uint64_t)song, &take->notes[i]));
  }
}

void cq_takes_splice(cq_takes* takes, size_t first, size_t end, const cq_takes* others)
{
  cq_takes joined = {0};
  cq_takes_append(&joined, takes, 0, first);
  cq_takes_append(&joined, others, 0, others->span_count);
  cq_takes_append(&joined, takes, end, takes->span_count);
  cq_takes_free(takes);
  *takes = joined;
}

typedef struct {
  uint64_t fingerprint;
  size_t place;
} sort_key;

static int by_fingerprint(const void* left, const void* right)
{
  const sort_key* a = left;
  const sort_key* b = right;
  return CQ_ORDER(CQ_SIGN(a->fingerprint, b->fingerprint), CQ_SIGN(a->place, b->place));
}

static void sort_takes(const cq_takes* takes, sort_key* keys)
{
  for (size_t t = 0; t < takes->span_count; ++t) {
    keys[t] = (sort_key){takes->spans[t].take->fingerprint, t};
  }
  qsort(keys, takes->span_count, sizeof(sort_key), by_fingerprint);
}

size_t* cq_takes_match(const cq_takes* takes, const cq_takes* others)
{
  size_t* places = calloc(takes->span_count + 1, sizeof(size_t));
  sort_key* keys = calloc(takes->span_count + others->span_count + 1, sizeof(sort_key));
  if (!places || !keys) {
    free(places);
    free(keys);
    return NULL;
  }
  sort_key* other = keys + takes->span_count;
  const sort_key* const end = other + others->span_count;
  sort_takes(takes, keys);
  sort_takes(others, other);
  for (const sort_key* key = keys; key < keys + takes->span_count; ++key) {
    while (other < end && other->fingerprint < key->fingerprint) {
      ++other;
    }
    const bool found = other < end && other->fingerprint == key->fingerprint;
    places[key->place] = found ? other++->place : SIZE_MAX;
  }
  free(keys);
  return places;
}

void cq_takes_unite(cq_takes* takes, const cq_takes* from)
{
  size_t* places = from->span_count ? cq_takes_match(from, takes) : NULL;
  takes->failed |= from->failed || (from->span_count && !places);
  for (size_t t = 0; places && t < from->span_count; ++t) {
    if (places[t] == SIZE_MAX) {
      cq_takes_append(takes, from, t, t + 1);
    }
  }
  free(places);
}

bool cq_takes_equal(const cq_takes* a, const cq_takes* b)
{
  bool same = a->span_count == b->span_count;
  for (size_t t = 0; same && t < a->span_count; ++t) {
    same = a->spans[t].take->fingerprint == b->spans[t].take->fingerprint;
  }
  return same;
}
