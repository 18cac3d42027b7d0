// Edits to the two journals, and the way back from them.
//
// Only deleting loses a take. When a preset or Make style replaces takes they are set aside: they
// are saved with the session, and Undo reaches them however much is loaded afterwards. Undo first
// reverses the latest edits one by one, and then adds whatever is still set aside.

#ifndef CQ_MEMORY_JOURNAL_EDITS_H
#define CQ_MEMORY_JOURNAL_EDITS_H

#include "memory/journal/takes.h"

enum {
  // The latest eight, and one more that stands for all the replacements before them.
  CQ_MOST_EDITS = 9
};

// The journals' takes, and what is known of where they came from. Takes are shared, so a copy is
// cheap.
typedef struct {
  cq_takes slots[CQ_SLOT_COUNT];
  size_t loaded_takes; // So many of the memory's first takes came with the latest preset
  bool trained_style;  // The own style came from `train`, so its preset holds it and we need not
} cq_contents;

typedef enum {
  CQ_EDIT_DELETION,
  CQ_EDIT_LOAD,
  CQ_EDIT_REPLACEMENT, // Make style, or a load from before the session was reopened
} cq_edit_kind;

typedef struct {
  cq_edit_kind kind;
  bool changed[CQ_SLOT_COUNT];
  cq_contents before; // Only the takes that each changed slot lost
  size_t first_take;  // Of a deletion: where they stood
  size_t takes_after; // Of a load: the size of the memory, which tells if more was played since
} cq_edit;

// Starts zeroed.
struct cq_edits {
  cq_contents now;             // Its slots are filled only while an edit is being made
  cq_edit list[CQ_MOST_EDITS]; // Oldest first
  size_t count;
  cq_takes rest[CQ_SLOT_COUNT]; // Set aside, and in no edit of the list

  // All that is set aside, in the list or not, and is not in its slot now.
  cq_takes aside[CQ_SLOT_COUNT];

  // In edits that were read: the notes in each journal that was saved with them. A host that keeps
  // old keys can hand us edits together with journals that they were not made to.
  size_t saved_notes[CQ_SLOT_COUNT];
};

// An edit is made on a copy, so that one which fails changes nothing. Copy the edits, give `now`
// the journals' takes, edit, finish, and then take the journals' new takes from `now`. The journals
// may not change meanwhile. NULL if memory runs out.
cq_edits* cq_edits_copy(const cq_edits* edits);

// CQ_FULL if a slot's takes and those set aside from it would pass CQ_MOST_JOURNAL_NOTES.
cq_status cq_edits_finish(cq_edits* edits);

// Deletes the memory's takes from `first` to before `end`.
void cq_edits_delete(cq_edits* edits, size_t first, size_t end);

void cq_edits_make_style(cq_edits* edits);

// Loads a session or preset. A slot that is NULL or empty in `journals` stays as it is. `saved`
// holds the edits that came with them, or is NULL.
void cq_edits_load(cq_edits* edits, const cq_takes* const journals[CQ_SLOT_COUNT],
                   const cq_edits* saved, bool trained_style);

bool cq_edits_can_undo(const cq_edits* edits);

// Keeps what has been played since the edit.
void cq_edits_undo(cq_edits* edits);

// Drops what is set aside, and with it the way back from every edit.
void cq_edits_clear(cq_edits* edits);

// The takes that an edit has set aside from a slot. NULL if there are none.
const cq_takes* cq_edit_set_aside(const cq_edit* edit, cq_slot slot);

// Adds to `takes` all that the edits in the list have set aside from a slot, unless it holds them.
void cq_edits_gather(const cq_edits* edits, cq_slot slot, cq_takes* takes);

#endif
