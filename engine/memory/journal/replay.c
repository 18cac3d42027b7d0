#include "memory/journal/replay.h"

#include <stdlib.h>
#include <string.h>

enum {
  PASSAGE = 8,       // Matching notes that are no coincidence
  SHORT_PASSAGE = 3, // The same, when they are all of a take
  MOST_MISSED = 12,  // Live notes of the earlier pass that may lie between two of a region
};

static bool comes_before(cq_stored_note stored, const cq_played* played)
{
  const cq_note* note = &stored.take->notes[stored.note];
  const cq_ticks lead = played->song - played->note.deviation -
                        stored.take->annotations[stored.note].song + note->deviation;
  return lead > CQ_SONG_SLACK || (lead >= -CQ_SONG_SLACK && note->pitch < played->note.pitch);
}

// Returns whether the run is unbroken.
static bool follow(cq_replay_filter* filter, cq_run* run, const cq_played* played)
{
  cq_stored_note* next = &run->next;
  const cq_stored_take* take = next->take;
  for (; next->note < take->count && !cq_stored_note_matches(*next, played); ++next->note) {
    const cq_note* stored = &take->notes[next->note];
    if (!comes_before(*next, played)) {
      run->alone = false;
      return true;
    }
    // What was played along with a region shows by its channel or its timing.
    const bool live =
        stored->channel != played->note.channel || abs(stored->deviation) > CQ_SONG_SLACK;
    if (!live || ++run->missed > MOST_MISSED) {
      return false;
    }
  }
  if (next->note == take->count) {
    return false;
  }
  if (abs(take->notes[next->note++].length - played->note.length) <= CQ_LENGTH_SLACK) {
    ++run->evidence;
    run->missed = 0;
  }
  run->members |= (uint64_t)1 << (filter->held_count - 1);
  const bool whole_take = run->from_start && next->note == take->count;
  run->certain |=
      run->evidence >= PASSAGE ||
      (whole_take && (run->evidence >= SHORT_PASSAGE || (run->alone && filter->after_replay)));
  if (run->certain) {
    filter->replayed |= run->members;
  }
  return true;
}

static void start_runs(cq_replay_filter* filter, const cq_stored_note* found, size_t count,
                       const cq_played* played)
{
  for (size_t i = 0; i < count && filter->run_count < CQ_MOST_RUNS; ++i) {
    bool followed = false;
    for (size_t r = 0; r < filter->run_count; ++r) {
      const cq_stored_note next = filter->runs[r].next;
      followed |= next.take == found[i].take && next.note == found[i].note + 1;
    }
    if (!followed) {
      cq_run* run = &filter->runs[filter->run_count++];
      *run =
          (cq_run){.next = found[i], .from_start = found[i].note == 0, .alone = !filter->after_new};
      follow(filter, run, played);
    }
  }
}

void cq_replay_hear(cq_replay_filter* filter, const cq_song_index* index, const cq_takes* takes,
                    const cq_played* played)
{
  const uint64_t bit = (uint64_t)1 << filter->held_count;
  filter->held[filter->held_count++] = *played;
  cq_stored_note found[CQ_MOST_RUNS];
  const size_t count = cq_song_index_find(index, takes, played, found, CQ_MOST_RUNS);
  cq_played_along_hear(&filter->along, &played->note, found, count);
  size_t unbroken = 0;
  for (size_t r = 0; r < filter->run_count; ++r) {
    if (follow(filter, &filter->runs[r], played)) {
      filter->runs[unbroken++] = filter->runs[r];
    }
  }
  filter->run_count = unbroken;
  if (!(filter->replayed & bit)) {
    start_runs(filter, found, count, played);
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
  filter->flushed = true;
}

// Whether later notes may yet show that the oldest one held back is a replay.
static bool is_undecided(const cq_replay_filter* filter)
{
  bool matched = cq_played_along_is_stored(&filter->along, filter->held_count);
  for (size_t r = 0; r < filter->run_count; ++r) {
    matched |= filter->runs[r].members & 1U;
  }
  return matched && !filter->flushed && filter->held_count < CQ_REPLAY_WINDOW;
}

bool cq_replay_next(cq_replay_filter* filter, cq_played* played)
{
  while (filter->held_count) {
    bool replayed = filter->replayed & 1U;
    if (!replayed && is_undecided(filter)) {
      return false;
    }
    replayed = replayed || cq_played_along_is_region(&filter->along, filter->held_count);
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
