#include "engine/memory/replay.h"

#include "engine/support/array.h"
#include "engine/support/random.h"

#include <stdlib.h>
#include <string.h>

enum {
  SLACK = 4,          // Ticks by which a host's passes differ: less than hands ever repeat
  BUCKET = 64,        // Ticks of the song under one key of the index
  PASSAGE = 8,        // Matching notes that are no coincidence
  SHORT_PASSAGE = 3,  // The same, when they are all of a take
  MOST_MISSED = 12,   // Live notes of the earlier pass that may lie between two of a region
  MOST_PROBES = 4096, // Bounds the work when very many takes share a note
};

static size_t home_slot(const cq_song_index* index, const cq_note* note, cq_ticks song)
{
  const unsigned sound = (note->channel * 128U + note->pitch) * 128U + note->velocity;
  return cq_mix(cq_mix(0, sound), (uint64_t)cq_floor_to(song, BUCKET)) & (index->size - 1);
}

cq_status cq_song_index_reserve(cq_song_index* index, size_t count)
{
  if (2 * count > index->size) {
    size_t size = 256;
    while (size < 2 * count) {
      size *= 2;
    }
    uint32_t* slots = calloc(size, sizeof(uint32_t));
    if (!slots) {
      return CQ_NO_MEMORY;
    }
    free(index->slots);
    *index = (cq_song_index){slots, size, 0};
  }
  return CQ_OK;
}

// A search passes only over notes earlier than the one that it finds, so none is cut short.
void cq_song_index_cut(cq_song_index* index, size_t count)
{
  for (size_t slot = 0; slot < index->size; ++slot) {
    index->slots[slot] *= index->slots[slot] <= count;
  }
  index->indexed = CQ_MIN(index->indexed, count);
}

cq_status cq_song_index_update(cq_song_index* index, const cq_takes* takes)
{
  if (cq_song_index_reserve(index, takes->note_count) != CQ_OK) {
    return CQ_NO_MEMORY;
  }
  for (; index->indexed < takes->note_count; ++index->indexed) {
    const size_t i = index->indexed;
    if (takes->songs[i] == CQ_NOWHERE) {
      continue;
    }
    const size_t home = home_slot(index, &takes->notes[i], takes->songs[i]);
    for (size_t probe = 0; probe < MOST_PROBES; ++probe) {
      uint32_t* slot = &index->slots[(home + probe) & (index->size - 1)];
      if (!*slot) {
        *slot = (uint32_t)i + 1;
        break;
      }
    }
  }
  return CQ_OK;
}

void cq_song_index_free(cq_song_index* index)
{
  free(index->slots);
  *index = (cq_song_index){0};
}

cq_status cq_song_index_copy(cq_song_index* to, const cq_song_index* from)
{
  if (from->size) {
    uint32_t* slots = malloc(from->size * sizeof(uint32_t));
    if (!slots) {
      return CQ_NO_MEMORY;
    }
    *to = *from;
    to->slots = memcpy(slots, from->slots, from->size * sizeof(uint32_t));
  }
  return CQ_OK;
}

// Length is left out: a stop or a loop's end cuts notes short.
static bool matches(const cq_takes* takes, size_t i, const cq_played* played)
{
  const cq_note* stored = &takes->notes[i];
  return stored->pitch == played->note.pitch && stored->channel == played->note.channel &&
         stored->velocity == played->note.velocity &&
         llabs(takes->songs[i] - played->song) <= SLACK;
}

static size_t find(const cq_song_index* index, const cq_takes* takes, const cq_played* played,
                   size_t* found, size_t most)
{
  size_t count = 0;
  if (!index->size || played->song == CQ_NOWHERE) {
    return 0;
  }
  for (cq_ticks bucket = cq_floor_to(played->song - SLACK, BUCKET); bucket <= played->song + SLACK;
       bucket += BUCKET) {
    const size_t home = home_slot(index, &played->note, bucket);
    for (size_t probe = 0; probe < MOST_PROBES && count < most; ++probe) {
      const uint32_t entry = index->slots[(home + probe) & (index->size - 1)];
      if (!entry) {
        break;
      }
      if (cq_floor_to(takes->songs[entry - 1], BUCKET) == bucket &&
          matches(takes, entry - 1, played)) {
        found[count++] = entry - 1;
      }
    }
  }
  return count;
}

bool cq_song_index_holds(const cq_song_index* index, const cq_takes* takes, const cq_played* played)
{
  size_t found = 0;
  return find(index, takes, played, &found, 1) > 0;
}

