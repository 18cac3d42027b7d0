// Tells a region that the host plays again from new playing at the same place in the song.
//
// There are two tests. A note that the journal already holds starts a run through that take. Once a
// run is long enough its notes are a replay, and if it breaks first they were a coincidence. Other
// notes may come between, in either pass.
//
// A short loop, or one under a fast solo, never gives a long run. So each note that the journal
// holds is also compared with the notes around it. If it is like them, it is the player's and the
// match is a coincidence. If it seems to be of another part, it is the region's.

#ifndef CQ_MEMORY_JOURNAL_REPLAY_H
#define CQ_MEMORY_JOURNAL_REPLAY_H

#include "memory/journal/song_index.h"

enum {
  CQ_REPLAY_WINDOW = 64, // Notes held back, one bit each in a run
  CQ_MOST_RUNS = 64,
  CQ_COMPARED_NOTES = 128,
};

typedef struct {
  cq_played played;
  const cq_stored_take* take; // The oldest that has it at this place in the song, or NULL
  bool cut_short;             // It is shorter than it is there, as after a stop
} cq_recent_note;

typedef struct {
  cq_stored_note next; // The stored note that should be played next
  uint64_t members;    // Bit n is the nth note held back
  unsigned evidence;   // Notes that matched in length too
  unsigned missed;     // Stored notes passed over since the last of those
  bool from_start;     // It began with its take's first note
  bool alone;          // Nothing else has been played since the last replay, or the start
  bool certain;        // It is long enough to be a replay
} cq_run;

// Holds no memory of its own, and starts zeroed for each take.
typedef struct {
  cq_recent_note recent[CQ_COMPARED_NOTES]; // Circular
  size_t count;                             // Of all the notes that were heard
  size_t held_count;                        // So many of the latest are held back
  cq_run runs[CQ_MOST_RUNS];
  size_t run_count;
  bool flushed;
  uint64_t replayed; // Bits as in a run
  bool after_replay; // Some note so far was a replay
  bool after_new;    // The last note was not known to be one
} cq_replay_filter;

// After each of these two, call cq_replay_next until it returns false.
void cq_replay_hear(cq_replay_filter* filter, const cq_song_index* index, const cq_takes* takes,
                    const cq_played* played);
void cq_replay_flush(cq_replay_filter* filter);

// Gives the notes that are new, in order.
bool cq_replay_next(cq_replay_filter* filter, cq_played* played);

#endif
