// Puts a turn to the composer, with the context, the style and the steering of the moment.

#ifndef CQ_PARTNER_COMPOSING_H
#define CQ_PARTNER_COMPOSING_H

#include "partner/hearing.h"
#include "partner/memories.h"
#include "partner/turn.h"

// Owns the composer, the factory style and the ensemble's network.
typedef struct cq_composing cq_composing;

// It reads the two for as long as it lives. NULL if memory runs out.
cq_composing* cq_composing_new(const cq_live* live, const cq_memories* memories);
void cq_composing_free(cq_composing* self);

// As the partner's functions of these names.
void cq_composing_set_style_source(cq_composing* self, cq_style_source source, void* handle);
void cq_composing_adopt_network(cq_composing* self, cq_net* net);

// Follows the `style` control.
void cq_composing_load_style(cq_composing* self);

// While a style or a network is loading, do nothing but go on with that.
bool cq_composing_is_loading(const cq_composing* self);
void cq_composing_go_on_loading(cq_composing* self);

// The style and the memory, as the controls blend them.
cq_layers cq_composing_layers(const cq_composing* self);

// How the latest work on any notes of ours went, or else whether the chosen style is lacking.
cq_status cq_composing_status(const cq_composing* self);
void cq_composing_set_status(cq_composing* self, cq_status status);

// Captures the last bar that has sounded, as one end of the morph.
void cq_composing_capture(cq_composing* self, cq_hearing* hearing, size_t which);

// Each of these two begins what cq_composing_step carries out. Each `draw` gives another revision.
void cq_composing_compose(cq_composing* self, cq_hearing* hearing, const cq_turn* turn,
                          cq_alternatives* alternatives);
void cq_composing_revise(cq_composing* self, cq_hearing* hearing, const cq_turn* turn,
                         const cq_phrase* original, cq_revision revision, cq_ticks from,
                         uint64_t draw, cq_phrase* revised);

// True while work remains. After that, the result counts only if `status` is CQ_OK.
bool cq_composing_step(cq_composing* self, cq_status* status);

// Follows the pass over the song. Call it before the event is learnt.
void cq_composing_hear(cq_composing* self, const cq_event* event);

// As cq_known_re_entry.
cq_ticks cq_composing_re_entry(const cq_composing* self, const cq_grid* grid);

#endif
