// The engine's own side of cq_journal: recording note by note, and what was perceived.
//
// A journal has a listener of its own, which hears each take by itself. Its conclusions are kept
// beside the notes, and the model learns from those.

#ifndef CQ_MEMORY_JOURNAL_JOURNAL_H
#define CQ_MEMORY_JOURNAL_JOURNAL_H

#include "consequent/memory.h"

typedef struct cq_takes cq_takes;

// Adds a note to the open take, opening one if need be. A passage that repeats what the journal
// holds at that song position is a replay and is left out, so a note may be held back until the
// next ones show which it is. Notes that are held back are not written. CQ_FULL if there is no
// room.
cq_status cq_journal_record(cq_journal* journal, const cq_played* played);
cq_status cq_journal_end_take(cq_journal* journal);

// cq_journal_add_take in short steps: begin, and then continue for as long as it is adding. Until
// then the take counts as open, though no more notes can join it.
cq_status cq_journal_begin_adding(cq_journal* journal, const cq_note* notes, size_t count,
                                  cq_origin origin);
bool cq_journal_is_adding(const cq_journal* journal);
void cq_journal_continue_adding(cq_journal* journal, size_t most_notes);

// Keeps room for so many notes that are set aside, so that Undo can always put them back.
void cq_journal_reserve(cq_journal* journal, size_t notes);

// How many more notes it can take.
size_t cq_journal_room(const cq_journal* journal);

// Whether a closed take has this channel, pitch and velocity at this place in the song.
bool cq_journal_holds(const cq_journal* journal, const cq_played* played);

// How many of a take's notes have been perceived: all, but for the last few seconds of an open one.
size_t cq_journal_perceived(const cq_journal* journal, size_t take);

// One of those notes, with all that the listener concluded of it but its segment.
cq_heard cq_journal_heard(const cq_journal* journal, size_t take, size_t note);

// The closed take for which cq_journal_holds is true, or else the count of takes.
size_t cq_journal_find(const cq_journal* journal, const cq_played* played);

// Whether the last take may still grow.
bool cq_journal_is_open(const cq_journal* journal);

// A copy in which `pending` has been recorded and the take ended, or NULL if memory runs out. It
// shares the closed takes, so it is far quicker than writing, and it may go to another thread to be
// written there. It is not for recording into.
cq_journal* cq_journal_snapshot(const cq_journal* journal, const cq_played* pending, size_t count);

// A journal's own list, and a new journal of closed takes. NULL if memory runs out.
const cq_takes* cq_journal_takes(const cq_journal* journal);
cq_journal* cq_journal_of_takes(const cq_takes* takes);

#endif
