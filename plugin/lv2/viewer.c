#include "lv2/viewer.h"

#include "lv2/view_messages.h"

#include <stdlib.h>
#include <string.h>

// The window draws its roll again for each edition, so they are spaced, and the more so the
// more notes it has to draw.
static const double edition_seconds = 0.1;
static const double note_seconds = 0.0003;

void cq_viewer_free(cq_viewer* viewer)
{
  free(viewer->view);
  free(viewer->bytes.data);
}

static void publish(cq_viewer* viewer, cq_link* link)
{
  cq_bytes* bytes = &viewer->bytes;
  cq_view_piece piece = {.edition = viewer->edition + 1, .whole = viewer->owes_whole};
  if (piece.whole) {
    viewer->sent = (cq_view_digest){{0}};
  }
  bytes->size = 0;
  bytes->failed = false;
  cq_put(bytes, &piece, sizeof(piece));
  cq_view_write(viewer->view, &viewer->sent, bytes);
  viewer->owes_whole = bytes->failed;
  if (!bytes->failed && bytes->size > sizeof(piece)) {
    piece.size = (uint32_t)(bytes->size - sizeof(piece));
    memcpy(bytes->data, &piece, sizeof(piece));
    atomic_store(&link->edition, bytes->data);
    ++viewer->edition;
  }
}

void cq_viewer_serve(cq_viewer* viewer, cq_partner* partner, cq_link* link, cq_moment now)
{
  if (!atomic_exchange(&link->view_wanted, false) || atomic_load(&link->edition)) {
    return;
  }
  viewer->owes_whole |= atomic_exchange(&link->whole_view_wanted, false) || !viewer->view;
  const unsigned skipped = atomic_load(&link->skipped_takes);
  const uint64_t stamp = cq_mix(cq_view_stamp(partner, now), skipped);
  if (!viewer->owes_whole && (stamp == viewer->stamp || now.seconds < viewer->rests_until)) {
    return;
  }
  viewer->view = viewer->view ? viewer->view : calloc(1, sizeof(cq_view));
  if (viewer->view) {
    viewer->stamp = stamp;
    cq_view_update(viewer->view, partner, now, skipped);
    viewer->rests_until =
        now.seconds + edition_seconds + note_seconds * (double)viewer->view->heard_count;
    publish(viewer, link);
  }
}
