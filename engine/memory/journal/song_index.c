#include "memory/journal/song_index.h"

#include <stdlib.h>

enum {
  MOST_TRIED = 4096, // Bounds the work when very many takes share a note
};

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
  size_t size = 256;
  while (size < takes->note_count) {
    size *= 2;
  }
  if (takes->note_count > index->size) {
    uint32_t* block = calloc(2 * size, sizeof(uint32_t));
    if (!block) {
      return CQ_NO_MEMORY;
    }
    free(index->latest);
    *index = (cq_song_index){block, block + size, size, 0};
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

bool cq_stored_note_matches(cq_stored_note stored, const cq_played* played)
{
  const cq_note* note = &stored.take->notes[stored.note];
  return note->pitch == played->note.pitch && note->channel == played->note.channel &&
         note->velocity == played->note.velocity &&
         llabs(stored.take->annotations[stored.note].song - played->song) <= CQ_SONG_SLACK;
}

static const cq_take_span* span_of_note(const cq_takes* takes, size_t note)
{
  size_t low = 0;
  for (size_t high = takes->span_count; high - low > 1;) {
    const size_t middle = (low + high) / 2;
    *(takes->spans[middle].first <= note ? &low : &high) = middle;
  }
  return &takes->spans[low];
}

size_t cq_song_index_find(const cq_song_index* index, const cq_takes* takes,
                          const cq_played* played, cq_stored_note* found, size_t most)
{
  size_t count = 0;
  if (!index->size || played->song == CQ_NOWHERE) {
    return 0;
  }
  for (cq_ticks bucket = cq_floor_to(played->song - CQ_SONG_SLACK, CQ_SONG_BUCKET);
       bucket <= played->song + CQ_SONG_SLACK; bucket += CQ_SONG_BUCKET) {
    const uint32_t hash = cq_song_hash(&played->note, bucket);
    uint32_t entry = index->latest[hash & (index->size - 1)];
    for (size_t tried = 0; entry && tried < MOST_TRIED && count < most; ++tried) {
      const cq_take_span* span = span_of_note(takes, entry - 1);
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
