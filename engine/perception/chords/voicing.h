// Reads from a span how its chord was played: over which bass, with which tones, or only implied.

#ifndef CQ_PERCEPTION_CHORDS_VOICING_H
#define CQ_PERCEPTION_CHORDS_VOICING_H

#include "perception/chords/span.h"

// `chord` has its root and quality.
cq_chord cq_chord_as_played(cq_chord chord, const cq_span* span);

#endif
