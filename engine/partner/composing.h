// Asks the composer for a turn's notes, and the harmoniser for voices under them. Each request is
// put together from the context, the style, the memory and the controls as they are now.

#ifndef CQ_PARTNER_COMPOSING_H
#define CQ_PARTNER_COMPOSING_H

#include "counterpoint/chorale.h"
#include "partner/learning.h"
#include "partner/turn.h"

typedef struct cq_composing cq_composing;

// It reads `learning` for as long as it lives. NULL if memory runs out.
cq_composing* cq_composing_new(const cq_learning* learning);
void cq_composing_free(cq_composing* self);

// As the partner's functions of these names.
void cq_composing_adopt_style(cq_composing* self, cq_model* style);
void cq_composing_adopt_network(cq_composing* self, cq_net* net);

// The shipped network is read in steps, once the Ensemble texture is chosen. Until that is done, do
// nothing else.
bool cq_composing_is_loading(const cq_composing* self);
void cq_composing_go_on_loading(cq_composing* self);

// What to show on the status port: that the latest work on our notes failed, or that the style is
// missing. Those who write notes of ours by other means set the status too.
cq_status cq_composing_status(const cq_composing* self);
void cq_composing_set_status(cq_composing* self, cq_status status);

// The style and the memory, as the controls blend them.
cq_layers cq_composing_layers(const cq_composing* self);

// Captures the last bar that has sounded, as one end of the morph.
void cq_composing_capture(cq_composing* self, size_t which);

// As cq_known_re_entry, for the present pass over the song.
cq_ticks cq_composing_re_entry(const cq_composing* self, const cq_grid* grid);

// Begins to compose, which cq_composing_step carries on. False if memory runs out.
bool cq_composing_compose(cq_composing* self, cq_hearing* hearing, const cq_turn* turn,
                          cq_alternatives* alternatives);

// Begins to revise a phrase that it has composed. Each `draw` gives another revision.
void cq_composing_revise(cq_composing* self, cq_hearing* hearing, const cq_turn* turn,
                         const cq_phrase* original, cq_revision revision, cq_ticks from,
                         uint64_t draw, cq_phrase* revised);

// True while work remains. If the work fails, its result is left with no notes.
bool cq_composing_step(cq_composing* self);

// Begins the voices that `harmonise` adds to a phrase. NULL if that is off, or if the phrase has
// voices of its own.
cq_harmoniser* cq_composing_harmonise(cq_composing* self, const cq_turn* turn,
                                      const cq_phrase* phrase);

#endif
