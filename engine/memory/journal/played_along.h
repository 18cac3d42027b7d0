// Tells a looped region's notes from those of someone who plays along with it.
//
// A short loop, or one under a fast solo, never gives a long run of notes that the journal holds.
// So each note that it holds is compared with the other notes around it. If it is like them it is
// the player's, and the match is a coincidence. If it is of another part, it is the region's.

#ifndef CQ_MEMORY_JOURNAL_PLAYED_ALONG_H
#define CQ_MEMORY_JOURNAL_PLAYED_ALONG_H

#include "memory/journal/song_index.h"

enum {
  CQ_COMPARED_NOTES = 128 // How many of the latest notes are compared
};

typedef struct {
  cq_note note;
  const cq_stored_take* take; // The oldest that has it at this place in the song, or NULL
  bool cut_short;             // It is shorter than it is there, as after a stop
} cq_compared_note;

// Starts zeroed for each take.
typedef struct {
  cq_compared_note notes[CQ_COMPARED_NOTES]; // A ring
  size_t count;                              // Of all that were heard
} cq_played_along;

// `found` has the stored notes that match it, the latest first.
void cq_played_along_hear(cq_played_along* along, const cq_note* note, const cq_stored_note* found,
                          size_t count);

// Both are asked of one of the latest notes, where an `age` of 1 is the last that was heard.
bool cq_played_along_is_stored(const cq_played_along* along, size_t age);
bool cq_played_along_is_region(const cq_played_along* along, size_t age);

#endif
