#include "memory/journal/song_index.h"

#include "consequent/base.h"

#include <stdlib.h>
#include <string.h>

enum {
  BUCKET = 64,       // Ticks of the song under one hash
  MOST_TRIED = 4096, // Bounds the work when very many takes share a note
};

uint32_t cq_song_hash(const cq_note* note, cq_ticks song)
{
  const unsigned sound = (note->channel * 128U + note->pitch) * 128U + note->velocity;
  return (uint32_t)cq_mix(cq_mix(0, sound), (uint64_t)song / BUCKET);
}

static cq_status allocate(cq_song_index* index, size_t size)
{
  uint32_t* block = calloc(2 * size, sizeof(uint32_t));
  if (!block) {
    return CQ_NO_MEMORY;
  }
  free(index->latest);
  *index = (cq_song_index){block, block + size, size, 0};
  return CQ_OK;
}

// Makes room for so many notes in all, which may empty the index.
static cq_status reserve(cq_song_index* index, size_t count)
{
  size_t size = 256;
  while (size < count) {
    size *= 2;
  }
  return count > index->size ? allocate(index, size) : CQ_OK;
}

// Short takes lie scattered in memory, and without this most of the time goes on cache misses.
__attribute__((always_inline)) static inline void prefetch_after(const cq_takes* takes, size_t t)
{
  if (t + 8 < takes->span_count) {
    __builtin_prefetch(takes->spans[t + 8].take);
    const cq_stored_take* soon = takes->spans[t + 2].take;
    for (size_t i = 0; i < soon->count && i < 128; i += 64 / sizeof(cq_annotation)) {
      __builtin_prefetch(&soon->annotations[i]);
    }
  }
}

cq_status cq_song_index_update(cq_song_index* index, const cq_takes* takes)
{
  if (reserve(index, takes->note_count) != CQ_OK) {
    return CQ_NO_MEMORY;
  }
  for (; index->takes < takes->span_count; ++index->takes) {
    const cq_take_span span = takes->spans[index->takes];
    prefetch_after(takes, index->takes);
    const size_t placed = span.take->annotations->song == CQ_NOWHERE ? 0 : span.take->count;
    for (size_t i = 0; i < placed; ++i) {
      uint32_t* latest = &index->latest[span.take->annotations[i].hash & (index->size - 1)];
      index->earlier[span.first + i] = *latest;
      *latest = (uint32_t)(span.first + i + 1);
    }
  }
  return CQ_OK;
}

void cq_song_index_free(cq_song_index* index)
{
  free(index->latest);
  *index = (cq_song_index){0};
}

cq_status cq_song_index_copy(cq_song_index* to, const cq_song_index* from)
{
  if (from->size) {
    if (allocate(to, from->size) != CQ_OK) {
      return CQ_NO_MEMORY;
    }
    memcpy(to->latest, from->latest, 2 * from->size * sizeof(uint32_t));
    to->takes = from->takes;
  }
  return CQ_OK;
}

bool cq_stored_note_matches(cq_stored_note stored, const cq_played* played)
{
  const cq_note* note = &stored.take->notes[stored.note];
  return note->pitch == played->note.pitch && note->channel == played->note.channel &&
         note->velocity == played->note.velocity &&
         llabs(stored.take->annotations[stored.note].song - played->song) <= CQ_SONG_SLACK;
}

size_t cq_song_index_find(const cq_song_index* index, const cq_takes* takes,
                          const cq_played* played, cq_stored_note* found, size_t most)
{
  size_t count = 0;
  if (!index->size || played->song == CQ_NOWHERE) {
    return 0;
  }
  for (cq_ticks bucket = cq_floor_to(played->song - CQ_SONG_SLACK, BUCKET);
       bucket <= played->song + CQ_SONG_SLACK; bucket += BUCKET) {
    const uint32_t hash = cq_song_hash(&played->note, bucket);
    uint32_t entry = index->latest[hash & (index->size - 1)];
    for (size_t tried = 0; entry && tried < MOST_TRIED && count < most; ++tried) {
      const cq_take_span* span = cq_takes_find(takes, entry - 1);
      const cq_stored_note stored = {span->take, entry - 1 - span->first};
      if (span->take->annotations[stored.note].hash == hash &&
          cq_stored_note_matches(stored, played)) {
        found[count++] = stored;
      }
      entry = index->earlier[entry - 1];
    }
  }
  return count;
}
