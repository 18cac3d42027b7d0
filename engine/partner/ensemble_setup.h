// Keeps the network and the captured bars, and sets the ensemble up from the controls.

#ifndef CQ_PARTNER_ENSEMBLE_SETUP_H
#define CQ_PARTNER_ENSEMBLE_SETUP_H

#include "partner/live.h"
#include "production/accompaniment/ensemble.h"

enum {
  CQ_MOST_CAPTURED = 96
};

// Starts zeroed. It takes no more memory until the Ensemble texture is chosen.
typedef struct {
  cq_net* net; // The user's, or the shipped one once that is needed
  cq_net_reader shipped;
  cq_ensemble ensemble;
  cq_status status; // Of the last request
  struct {
    size_t count;
    cq_heard notes[CQ_MOST_CAPTURED];
  } captured[2];
} cq_ensemble_setup;

void cq_ensemble_setup_free(cq_ensemble_setup* setup);

// Takes a network over, or with NULL goes back to the shipped one.
void cq_ensemble_setup_adopt(cq_ensemble_setup* setup, cq_net* net);

// Keeps the last bar of a context, or the bar before if the last was not played into its second
// half.
void cq_ensemble_setup_capture(cq_ensemble_setup* setup, size_t which, const cq_heard* context,
                               size_t count);

// Whether the texture wants the shipped network, of which a piece is yet to be read.
bool cq_ensemble_setup_is_loading(const cq_ensemble_setup* setup, const cq_live* live);
void cq_ensemble_setup_go_on_loading(cq_ensemble_setup* setup);

// For one request, while it is not loading. NULL with another texture, or if memory has run out.
cq_ensemble* cq_ensemble_setup_ready(cq_ensemble_setup* setup, const cq_live* live);

#endif
