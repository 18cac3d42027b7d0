// Puts a turn to the composer, with the context, the style and the steering of the moment.

#ifndef CQ_PARTNER_COMPOSING_H
#define CQ_PARTNER_COMPOSING_H

#include "partner/ensemble_setup.h"
#include "partner/learning.h"
#include "partner/turn.h"

// The composer and the notes of its request. They are large, so they are made when first needed.
typedef struct cq_workspace cq_workspace;

// Starts zeroed, but for `learning`.
typedef struct {
  const cq_learning* learning;
  cq_model* factory_style; // Or NULL
  cq_ensemble_setup ensemble;
  cq_status status; // How the latest work on any notes of ours went
  cq_workspace* workspace;
} cq_composing;

void cq_composing_free(cq_composing* self);

// The style and the memory, as the controls blend them.
cq_layers cq_composing_layers(const cq_composing* self);

// Captures the last bar that has sounded, as one end of the morph.
void cq_composing_capture(cq_composing* self, size_t which);

// Begins what cq_composing_step carries out. False if memory runs out.
bool cq_composing_compose(cq_composing* self, cq_hearing* hearing, const cq_turn* turn,
                          cq_alternatives* alternatives);

// Begins likewise, for a phrase that it has composed. Each `draw` gives another revision.
void cq_composing_revise(cq_composing* self, cq_hearing* hearing, const cq_turn* turn,
                         const cq_phrase* original, cq_revision revision, cq_ticks from,
                         uint64_t draw, cq_phrase* revised);

// True while work remains. After that, the result counts only if `status` is CQ_OK.
bool cq_composing_step(cq_composing* self);

#endif
