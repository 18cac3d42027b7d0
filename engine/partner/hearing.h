// Follows the player whether or not it is learning, and keeps the last minutes of music, ours too,
// as the context of the next phrase.

#ifndef CQ_PARTNER_HEARING_H
#define CQ_PARTNER_HEARING_H

#include "memory/journal/journal.h"
#include "partner/live.h"
#include "perception/beat/transcriber.h"
#include "production/composer.h"

typedef struct cq_hearing cq_hearing;

// Is given each of the player's notes once it is transcribed.
typedef void (*cq_played_sink)(void* handle, const cq_played* played);

// The sink may be NULL.
cq_hearing* cq_hearing_new(cq_played_sink sink, void* handle);
void cq_hearing_free(cq_hearing* hearing);

// Copies everything but the sink.
void cq_hearing_copy(cq_hearing* to, const cq_hearing* from);

// Call it whenever the clock has moved. A locate also empties the context, so flush first.
void cq_hearing_follow_clock(cq_hearing* hearing, const cq_live* live, cq_transport_change change);

// Takes a key, an expression or a set-up. A key that goes down passes `tag` on to its note.
void cq_hearing_hear(cq_hearing* hearing, const cq_event* event, uint32_t tag);

// Ends the notes that are held, and gives the sink all that it has yet to be given.
void cq_hearing_flush(cq_hearing* hearing, cq_moment now);

// The memory that helps it hear, until another is set.
void cq_hearing_set_memory(cq_hearing* hearing, const cq_model* model);

// Empties the context. Flush first.
void cq_hearing_forget(cq_hearing* hearing);

// The notes that the sink has yet to be given, and the grid, if the playing ended now.
// Good until the next call to the hearing.
typedef struct {
  const cq_played* notes;
  size_t count;
  cq_grid grid;
} cq_unsettled;

cq_unsettled cq_hearing_unsettled(cq_hearing* hearing, cq_moment now);

// Writes the music before `until` as a request's context, and returns its length. `most` is
// CQ_MOST_CONTEXT_NOTES or less.
size_t cq_hearing_context(cq_hearing* hearing, const cq_unsettled* unsettled, cq_ticks until,
                          cq_heard* context, size_t most);

// The same with only the player's notes, and all of them.
size_t cq_hearing_played(cq_hearing* hearing, const cq_unsettled* unsettled, cq_heard* played,
                         size_t most);

// Hears our own phrase from some time on, in place of whatever we had planned from then. With no
// phrase, we fall silent there.
void cq_hearing_hear_own(cq_hearing* hearing, const cq_phrase* phrase, cq_ticks from);

// Puts the end of a take in an empty context, as if it had just been played before a bar line.
// It stands in for the player until a key goes down.
void cq_hearing_recall(cq_hearing* hearing, cq_take take, cq_ticks bar_line);

#endif
