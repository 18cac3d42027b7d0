// Finds the journal's notes by their place in the song.
//
// A chained hash table. Adding a note takes no search, so after an edit it is simply filled again.

#ifndef CQ_MEMORY_JOURNAL_SONG_INDEX_H
#define CQ_MEMORY_JOURNAL_SONG_INDEX_H

#include "memory/journal/takes.h"

enum {
  CQ_SONG_SLACK = 4, // Ticks by which a host's passes may differ. No hand is so exact
  CQ_LENGTH_SLACK = 2 * CQ_SONG_SLACK, // Both ends of a note may differ
};

// Starts zeroed, and its owner frees `latest`. Notes are numbered from 1 through all the takes, and
// 0 ends a chain.
typedef struct {
  uint32_t* latest;  // For each of `size` hashes. `earlier` lies in the same block
  uint32_t* earlier; // For each of `size` notes
  size_t size;
  size_t takes; // Those from here on are not found
} cq_song_index;

typedef struct {
  const cq_stored_take* take;
  size_t note;
} cq_stored_note;

// Brings the index up to all takes, of which none is open.
cq_status cq_song_index_update(cq_song_index* index, const cq_takes* takes);

// Whether a note has this channel, pitch and velocity at this place in the song. Length is left
// out: a stop or a loop's end cuts notes short.
bool cq_stored_note_matches(cq_stored_note stored, const cq_played* played);

// Writes at most `most` notes that match, and returns how many.
size_t cq_song_index_find(const cq_song_index* index, const cq_takes* takes,
                          const cq_played* played, cq_stored_note* found, size_t most);

#endif
