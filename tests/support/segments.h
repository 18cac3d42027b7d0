// Notes as memory takes them: typed with their segments, or heard from a corpus.

#ifndef CQ_TESTS_SUPPORT_SEGMENTS_H
#define CQ_TESTS_SUPPORT_SEGMENTS_H

#include "memory/cueing/cueing.h"
#include "tests/support/corpus.h"

typedef struct {
  cq_heard* notes; // The caller frees them
  size_t count;
} segmented_piece;

// One voice in 4/4, typed as for melody_read, with a comma before each segment but the first.
segmented_piece segments_read(const char* text, cq_key key);

// The opening theme of Mozart's 40th symphony, in the segments of Maxwell's Figure 4.11.
segmented_piece segments_of_mozart(void);

// A piece of a corpus, as the listener hears it.
segmented_piece segments_hear(const cq_corpus* corpus, size_t index);

// A seeded jumble of voices, chords, drums, metres and keys, with any pitch and any wait.
segmented_piece segments_jumble(uint64_t seed, size_t count);

// Learns a piece and ends it. Ends the program if memory runs out.
void segments_learn(cq_cueing* cueing, segmented_piece piece);

// Learns a piece until it adds no node or connection, and returns how often it did add one.
unsigned segments_converge(cq_cueing* cueing, segmented_piece piece, unsigned most);

#endif
