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

// A layer's share of a query, from 0 to 1. A layer that is NULL has none.
static inline float cq_layer_share(cq_layers layers, const cq_model* layer)
{
  if (!layers.style || !layers.memory) {
    return layer ? 1.0F : 0.0F;
  }
  return layer == layers.style ? layers.blend : 1.0F - layers.blend;
}

// The layers' expectations.
static inline cq_expecting cq_expecting_of(cq_layers layers)
{
  return (cq_expecting){layers.style ? layers.style->expectation : NULL,
                        layers.memory ? layers.memory->expectation : NULL, NULL, layers.blend};
}

// Leaves out a layer if the blend is wholly on the side of the other.
static inline cq_layers cq_layers_in_use(cq_layers layers)
{
  if (layers.style && layers.memory) {
    layers.style = layers.blend > 0 ? layers.style : NULL;
    layers.memory = layers.blend < 1 ? layers.memory : NULL;
  }
  return layers;
}

// Takes notes as the listener settles them, all voices together. Each part learns the whole batch
// in its turn, so that its tables stay in the cache. The Cueing Model is left out: it helps to
// segment the very next note, so the caller must teach it one note at a time.
cq_status cq_model_learn(cq_model* model, const cq_heard* notes, size_t count);
cq_status cq_model_end_piece(cq_model* model);

#endif
