// Remembers our latest turns, so that they can be played again or kept.

#ifndef CQ_PARTNER_ANSWERS_H
#define CQ_PARTNER_ANSWERS_H

#include "consequent/event.h"
#include "partner/turn.h"

// All that one turn played: a phrase for each of its sections. Starts zeroed, and owns the notes.
typedef struct {
  cq_heard* notes;
  size_t count;
  size_t capacity;
  cq_ticks end;
  size_t section_count;
  struct {
    size_t stop; // One past its last note
    cq_ticks end;
    uint64_t chance; // Its turn's, so that it is harmonised alike when it is played again
  } sections[CQ_MOST_TURN_SECTIONS];
  cq_ticks begins; // On the clock
  uint64_t id;
  bool judged; // Kept or rejected
} cq_answer;

// If memory runs out, each of these two leaves the answer as it was.
cq_status cq_answer_copy(cq_answer* to, const cq_answer* from);

// Replaces the turn's section, or adds it after the last.
cq_status cq_answer_set_section(cq_answer* answer, const cq_turn* turn, const cq_phrase* phrase);

// Copies a section into `phrase`, and makes it the turn's present one.
void cq_answer_get_section(const cq_answer* answer, size_t section, cq_turn* turn,
                           cq_phrase* phrase);

// Drops the sections from this one on.
void cq_answer_end_before(cq_answer* answer, size_t section);

// Starts zeroed. One more than CQ_MOST_ANSWERS, since the newest may not have sounded yet.
typedef struct {
  cq_answer list[CQ_MOST_ANSWERS + 1]; // Newest first
  size_t count;
} cq_answers;

void cq_answers_free(cq_answers* answers);

// Copies into a zeroed one, which is to be freed even on failure.
cq_status cq_answers_copy(cq_answers* to, const cq_answers* from);

// Adds a turn, or revises the newest if that has its id. `whole` has its other sections.
cq_status cq_answers_put(cq_answers* answers, const cq_turn* turn, const cq_answer* whole,
                         const cq_phrase* phrase, cq_ticks begins);

// If the newest answer has this id, drops its notes from `at` on. If very few are left, drops the
// whole answer.
void cq_answers_cut(cq_answers* answers, uint64_t id, cq_ticks at);

void cq_answers_mark_judged(cq_answers* answers, uint64_t id);

// Counts back from 1 through those that have begun by `clock`. May be NULL.
const cq_answer* cq_answers_sounded(const cq_answers* answers, int number, cq_ticks clock);

// The newest, if it has this id, or else NULL.
const cq_answer* cq_answers_newest(const cq_answers* answers, uint64_t id);

#endif
