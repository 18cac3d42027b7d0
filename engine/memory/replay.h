// Tells a region that the host plays again from new playing at the same place in the song.
//
// A note that the journal already holds starts a run through that take. Once a run is long enough
// its notes are a replay; if it breaks first they were a coincidence. Other notes may come between,
// in either pass, so someone who plays along with a loop is learnt and the loop is not.

#ifndef CQ_MEMORY_REPLAY_H
#define CQ_MEMORY_REPLAY_H

#include "engine/memory/takes.h"

enum {
  CQ_REPLAY_WINDOW = 64, // Notes held back, one bit each in a run
  CQ_MOST_RUNS = 64,
};

// Finds notes by their place in the song. Starts zeroed.
typedef struct {
  uint32_t* slots; // A note's index plus one, or 0
  size_t size;
  size_t indexed; // Notes from here on are not found
} cq_song_index;

typedef struct {
  size_t next; // The stored note that should come next, before `end`
  size_t end;
  uint64_t members;  // Bit n is the nth note held back
  unsigned evidence; // Notes that matched in length too
  unsigned missed;   // Stored notes passed over since the last of those
  bool from_start;   // It began with its take's first note
  bool alone;        // Nothing else has been played since the last replay, or the start
  bool certain;
} cq_run;

// Flat, and starts zeroed for each take.
typedef struct {
  cq_played held[CQ_REPLAY_WINDOW];
  size_t held_count;
  cq_run runs[CQ_MOST_RUNS];
  size_t run_count;
  uint64_t replayed; // Bits as in a run
  bool after_replay; // Some note so far was a replay
  bool after_new;    // The last note was not known to be one
} cq_replay_filter;

// Makes room for so many notes in all. That may empty the index until the next update.
cq_status cq_song_index_reserve(cq_song_index* index, size_t count);

// Brings the index up to all notes.
cq_status cq_song_index_update(cq_song_index* index, const cq_takes* takes);

// Forgets all but the first `count` notes.
void cq_song_index_cut(cq_song_index* index, size_t count);
void cq_song_index_free(cq_song_index* index);

// Into an empty index.
cq_status cq_song_index_copy(cq_song_index* to, const cq_song_index* from);

// Whether a take has this channel, pitch and velocity at this place in the song.
bool cq_song_index_holds(const cq_song_index* index, const cq_takes* takes,
                         const cq_played* played);

// Take every note that `next` has after each of these two.
void cq_replay_hear(cq_replay_filter* filter, const cq_song_index* index, const cq_takes* takes,
                    const cq_played* played);
void cq_replay_flush(cq_replay_filter* filter);

// Gives the notes that are new, in order.
bool cq_replay_next(cq_replay_filter* filter, cq_played* played);

#endif
