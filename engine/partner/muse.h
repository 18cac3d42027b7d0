// Puts a turn to the composer, with the context, the layers and the steering of the moment.

#ifndef CQ_PARTNER_MUSE_H
#define CQ_PARTNER_MUSE_H

#include "partner/ear.h"
#include "partner/memories.h"
#include "partner/orchestra.h"
#include "partner/stage.h"
#include "partner/turn.h"

// Only the latest count, so that the work is bounded and tastes may change.
enum {
  CQ_MOST_REJECTED = 32
};

// Starts zeroed, but for the first four fields. It owns the composer and the factory style.
typedef struct {
  const cq_stage* stage;
  cq_ear* ear;
  const cq_memories* memories;
  cq_composer* composer;

  cq_style_source source;
  void* source_handle;
  cq_model* factory_style;
  bool loading_style; // The factory style is not whole yet
  cq_orchestra orchestra;
  uint64_t draws; // Since the last locate
  cq_status status;
  cq_heard context[CQ_MOST_CONTEXT_NOTES];
  cq_take rejected[CQ_MOST_REJECTED];
} cq_muse;

void cq_muse_free(cq_muse* muse);

// Follows the `style` control.
void cq_muse_load_style(cq_muse* muse);

// While a style or a network is loading, do nothing but go on with that.
bool cq_muse_is_loading(const cq_muse* muse);
void cq_muse_go_on_loading(cq_muse* muse);

// The style and the memory, as the controls blend them.
cq_layers cq_muse_layers(const cq_muse* muse);

// How the latest composing went, or else whether the chosen style is lacking.
cq_status cq_muse_status(const cq_muse* muse);

// Captures the last bar that has sounded, as one end of the morph.
void cq_muse_capture(cq_muse* muse, size_t which);

// From the song position, or a count when the transport stands still.
uint64_t cq_muse_chance(cq_muse* muse, const cq_turn* turn);

// Each of these two begins what cq_muse_step carries out.
void cq_muse_compose(cq_muse* muse, const cq_turn* turn, cq_alternatives* alternatives);
void cq_muse_revise(cq_muse* muse, const cq_turn* turn, const cq_phrase* original,
                    cq_revision revision, cq_ticks from, cq_phrase* revised);

// True while work remains. After that, the result counts only if `status` is CQ_OK.
bool cq_muse_step(cq_muse* muse);

#endif
