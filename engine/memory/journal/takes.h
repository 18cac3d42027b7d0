// Lists of takes, which are what a journal holds and what an edit moves about.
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
  CQ_LONGEST_GAP = 1 << 30,
  CQ_SONG_BUCKET = 64,
};

// Bytes, unpacked: enough for every note to have a take and a timing of its own, and full curves.
#define CQ_LARGEST_JOURNAL ((size_t)152 * CQ_MOST_JOURNAL_NOTES)

// What is kept beside a note.
typedef struct {
  cq_ticks song; // Its exact place in the song. CQ_NOWHERE for all of a take, or none
  uint32_t hash; // From cq_song_hash. Set when its take is closed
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

// Gives back the room that it has not used, and works out its fingerprint and its notes' hashes.
void cq_stored_take_close(cq_stored_take* take);

// The hash of a note's channel, pitch and velocity, and of its place in the song in steps of
// CQ_SONG_BUCKET ticks.
uint32_t cq_song_hash(const cq_note* note, cq_ticks song);

// These share takes between lists. If memory runs out the list is marked as `failed`, and so is
// each list that is made from it.
void cq_takes_append(cq_takes* takes, const cq_takes* from, size_t first, size_t end);
cq_takes cq_takes_copy(const cq_takes* from);

// Puts `others` in the place of the takes from `first` to before `end`.
void cq_takes_splice(cq_takes* takes, size_t first, size_t end, const cq_takes* others);

// Appends those of `from` that have no equal in `takes`.
void cq_takes_unite(cq_takes* takes, const cq_takes* from);

// For each of `takes`, the place of an equal take in `others`, or SIZE_MAX. No place is given
// twice. The caller frees the array. NULL if memory runs out.
size_t* cq_takes_match(const cq_takes* takes, const cq_takes* others);

// Whether two lists of closed takes would be written alike.
bool cq_takes_equal(const cq_takes* a, const cq_takes* b);

// The saved form, which docs/internals/memory.md describes. `takes` is empty before a read, which
// leaves out the percepts unless they have this listener's stamp.
cq_status cq_takes_write(const cq_takes* takes, cq_bytes* bytes);
cq_status cq_takes_read(cq_takes* takes, const void* data, size_t size);

#endif
