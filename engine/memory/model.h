// One layer of what is known of music: a style, the memory, or the last minutes.
//
// Its parts share one shape: `new`, `free`, `learn`, `end_piece`, `write` and `read`.
// Each keeps its own place in the piece that it is learning; queries never change a part.

#ifndef CQ_MEMORY_MODEL_H
#define CQ_MEMORY_MODEL_H

#include "consequent/memory.h"
#include "memory/expectation/expectation.h"

typedef struct cq_bars cq_bars;
typedef struct cq_cueing cq_cueing;
typedef struct cq_figure_table cq_figure_table;
typedef struct cq_habits cq_habits;
typedef struct cq_voicings cq_voicings;

struct cq_model {
  cq_cueing* cueing;           // The Cueing Model's motifs and phrases
  cq_bars* bars;               // Its progressions and sections
  cq_figure_table* figures;    // Which of those bars accompany in a way that recurs
  cq_expectation* expectation; // What note tends to come next
  cq_habits* habits;           // How phrases are built
  cq_voicings* voicings;       // How voices sound and move together
  bool factory;                // Read from a style file
  size_t notes;                // How many it has learnt
};

cq_model* cq_model_new(void);

// The layers' expectations. `recent` may be NULL.
static inline cq_expecting cq_expecting_of(cq_layers layers, const cq_model* recent)
{
  return (cq_expecting){layers.style ? layers.style->expectation : NULL,
                        layers.memory ? layers.memory->expectation : NULL,
                        recent ? recent->expectation : NULL, layers.blend};
}

// Takes notes as the listener settles them, all voices together. Each part has them all in its
// turn, while its tables are in the cache. The Cueing Model helps to hear the very next note, so
// the caller has already given it each.
cq_status cq_model_learn(cq_model* model, const cq_heard* notes, size_t count);
cq_status cq_model_end_piece(cq_model* model);

// Writes a style: statistics, with a passage kept only if `least_pieces` pieces have it.
void cq_model_write(const cq_model* model, unsigned least_pieces, cq_bytes* bytes);

// Where the reading of a style has come to. Starts zeroed.
typedef struct {
  enum {
    CQ_READING_CUEING,
    CQ_READING_EXPECTATION,
    CQ_READING_BARS,
    CQ_READING_THE_REST,
    CQ_READ_ALL
  } part;
  size_t bookmark; // A long part's own. It is 0 before the part's first step, and after its last
} cq_model_reading;

// Takes one short step in reading a style into a new model. After a failure, only free the model.
cq_status cq_model_read_on(cq_model* model, cq_reader* reader, cq_model_reading* reading);

#endif
