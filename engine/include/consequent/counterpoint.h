// Adds voices to a whole piece: counterpoint in one of Fux's species, or a chorale's lower parts.

#ifndef CQ_COUNTERPOINT_H
#define CQ_COUNTERPOINT_H

#include "counterpoint/chorale.h"
#include "counterpoint/counterpoint.h"
#include "counterpoint/top_line.h"

// A piece's top voice, as it is heard, and what sounds with it. To be freed even on failure.
typedef struct {
  cq_heard* notes;
  size_t count;
  cq_heard* others; // The rest of its pitched notes, by onset
  size_t other_count;
  cq_backdrop backdrop; // Of those
} cq_melody;

// A phrase is taken to be in the piece's main key, unless its notes say otherwise. No two
// notes may have the same tag.
cq_status cq_find_melody(const cq_played* notes, size_t count, cq_melody* melody);
void cq_melody_free(cq_melody* melody);

// Three parts under a melody, which keep to the chords of its other notes. The caller frees
// `parts->notes`, even on failure.
cq_status cq_accompany_chorale(const cq_melody* melody, cq_layers layers, const uint64_t* seed,
                               cq_parts* parts);

typedef enum {
  CQ_SIDE_WITH_ROOM, // Above a low melody, and below a high one
  CQ_SIDE_ABOVE,
  CQ_SIDE_BELOW
} cq_side;

typedef struct {
  cq_species species;
  cq_side side;
  uint64_t seed;
  const cq_layers* learnt; // For the least cross-entropy under these and the hymns. May be NULL
} cq_species_request;

// Each note of the melody, which must have one, is a bar of the exercise. The caller frees
// `parts->notes` and the counterpoint, even on failure.
cq_status cq_accompany_species(const cq_melody* melody, const cq_species_request* request,
                               cq_counterpoint* counterpoint, cq_parts* parts);

#endif
