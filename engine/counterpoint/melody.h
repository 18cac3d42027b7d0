// Divides a piece into its top line and its other parts.

#ifndef CQ_COUNTERPOINT_MELODY_H
#define CQ_COUNTERPOINT_MELODY_H

#include "counterpoint/other_parts.h"

typedef struct {
  cq_heard* notes; // Each phrase is in the piece's main key, unless its notes say otherwise
  size_t count;
  cq_other_parts others; // The rest of the pitched notes, or else the typed chords
} cq_melody;

// The caller frees the melody, even on failure.
cq_status cq_melody_find(const cq_heard_piece* piece, cq_melody* melody);
void cq_melody_free(cq_melody* melody);

// Whether a piece's first note comes late enough in its bar to lead into the next.
static inline bool cq_is_pickup(const cq_note* first)
{
  return 8 * first->in_bar >= 3 * cq_metre_bar(first->metre);
}

#endif