static const cq_take_span* span_of(const cq_takes* takes, size_t note)
{
  size_t low = 0;
  for (size_t high = takes->span_count; high - low > 1;) {
    const size_t middle = (low + high) / 2;
    *(takes->spans[middle].first <= note ? &low : &high) = middle;
  }
  return &takes->spans[low];
}

static bool comes_before(const cq_takes* takes, size_t i, const cq_played* played)
{
  const cq_note* stored = &takes->notes[i];
  const cq_ticks lead = played->song - played->note.deviation - takes->songs[i] + stored->deviation;
  return lead > SLACK || (lead >= -SLACK && stored->pitch < played->note.pitch);
}

// Returns whether the run is unbroken.
static bool follow(cq_replay_filter* filter, cq_run* run, const cq_takes* takes,
                   const cq_played* played)
{
  for (; run->next < run->end && !matches(takes, run->next, played); ++run->next) {
    const cq_note* stored = &takes->notes[run->next];
    if (!comes_before(takes, run->next, played)) {
      run->alone = false;
      return true;
    }
    // What was played along with a region shows by its channel or its timing.
    const bool live = stored->channel != played->note.channel || abs(stored->deviation) > SLACK;
    if (!live || ++run->missed > MOST_MISSED) {
      return false;
    }
  }
  if (run->next == run->end) {
    return false;
  }
  if (abs(takes->notes[run->next++].length - played->note.length) <= 2 * SLACK) {
    ++run->evidence;
    run->missed = 0;
  }
  run->members |= (uint64_t)1 << (filter->held_count - 1);
  const bool whole_take = run->from_start && run->next == run->end;
  run->certain |=
      run->evidence >= PASSAGE ||
      (whole_take && (run->evidence >= SHORT_PASSAGE || (run->alone && filter->after_replay)));
  if (run->certain) {
    filter->replayed |= run->members;
  }
  return true;
}

static void start_runs(cq_replay_filter* filter, const cq_song_index* index, const cq_takes* takes,
                       const cq_played* played)
{
  size_t found[CQ_MOST_RUNS];
  const size_t count = find(index, takes, played, found, CQ_MOST_RUNS);
  for (size_t i = 0; i < count && filter->run_count < CQ_MOST_RUNS; ++i) {
    bool followed = false;
    for (size_t r = 0; r < filter->run_count; ++r) {
      followed |= filter->runs[r].next == found[i] + 1;
    }
    if (!followed) {
      const cq_take_span* span = span_of(takes, found[i]);
      cq_run* run = &filter->runs[filter->run_count++];
      *run = (cq_run){.next = found[i],
                      .end = span->first + span->count,
                      .from_start = found[i] == span->first,
                      .alone = !filter->after_new};
      follow(filter, run, takes, played);
    }
  }
}

void cq_replay_hear(cq_replay_filter* filter, const cq_song_index* index, const cq_takes* takes,
                    const cq_played* played)
{
  const uint64_t bit = (uint64_t)1 << filter->held_count;
  filter->held[filter->held_count++] = *played;
  size_t unbroken = 0;
  for (size_t r = 0; r < filter->run_count; ++r) {
    if (follow(filter, &filter->runs[r], takes, played)) {
      filter->runs[unbroken++] = filter->runs[r];
    }
  }
  filter->run_count = unbroken;
  if (!(filter->replayed & bit)) {
    start_runs(filter, index, takes, played);
  }
  filter->after_new = !(filter->replayed & bit);
  filter->after_replay |= !filter->after_new;
}

void cq_replay_flush(cq_replay_filter* filter)
{
  // A replay that was stopped early never had the time to prove itself.
  for (size_t r = 0; r < filter->run_count; ++r) {
    if (filter->runs[r].alone) {
      filter->replayed |= filter->runs[r].members;
    }
  }
  filter->run_count = 0;
}

bool cq_replay_next(cq_replay_filter* filter, cq_played* played)
{
  while (filter->held_count) {
    const bool replayed = filter->replayed & 1U;
    for (size_t r = 0; r < filter->run_count; ++r) {
      if (!replayed && (filter->runs[r].members & 1U) && filter->held_count < CQ_REPLAY_WINDOW) {
        return false;
      }
    }
    *played = filter->held[0];
    memmove(filter->held, filter->held + 1, --filter->held_count * sizeof(cq_played));
    filter->replayed >>= 1U;
    for (size_t r = 0; r < filter->run_count; ++r) {
      filter->runs[r].members >>= 1U;
    }
    if (!replayed) {
      return true;
    }
  }
  return false;
}
