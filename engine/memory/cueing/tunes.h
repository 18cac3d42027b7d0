// The tunes that a Cueing Model has learnt, as moves from note to note, so that they serve in any
// key. The terminal of each segment has a cueing link to the places where it was heard. That is how
// a few motifs of a known tune bring back the rest of it.

#ifndef CQ_MEMORY_CUEING_TUNES_H
#define CQ_MEMORY_CUEING_TUNES_H

#include "memory/cueing/cueing_graph.h"

// A note, as the move into it.
typedef struct {
  uint32_t link; // If a segment ends here, the last place before it with the same terminal, or 0
  int16_t wait;  // Ticks, or 0 for the first note of a piece
  int16_t semitones;
} cq_move;

// Starts zeroed. A place is an index into `moves`.
typedef struct {
  cq_move* moves;
  size_t count;
  size_t capacity;
  size_t finished; // The moves before this place are of pieces that have ended
  cq_tone last;
} cq_tunes;

// Returns false if memory runs out.
bool cq_tunes_add(cq_tunes* tunes, const cq_tone* tone);

// What followed the end of a line in a piece that was learnt.
typedef struct {
  size_t matched; // How many of the line's last moves that piece has too
  const cq_move* moves;
  size_t count;
} cq_tune_sequel;

// Finds the longest match, and gives `most` of its next moves, or fewer if the piece ends.
cq_tune_sequel cq_tunes_recall(const cq_tunes* tunes, const cq_graph* graph, const cq_tone* line,
                               size_t count, size_t most);

#endif
