// The journal's contents, shared by the files that record, match and save them.

#ifndef CQ_MEMORY_TAKES_H
#define CQ_MEMORY_TAKES_H

#include "engine/memory/journal.h"

// Song positions stay within this, and a longer gap between two notes is shortened.
#define CQ_FURTHEST_SONG_TICK ((cq_ticks)1 << 48U)
enum {
  CQ_LONGEST_GAP = 1 << 30
};

typedef struct {
  size_t first;
  size_t count;
  cq_origin origin;
} cq_take_span;

// Starts zeroed.
typedef struct {
  cq_note* notes;
  cq_ticks* songs; // Each note's exact place in the song. CQ_NOWHERE for all of a take, or none
  cq_take_span* spans;
  size_t note_count;
  size_t span_count;
  size_t note_capacity;
  size_t song_capacity;
  size_t span_capacity;
} cq_takes;

void cq_takes_free(cq_takes* takes);

// Makes room for so many more notes and takes.
cq_status cq_takes_reserve(cq_takes* takes, size_t notes, size_t spans);

// Adds copies of `from`'s takes from `first` to before `end`, or on failure nothing.
cq_status cq_takes_append(cq_takes* takes, const cq_takes* from, size_t first, size_t end);

// Swaps the takes from `first` to before `end` for all of `other`'s, or on failure changes nothing.
cq_status cq_takes_exchange(cq_takes* takes, size_t first, size_t end, cq_takes* other);

// How many notes come before a take, or before the end.
static inline size_t cq_takes_start(const cq_takes* takes, size_t index)
{
  return index < takes->span_count ? takes->spans[index].first : takes->note_count;
}

bool cq_takes_equal(const cq_takes* a, const cq_takes* b);

// The saved form, which docs/memory.md describes. `takes` is empty before a read.
cq_status cq_takes_write(const cq_takes* takes, cq_bytes* bytes);
cq_status cq_takes_read(cq_takes* takes, const void* data, size_t size);

#endif
