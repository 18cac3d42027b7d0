// The worker's side of accompanying: tables of replies for Accompany mode, and harmony for our own
// phrases in the others.

#ifndef CQ_PARTNER_ACCOMPANYING_H
#define CQ_PARTNER_ACCOMPANYING_H

#include "counterpoint/chorale.h"
#include "counterpoint/reply_maker.h"
#include "partner/bandleader.h"

// Starts zeroed, but for an infinite `due_seconds`.
enum {
  CQ_MOST_ACCOMPANIED_NOTES = 512 // The latest, that the tune is taken from
};

typedef struct {
  cq_replies_sink sink;
  void* handle;
  double due_seconds;
  double made_seconds;   // The last table
  cq_reply_maker* maker; // Made when it is first needed
  cq_heard tune[CQ_MOST_ACCOMPANIED_NOTES];
} cq_accompanying;

void cq_accompanying_free(cq_accompanying* accompanying);

// After each event: asks for a new table if it may change the replies.
void cq_accompanying_hear(cq_accompanying* accompanying, const cq_live* live,
                          const cq_event* event);

// Makes and sends the table that is due.
void cq_accompanying_prepare(cq_accompanying* accompanying, const cq_live* live,
                             cq_hearing* hearing, cq_composing* composing, cq_bandleader* leader);

// Begins the voices that `harmonise` adds to a phrase. NULL if it is off, or if the phrase has
// voices of its own.
cq_harmoniser* cq_accompany_phrase(const cq_live* live, cq_composing* composing,
                                   const cq_turn* turn, const cq_phrase* phrase);

#endif
