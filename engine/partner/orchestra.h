// Keeps the network and the captured bars, and sets the ensemble up from the controls.

#ifndef CQ_PARTNER_ORCHESTRA_H
#define CQ_PARTNER_ORCHESTRA_H

#include "consequent/ensemble.h"
#include "partner/stage.h"
#include "production/composer.h"

enum {
  CQ_MOST_CAPTURED = 96
};

// Starts zeroed. It takes no more memory until the Ensemble texture is chosen.
typedef struct {
  cq_net* net; // The user's, or the shipped one once that is needed
  cq_net_reader shipped;
  cq_ensemble* ensemble;
  cq_status status; // Of the last request
  struct {
    size_t count;
    cq_heard notes[CQ_MOST_CAPTURED];
  } captured[2];
} cq_orchestra;

void cq_orchestra_free(cq_orchestra* orchestra);

// Takes a network over, or with NULL goes back to the shipped one.
void cq_orchestra_adopt(cq_orchestra* orchestra, cq_net* net);

// Keeps the last bar of a context, or the bar before if the last was not played into its second
// half.
void cq_orchestra_capture(cq_orchestra* orchestra, size_t which, const cq_heard* context,
                          size_t count);

// Whether the texture wants the shipped network, of which a piece is yet to be read.
bool cq_orchestra_is_loading(const cq_orchestra* orchestra, const cq_stage* stage);
void cq_orchestra_go_on_loading(cq_orchestra* orchestra);

// For one request, while it is not loading. NULL with another texture, or if memory has run out.
cq_ensemble* cq_orchestra_ready(cq_orchestra* orchestra, const cq_stage* stage);

#endif
