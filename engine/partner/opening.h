// Prepares the first notes after the transport starts. A cue made then would be too late for them.
//
// While the song stands still we make a trial: copies of `live`, `hearing` and the turns are told
// that it rolls. What they play within the lead is sent as a cue that awaits the roll. The partner
// itself does not change, and at the real roll decides the same and cues the rest. So everything
// after the lead is the same whether or not there was time for a trial.

#ifndef CQ_PARTNER_OPENING_H
#define CQ_PARTNER_OPENING_H

#include "partner/turns.h"

typedef struct cq_opening cq_opening;

// It uses all of these for as long as it lives. NULL if memory runs out.
cq_opening* cq_opening_new(const cq_learning* learning, const cq_turns* turns,
                           cq_composing* composing, cq_cue_sink sink, void* handle);
void cq_opening_free(cq_opening* opening);

// After each event.
void cq_opening_hear(cq_opening* opening, const cq_event* event);

// After anything else that may change what a roll would bring.
void cq_opening_reconsider(cq_opening* opening);

// Begin a trial when one is due.
double cq_opening_due_seconds(const cq_opening* opening);
void cq_opening_begin(cq_opening* opening);

// Then call this until it has nothing to do, and returns false. Nothing else may change meanwhile.
bool cq_opening_step(cq_opening* opening);

#endif
