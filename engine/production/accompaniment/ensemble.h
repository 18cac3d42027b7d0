// The Ensemble texture: MahlerNet writes the parts, under the composer's line or in its place.

#ifndef CQ_PRODUCTION_ACCOMPANIMENT_ENSEMBLE_H
#define CQ_PRODUCTION_ACCOMPANIMENT_ENSEMBLE_H

#include "ensemble/arranger.h"
#include "production/form/frame.h"

// Starts zeroed. Its settings are made afresh for each request, and its owner frees the arranger.
struct cq_ensemble {
  const cq_net* net;
  cq_band band;
  bool leads;
  float variation;
  float morph;
  cq_passage captured[2];
  cq_arranger* arranger; // Made when it is first needed
};

// For a phrase that holds the line, of at least one note, and nothing else yet.
cq_status cq_begin_ensemble(cq_ensemble* ensemble, const cq_frame* frame, const cq_phrase* phrase);

// True while work remains. The last step puts the parts in the phrase, unless `status` is a fault.
bool cq_arrange_on(cq_ensemble* ensemble, cq_phrase* phrase, cq_status* status);

#endif
