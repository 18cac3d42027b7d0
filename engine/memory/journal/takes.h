// The journal's contents, shared by the files that record, match and save them.
//
// A closed take never changes, so journals share it. A copy or an edit then costs a step for each
// take, and none for its notes.

#ifndef CQ_MEMORY_JOURNAL_TAKES_H
#define CQ_MEMORY_JOURNAL_TAKES_H

#include "consequent/memory.h"
#include "memory/journal/percept.h"

#include <stdatomic.h>

// Song positions stay within this, and a longer gap between two notes is shortened.
#define CQ_FURTHEST_SONG_TICK ((cq_ticks)1 << 48U)
enum {
  CQ_LONGEST_GAP = 1 << 30
};

// Bytes, unpacked: enough for every note to have a take and a timing of its own, and full curves.
#define CQ_LARGEST_JOURNAL ((size_t)152 * CQ_MOST_JOURNAL_NOTES)

// What is kept beside a note.
typedef struct {
  cq_ticks song; // Its exact place in the song. CQ_NOWHERE for all of a take, or none
  uint32_t hash; // From cq_song_hash
  cq_percept percept;
} cq_annotation;

typedef struct {
  atomic_uint owners; // A snapshot is freed on the thread that saves it
  cq_origin origin;
  uint64_t fingerprint; // Of all that is saved of it. Set when it is closed
  size_t count;
  size_t perceived; // So many of the first notes have their percepts
  size_t capacity;
  cq_note* notes;
  cq_annotation* annotations;
} cq_stored_take;

typedef struct {
  cq_stored_take* take;
  size_t first; // How many notes come before it
} cq_take_span;

// A list of takes. Starts zeroed.
typedef struct cq_takes {
  cq_take_span* spans;
  size_t span_count;
  size_t span_capacity;
  size_t note_count;
  bool failed; // Memory ran out while it was being put together from other lists
} cq_takes;

void cq_takes_free(cq_takes* takes);

// Adds a take with room for so many notes, to be filled at once. NULL if memory runs out.
cq_stored_take* cq_takes_open(cq_takes* takes, cq_origin origin, size_t room);

// Makes room for one more note in a take that is not shared.
cq_status cq_stored_take_reserve(cq_stored_take* take);

// Gives back the room that it has not used, and takes its fingerprint.
void cq_stored_take_close(cq_stored_take* take);

// Fills empty `takes` with all of `from`'s. The last is copied if it is `open`, and the others are
// shared. After a failure, `takes` is only to be freed.
cq_status cq_takes_share(cq_takes* takes, const cq_takes* from, bool open);

// These share takes between lists. A failure sticks, and passes on to each list made from this one.
void cq_takes_append(cq_takes* takes, const cq_takes* from, size_t first, size_t end);
void cq_takes_append_all(cq_takes* takes, const cq_takes* from);
cq_takes cq_takes_copy(const cq_takes* from);

// Puts `others` in the place of the takes from `first` to before `end`, and returns those.
cq_takes cq_takes_splice(cq_takes* takes, size_t first, size_t end, const cq_takes* others);

// Appends those of `from` that have no equal in `takes`.
void cq_takes_unite(cq_takes* takes, const cq_takes* from);

// For each of `takes`, the place of an equal take in `others`, or SIZE_MAX. No place is given
// twice. The caller frees the array. NULL if memory runs out.
size_t* cq_takes_match(const cq_takes* takes, const cq_takes* others);

// The span with a note, counted through all takes.
const cq_take_span* cq_takes_find(const cq_takes* takes, size_t note);

// Whether two lists of closed takes would be written alike.
bool cq_takes_equal(const cq_takes* a, const cq_takes* b);

// The saved form, which docs/internals/memory.md describes. `takes` is empty before a read, which
// leaves out the hashes, and the percepts unless they have this listener's stamp.
cq_status cq_takes_write(const cq_takes* takes, cq_bytes* bytes);
cq_status cq_takes_read(cq_takes* takes, const void* data, size_t size);

#endif
