// MusiCog's perception module: hears voices, roles, chords, segments, key and phrases in notes.
//
// It is a chain of finders (see heard_queue.h). Each holds a note back for a few seconds at most
// while it fills in its fields of cq_heard. Work for each note is bounded, and only `new`
// allocates.

#ifndef CQ_PERCEPTION_LISTENER_H
#define CQ_PERCEPTION_LISTENER_H

#include "perception/phrases/segment_finder.h"

typedef struct cq_listener cq_listener;

cq_listener* cq_listener_new(void);
void cq_listener_free(cq_listener* listener);

// Forgets everything, as at the start of a piece.
void cq_listener_reset(cq_listener* listener);

// To see the notes so far without settling them, flush a copy.
void cq_listener_copy(cq_listener* to, const cq_listener* from);

// Notes go in by onset, then pitch. Take every note that `next` has after each call.
// `predictability` may be NULL; its memory is asked until then, and may learn in between.
void cq_listener_hear(cq_listener* listener, const cq_note* note, uint32_t tag,
                      const cq_predictability* predictability);

// The music has ended: settles every note.
void cq_listener_flush(cq_listener* listener, const cq_predictability* predictability);

bool cq_listener_next(cq_listener* listener, cq_heard* heard);

#endif
