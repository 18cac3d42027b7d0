// What the journal knows of the song further on, when a track is played for a second time.
//
// Someone who rewinds and plays something else is not held to their earlier take, so the journal is
// only asked while the notes that come in are the very ones that it has for that place.

#ifndef CQ_PARTNER_KNOWN_MUSIC_H
#define CQ_PARTNER_KNOWN_MUSIC_H

#include "memory/journal/journal.h"
#include "partner/live.h"

// The present pass over the song. Starts zeroed.
typedef struct {
  bool replays;   // The last key was one that the journal had already
  cq_played last; // That key
  bool rewrites;  // After CQ_COMMAND_FILL or CQ_COMMAND_VARY
  bool varies;
} cq_pass;

// Before the journal is told of the event.
void cq_pass_hear(cq_pass* pass, const cq_journal* journal, const cq_live* live,
                  const cq_event* event);

// Writes the known notes from a time on, on the timeline of the grid, and returns how many.
size_t cq_known_music(const cq_pass* pass, const cq_journal* journal, const cq_live* live,
                      const cq_grid* grid, cq_ticks from, cq_heard* notes, size_t most);

// When the player came in again after the latest key, in the pass that the journal holds. CQ_NEVER
// if that is unknown.
cq_ticks cq_known_re_entry(const cq_pass* pass, const cq_journal* journal, const cq_live* live,
                           const cq_grid* grid);

#endif
