// The Ensemble texture: MahlerNet writes the parts, under the composer's line or in its place.

#ifndef CQ_PRODUCTION_ENSEMBLE_H
#define CQ_PRODUCTION_ENSEMBLE_H

#include "engine/ensemble/arranger.h"
#include "engine/production/frame.h"

// Starts zeroed, and is set up afresh for each request.
struct cq_ensemble {
  const cq_net* net;
  cq_band band;
  bool leads;
  float variation;
  float morph;
  cq_passage captured[2];

  size_t arranged; // Phrases of this request so far. The first gets the most draws
  cq_arranger arranger;
};

// The phrase holds the line and nothing else yet.
cq_status cq_add_ensemble(cq_ensemble* ensemble, const cq_frame* frame, cq_phrase* phrase);

#endif
