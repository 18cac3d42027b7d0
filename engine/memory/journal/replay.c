#include "memory/journal/replay.h"

#include <stdlib.h>

enum {
  PASSAGE = 8,       // So many matching notes are no coincidence
  SHORT_PASSAGE = 3, // So many will do if they are a whole take, or unlike those around them
  MOST_MISSED = 12,  // Stored notes that a run may skip, as played along in the earlier pass
  OCTAVE = 12,
  DYNAMIC_STEP = 12, // Velocities that are further apart are of different dynamics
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
    // A stored note that does not come again may have been played live, along with the region. It
    // is then on another channel, or off the grid.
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

// Prefers a take in which the note is just as long. `found` has the latest take first.
static cq_recent_note match(const cq_played* played, const cq_stored_note* found, size_t count)
{
  cq_recent_note recent = {.played = *played};
  for (size_t i = 0; i < count; ++i) {
    const int32_t lack = found[i].take->notes[found[i].note].length - played->note.length;
    const bool cut_short = lack > CQ_LENGTH_SLACK;
    if (lack >= -CQ_LENGTH_SLACK && (!cut_short || !recent.take || recent.cut_short)) {
      recent.take = found[i].take;
      recent.cut_short = cut_short;
    }
  }
  return recent;
}

void cq_replay_hear(cq_replay_filter* filter, const cq_song_index* index, const cq_takes* takes,
                    const cq_played* played)
{
  const uint64_t bit = (uint64_t)1 << filter->held_count;
  cq_stored_note found[CQ_MOST_RUNS];
  const size_t count = cq_song_index_find(index, takes, played, found, CQ_MOST_RUNS);
  filter->recent[filter->count++ % CQ_COMPARED_NOTES] = match(played, found, count);
  ++filter->held_count;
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
  // A run with no other notes among it counts as a replay that was stopped early.
  for (size_t r = 0; r < filter->run_count; ++r) {
    if (filter->runs[r].alone) {
      filter->replayed |= filter->runs[r].members;
    }
  }
  filter->run_count = 0;
  filter->flushed = true;
}

static bool is_exact(const cq_note* note)
{
  return abs(note->deviation) <= CQ_SONG_SLACK;
}

static bool lie_apart(const cq_note* a, const cq_note* b)
{
  return a->channel != b->channel || abs(a->pitch - b->pitch) > OCTAVE;
}

static bool are_unlike(const cq_note* a, const cq_note* b)
{
  return lie_apart(a, b) || abs(a->velocity - b->velocity) > DYNAMIC_STEP ||
         a->length > 2 * b->length || b->length > 2 * a->length;
}

typedef struct {
  int lowest;
  int highest;
} pitch_range;

static void widen(pitch_range* range, int pitch)
{
  *range = (pitch_range){CQ_MIN(range->lowest, pitch), CQ_MAX(range->highest, pitch)};
}

// How the recent notes compare with one that the journal holds.
typedef struct {
  size_t matches;       // Stored in the same take, and as long as they are there
  size_t exact_matches; // Those of them that lie on the grid
  size_t others;
  size_t apart; // These three count among the others
  size_t unlike;
  size_t off_grid;
  pitch_range of_matches;
  pitch_range of_others;
} comparison;

static comparison compare(const cq_replay_filter* filter, const cq_recent_note* asked)
{
  comparison found = {.of_matches = {CQ_PITCHES, 0}, .of_others = {CQ_PITCHES, 0}};
  for (size_t i = 0; i < CQ_MIN(filter->count, CQ_COMPARED_NOTES); ++i) {
    const cq_recent_note* other = &filter->recent[i];
    if (other->take != asked->take || (other->cut_short && other != asked)) {
      ++found.others;
      found.apart += lie_apart(&other->played.note, &asked->played.note);
      found.unlike += are_unlike(&other->played.note, &asked->played.note);
      found.off_grid += !is_exact(&other->played.note);
      widen(&found.of_others, other->played.note.pitch);
    } else if (!other->cut_short) {
      ++found.matches;
      found.exact_matches += is_exact(&other->played.note);
      widen(&found.of_matches, other->played.note.pitch);
    }
  }
  return found;
}

// Whether a note is of a looped region that someone is playing along with.
static bool is_of_region(const cq_replay_filter* filter, const cq_recent_note* asked)
{
  const comparison found = asked->take ? compare(filter, asked) : (comparison){0};
  if (!found.others) {
    return false;
  }
  // The weaker the signs of another part, the more notes must match.
  const bool exact = is_exact(&asked->played.note);
  const bool repeated = found.exact_matches >= SHORT_PASSAGE && !asked->cut_short;
  if (exact && 2 * found.off_grid >= found.others) {
    return 4 * found.unlike >= 3 * found.others || repeated;
  }
  const bool own_register = found.of_others.lowest > found.of_matches.highest ||
                            found.of_others.highest < found.of_matches.lowest;
  if (exact && found.others >= SHORT_PASSAGE &&
      (found.apart == found.others || (own_register && repeated))) {
    return true;
  }
  return 8 * found.unlike >= 7 * found.others && found.matches >= SHORT_PASSAGE;
}

bool cq_replay_next(cq_replay_filter* filter, cq_played* played)
{
  while (filter->held_count) {
    const cq_recent_note* oldest =
        &filter->recent[(filter->count - filter->held_count) % CQ_COMPARED_NOTES];
    const bool replayed = filter->replayed & 1U;
    bool matched = oldest->take != NULL;
    for (size_t r = 0; r < filter->run_count; ++r) {
      matched |= filter->runs[r].members & 1U;
    }
    // Later notes may yet show that it is a replay.
    if (!replayed && matched && !filter->flushed && filter->held_count < CQ_REPLAY_WINDOW) {
      return false;
    }
    --filter->held_count;
    filter->replayed >>= 1U;
    for (size_t r = 0; r < filter->run_count; ++r) {
      filter->runs[r].members >>= 1U;
    }
    if (!replayed && !is_of_region(filter, oldest)) {
      *played = oldest->played;
      return true;
    }
  }
  return false;
}
