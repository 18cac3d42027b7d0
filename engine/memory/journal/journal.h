// What was heard, as a list of takes: the only thing that is saved. It has a listener of its own,
// which hears each take by itself, and it keeps what that concludes beside the notes.

#ifndef CQ_MEMORY_JOURNAL_JOURNAL_H
#define CQ_MEMORY_JOURNAL_JOURNAL_H

#include "consequent/base.h"
#include "consequent/music.h"

enum {
  CQ_MOST_JOURNAL_NOTES = 500000
};

typedef enum {
  CQ_ORIGIN_PLAYED,
  CQ_ORIGIN_KEPT,
  CQ_ORIGIN_REJECTED
} cq_origin;

// A view of a take, good until the journal changes. Its onsets count from its first bar line.
typedef struct {
  const cq_note* notes;
  size_t count;
  cq_ticks song; // Where its first note lies in the song, or CQ_NOWHERE
  cq_origin origin;
  size_t perceived; // All notes, but for the last few seconds of an open take
} cq_take;

typedef enum {
  CQ_SLOT_MEMORY,    // What it learns as it listens
  CQ_SLOT_OWN_STYLE, // The user's own style
  CQ_SLOT_COUNT,
} cq_slot;

// The edits that Undo can reverse after a session is reopened, with the takes that they set aside.
typedef struct cq_edits cq_edits;

cq_status cq_edits_write(const cq_edits* edits, cq_bytes* bytes);
cq_status cq_edits_read(const void* data, size_t size, cq_edits** edits);
void cq_edits_free(cq_edits* edits);

typedef struct cq_journal cq_journal;

cq_journal* cq_journal_new(void);
void cq_journal_free(cq_journal* journal);

// Adds a note to the open take, opening one if need be. A passage that repeats what the journal
// holds at that song position is a replay and is left out, so a note may be held back until the
// next ones tell. CQ_FULL once the journal has no room.
cq_status cq_journal_record(cq_journal* journal, const cq_played* played);
cq_status cq_journal_end_take(cq_journal* journal);

// Adds a whole take that lies nowhere in the song, or on failure nothing.
cq_status cq_journal_add_take(cq_journal* journal, const cq_note* notes, size_t count,
                              cq_origin origin);

// The same in short steps. The take is open until it has been perceived, and takes no more notes.
cq_status cq_journal_begin_adding(cq_journal* journal, const cq_note* notes, size_t count,
                                  cq_origin origin);
bool cq_journal_is_adding(const cq_journal* journal);
void cq_journal_add_on(cq_journal* journal, size_t most_notes);

// Notes that are set aside count against CQ_MOST_JOURNAL_NOTES, so that Undo has room for them.
void cq_journal_reserve(cq_journal* journal, size_t notes);

// How many more notes it can take.
size_t cq_journal_room(const cq_journal* journal);

// Whether a closed take has this channel, pitch and velocity at this place in the song.
bool cq_journal_holds(const cq_journal* journal, const cq_played* played);

size_t cq_journal_note_count(const cq_journal* journal);
size_t cq_journal_take_count(const cq_journal* journal);
cq_take cq_journal_take(const cq_journal* journal, size_t index);

// One of a take's perceived notes, with its voice, key and phrase but no segment.
cq_heard cq_journal_heard(const cq_journal* journal, size_t take, size_t note);

// Whether the last take may still grow.
bool cq_journal_is_open(const cq_journal* journal);

// Whether two journals with no open take would be written alike.
bool cq_journal_equals(const cq_journal* a, const cq_journal* b);

// A copy in which `pending` has been recorded and the take ended. NULL if memory runs out.
// It shares the closed takes, yet may go to another thread. It may not know replays until it has
// ended another take.
cq_journal* cq_journal_snapshot(const cq_journal* journal, const cq_played* pending, size_t count);

// Takes far longer than a snapshot. Leaves out any notes that are held back.
cq_status cq_journal_write(const cq_journal* journal, cq_bytes* bytes);
cq_status cq_journal_read(const void* data, size_t size, cq_journal** journal);

#endif
