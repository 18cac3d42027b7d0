// The worker's side of a window: writes what has changed in the view, when the audio thread asks.

#ifndef CQ_LV2_VIEWER_H
#define CQ_LV2_VIEWER_H

#include "consequent/view.h"
#include "realtime/link.h"

// Starts zeroed, and takes no memory until a window opens.
typedef struct {
  cq_view* view;
  cq_view_digest sent;
  cq_bytes bytes;
  uint64_t stamp;
  double rests_until; // In seconds
  uint32_t edition;
  bool owes_whole;
} cq_viewer;

void cq_viewer_free(cq_viewer* viewer);

// `now` is that of the latest event. If memory runs out, it tries again at the next call.
void cq_viewer_serve(cq_viewer* viewer, cq_partner* partner, cq_link* link, cq_moment now);

#endif
