// Holds our present turn, has it composed or revised, and cues it.
//
// Composing and harmonising are only begun by these functions. Call cq_performer_work until it has
// finished them, before deciding anything else.

#ifndef CQ_PARTNER_PERFORMER_H
#define CQ_PARTNER_PERFORMER_H

#include "partner/composing.h"
#include "partner/offer.h"
#include "partner/schedule.h"

typedef struct cq_performer cq_performer;

// Is told that a phrase has been cued to sound, and whether that is to play it again.
typedef void (*cq_entry_sink)(void* handle, bool replays);

// It uses all of these for as long as it lives. NULL if memory runs out.
cq_performer* cq_performer_new(cq_schedule* schedule, cq_hearing* hearing, cq_composing* composing,
                               cq_cue_sink sink, void* handle, cq_entry_sink entry_sink,
                               void* entry_handle);
void cq_performer_free(cq_performer* self);

// Copies the turn, phrase and answers of `from`, which has no work left, into a new performer.
cq_status cq_performer_copy(cq_performer* to, const cq_performer* from);

// Takes one short step. False if there was none to take. When the work is done, it wakes the
// schedule if there may be more to decide.
bool cq_performer_work(cq_performer* self);
bool cq_performer_is_busy(const cq_performer* self);

// 1. How things stand. The pointers are good for the performer's life.

const cq_turn* cq_performer_turn(const cq_performer* self);
const cq_offer* cq_performer_offer(const cq_performer* self);
const cq_answers* cq_performer_answers(const cq_performer* self);

// The voices that `harmonise` added to the present phrase.
cq_parts cq_performer_harmony(const cq_performer* self);

// Whether the present phrase has only just followed on from the last one. A button that is pressed
// then is meant for the last one.
bool cq_performer_has_just_moved_on(const cq_performer* self);

// Where a change can take effect: our first note on or after the next beat, or else CQ_NEVER.
cq_ticks cq_performer_next_change(const cq_performer* self);

// 2. Beginning a turn

// Composes and cues the first phrase of a turn that lasts `length` and `left` together.
void cq_performer_play(cq_performer* self, cq_turn turn);

// The same for the rest of the present turn, if that has any `left`.
void cq_performer_play_on(cq_performer* self, cq_turn turn);

// Generate has come on: the phrase on standby is to sound as it was cued, if that is in time.
void cq_performer_leave_standby(cq_performer* self);

// Generate came on too late for that, so the same phrase joins on the next beat if it can.
void cq_performer_join_late(cq_performer* self);

// Withdraws our turn, and cues a take of the player's from `start`, which does not count as a turn.
// Returns the beat that it ends on.
cq_ticks cq_performer_sound(cq_performer* self, cq_take take, const cq_grid* grid, cq_ticks start);

// Plays an earlier answer again, or with NULL the present one.
void cq_performer_play_again(cq_performer* self, const cq_answer* answer);

// For Hold: loops the present turn, or else the last that sounded. False if there is neither, or if
// the turn must first play its remaining sections.
bool cq_performer_hold(cq_performer* self);

// Goes on with a long turn that is being played again. False if it has no next section stored.
bool cq_performer_replay_next_section(cq_performer* self);

// 3. Changing the present phrase, from its next change on. If it is over, it plays again.

void cq_performer_choose(cq_performer* self, size_t alternative);

// CQ_REVISE_TO_FIT is done at once, and does not play a phrase that is over.
void cq_performer_revise(cq_performer* self, cq_revision revision);

// The range, key, chord or gesture has changed.
void cq_performer_outdate(cq_performer* self);

void cq_performer_mark_judged(cq_performer* self, uint64_t id);

// 4. Ending a turn

// The audio thread has ended it, `ago_seconds` before now.
void cq_performer_drop(cq_performer* self, double ago_seconds);

// Ends it as soon as a cue can.
void cq_performer_withdraw(cq_performer* self);

// It is over, and counts as played to its end. With `restart` the random choices begin again too,
// so that the same input gives the same phrases as at the start.
void cq_performer_finish(cq_performer* self, bool restart);

#endif
