// Turn-taking: when each mode plays, for how long, and when it gives way.

#ifndef CQ_PARTNER_TURNS_H
#define CQ_PARTNER_TURNS_H

#include "partner/performer.h"

typedef struct cq_turns cq_turns;

// It uses all of these for as long as it lives. NULL if memory runs out.
cq_turns* cq_turns_new(const cq_live* live, cq_hearing* hearing, cq_composing* composing,
                       cq_cue_sink sink, void* handle);
void cq_turns_free(cq_turns* turns);

// Copies the state of `from`, which has no work under way, into turns that are new.
cq_status cq_turns_copy(cq_turns* to, const cq_turns* from);

// After `live` has heard the event, and before `hearing` is given a key that goes down.
void cq_turns_hear(cq_turns* turns, const cq_event* event, cq_news news);

// Our turn is over, and all that was played is forgotten.
void cq_turns_start_afresh(cq_turns* turns);

// Asks for a turn that continues from a time on the clock and closes after `bars` bars. It sounds
// `delay` later than it is written.
void cq_turns_ask(cq_turns* turns, cq_ticks from, cq_ticks delay);

// Call it when the schedule is due. Then call cq_performer_work until that has nothing to do.
// Nothing else may change meanwhile.
void cq_turns_decide(cq_turns* turns);

const cq_schedule* cq_turns_schedule(const cq_turns* turns);
cq_performer* cq_turns_performer(const cq_turns* turns);

// Whether the player has played since our last phrase was cued.
bool cq_turns_owe_answer(const cq_turns* turns);

#endif
