// Our latest phrases, to be played again or kept: the host has recorded only what the player
// played.

#ifndef CQ_PARTNER_ANSWERS_H
#define CQ_PARTNER_ANSWERS_H

#include "engine/event.h"
#include "engine/partner/turn.h"

typedef struct {
  cq_heard* notes;
  size_t count;
  size_t capacity;
  cq_ticks end;
  cq_ticks begins; // On the clock
  uint64_t id;
  uint64_t chance; // Its turn's, so that it is harmonised alike when it is played again
  bool judged;     // Kept or rejected
} cq_answer;

// Starts zeroed. One more than CQ_MOST_ANSWERS, since the newest may not have sounded yet.
typedef struct {
  cq_answer list[CQ_MOST_ANSWERS + 1]; // Newest first
  size_t count;
} cq_answers;

void cq_answers_free(cq_answers* answers);

// Adds a phrase, or revises the newest if that has the turn's id.
cq_status cq_answers_put(cq_answers* answers, const cq_turn* turn, const cq_phrase* phrase,
                         cq_ticks begins);

// The newest, if it has this id, stopped sounding here. A mere scrap is dropped.
void cq_answers_cut(cq_answers* answers, uint64_t id, cq_ticks at);

// Counts back from 1 through those that have begun by `clock`. May be NULL.
cq_answer* cq_answers_sounded(cq_answers* answers, int number, cq_ticks clock);

#endif
