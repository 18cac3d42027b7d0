// MusiCog's memory (Maxwell 2014, sections 4.2.2 and 4.2.3): the Cueing Models of pitch and of
// rhythm, and the working memory that feeds them. These levels hold motifs and phrases,
// and pass over drums. bars.h has the levels above them. A factory style leaves these levels empty,
// since motifs that many pieces share only blur what sets a style apart.
//
// Work for each note, and for each query, is bounded however much has been learnt. Queries neither
// allocate nor change anything.

#ifndef CQ_MEMORY_CUEING_CUEING_H
#define CQ_MEMORY_CUEING_CUEING_H

#include "consequent/base.h"
#include "memory/cueing/tunes.h"

typedef struct cq_cueing cq_cueing;
typedef struct cq_stream cq_stream;

cq_cueing* cq_cueing_new(void);
void cq_cueing_free(cq_cueing* cueing);
void cq_cueing_clear(cq_cueing* cueing);

// Algorithm 4.6. If memory runs out, part of what the note teaches is left out.
cq_status cq_cueing_learn(cq_cueing* cueing, const cq_heard* heard);

// Closes every open segment and phrase. Working memory stays readable until the next note.
cq_status cq_cueing_end_piece(cq_cueing* cueing);

// How well the last of a segment's notes is known after those before it: 0.3 by its contour, 0.8 by
// its interval, 1 by its pitch, and 0 if not at all. The mean of pitch and rhythm.
float cq_cueing_predictability(const cq_cueing* cueing, const cq_note* segment, size_t count);

// The sequel of a line, from the pieces that have ended.
cq_tune_sequel cq_cueing_recall(const cq_cueing* cueing, const cq_tone* line, size_t count,
                                size_t most);

// Long-term memory, for cueing_graph.h.
const cq_graph* cq_cueing_graph(const cq_cueing* cueing);

// A voice's working memory, for working_memory.h, or NULL if the piece has had no such voice.
const cq_stream* cq_cueing_stream(const cq_cueing* cueing, unsigned voice);

#endif
