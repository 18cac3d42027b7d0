// Follows the player whether or not it is learning, and keeps the last minutes of music, ours too,
// as the context of the next phrase.

#ifndef CQ_PARTNER_EAR_H
#define CQ_PARTNER_EAR_H

#include "memory/journal/journal.h"
#include "perception/beat/transcriber.h"
#include "production/composer.h"

typedef struct cq_ear cq_ear;

// Is given each of the player's notes once it is transcribed.
typedef void (*cq_played_sink)(void* handle, const cq_played* played);

cq_ear* cq_ear_new(cq_played_sink sink, void* handle);
void cq_ear_free(cq_ear* ear);

// All but the sink.
void cq_ear_copy(cq_ear* to, const cq_ear* from);

// As the transcriber's functions of these names.
void cq_ear_set_clock(cq_ear* ear, cq_moment now, const cq_transport* transport,
                      bool follow_player);
void cq_ear_key_down(cq_ear* ear, cq_moment now, uint8_t channel, uint8_t pitch, uint8_t velocity,
                     uint32_t tag);
void cq_ear_key_up(cq_ear* ear, cq_moment now, uint8_t channel, uint8_t pitch);
void cq_ear_hear(cq_ear* ear, const cq_event* event);
void cq_ear_flush(cq_ear* ear, cq_moment now);

// The memory that helps it hear, until another is set.
void cq_ear_set_memory(cq_ear* ear, const cq_model* model);

// Empties the context. Flush first.
void cq_ear_forget(cq_ear* ear);

// The notes that the sink has yet to be given, and the grid, if the playing ended now.
// Good until the next call to the ear.
typedef struct {
  const cq_played* notes;
  size_t count;
  cq_grid grid;
} cq_unsettled;

cq_unsettled cq_ear_unsettled(cq_ear* ear, cq_moment now);

// Writes the music before `until` as a request's context, and returns its length.
size_t cq_ear_context(cq_ear* ear, const cq_unsettled* unsettled, cq_ticks until,
                      cq_heard context[CQ_MOST_CONTEXT_NOTES]);

// Hears our own phrase from some time on, in place of whatever we had planned from then.
void cq_ear_hear_own(cq_ear* ear, const cq_phrase* phrase, cq_ticks from);

// What we had planned from this time on did not sound.
void cq_ear_cut_own(cq_ear* ear, cq_ticks from);

// Puts the end of a take in an empty context, as if it had just been played before a bar line.
// It stands in for the player until a key goes down.
void cq_ear_recall(cq_ear* ear, cq_take take, cq_ticks bar_line);

#endif
