// Leads Keys, Bass and Band: when they start, what each beat holds, and when the piece has ended.
//
// Shortly before every beat it cues the next few, on the beat as it is then heard and with its best
// guess at the chords. The audio thread corrects a guess that turns out wrong. For Counter-melody
// and Three parts the cues have no notes, and only bring the forecast and the costs of
// part-writing.

#ifndef CQ_PARTNER_BANDLEADER_H
#define CQ_PARTNER_BANDLEADER_H

#include "partner/composing.h"

typedef struct cq_bandleader cq_bandleader;

// It uses all of these for as long as it lives. NULL if memory runs out.
cq_bandleader* cq_bandleader_new(const cq_live* live, cq_hearing* hearing, cq_composing* composing,
                                 cq_cue_sink sink, void* handle);
void cq_bandleader_free(cq_bandleader* self);

// Every event, after `live` has heard it.
void cq_bandleader_hear(cq_bandleader* self, const cq_event* event, cq_news news);

// May be infinite.
double cq_bandleader_due_seconds(const cq_bandleader* self);

// Call it when that time has come.
void cq_bandleader_decide(cq_bandleader* self);

#endif
