// Figures: the ways of accompanying that recur in a model's bars.
//
// Bars have the same figure if they have the same rhythm, and their lowest notes move alike among
// the members of whatever chords they have. A figure is kept as the number of one such bar.

#ifndef CQ_MEMORY_FIGURES_FIGURES_H
#define CQ_MEMORY_FIGURES_FIGURES_H

#include "memory/cueing/bars.h"

typedef enum {
  CQ_FIGURE_OF_ACCOMPANIMENT, // All that one player puts under a tune, the bass included
  CQ_FIGURE_OF_BASS,
  CQ_FIGURE_OF_CHORDS, // What lies between a bass and a tune
  CQ_FIGURE_OF_GROOVE,
  CQ_FIGURE_OF_FILL, // The drums' last bar of a section
  CQ_FIGURE_KINDS
} cq_figure_role;

enum {
  CQ_MOST_FIGURES = 256, // Of each kind. One that few pieces had, long ago, gives way to a new one
};

// How a bar divides its beats.
typedef enum {
  CQ_UNDIVIDED,
  CQ_IN_EIGHTHS,
  CQ_IN_SIXTEENTHS,
  CQ_SWUNG,
  CQ_IN_TRIPLETS,
  CQ_SUBDIVISIONS
} cq_subdivision;

typedef struct {
  uint32_t shape; // A hash. 0 is no figure
  uint32_t bar;
  uint32_t last_piece;
  uint16_t pieces; // How many have it
  uint16_t seen;   // In how many bars. In a style, its weight
  uint8_t onsets;
  uint8_t subdivision; // A cq_subdivision, of all the bar's accompanying parts together
} cq_known_figure;

// Others may read it.
typedef struct cq_figure_table {
  cq_known_figure of[CQ_FIGURE_KINDS][CQ_MOST_FIGURES];
  size_t learnt; // Bars
} cq_figure_table;

// The shape that model.h describes. It learns the bars that have been added since the last call.
cq_figure_table* cq_figure_table_new(void);
void cq_figure_table_free(cq_figure_table* figures);
void cq_figure_table_learn(cq_figure_table* figures, const cq_bars* bars);
void cq_figure_table_write(const cq_figure_table* figures, cq_bytes* bytes);
void cq_figure_table_read(cq_figure_table* figures, const cq_bars* bars, cq_reader* reader);

// The figure of one kind that a bar has, seen once. Its shape is 0 if there is none.
cq_known_figure cq_figure_in(const cq_bars* bars, uint32_t number, cq_figure_role kind);

// Whether notes with a role belong to figures of a kind.
bool cq_figure_has_role(cq_figure_role kind, cq_role role);

enum {
  CQ_BEAT_PLACES = 12 // Enough for sixteenths and for triplets
};

static inline bool cq_has_dotted_beat(cq_metre metre)
{
  return metre.unit > 4 && metre.count % 3 == 0;
}

// The beat that figures are counted in: three eighths in 3/8 or 6/8, and otherwise a quarter.
static inline int32_t cq_figure_beat(cq_metre metre)
{
  return cq_has_dotted_beat(metre) ? 3 * (4 * CQ_QUARTER / metre.unit) : CQ_QUARTER;
}

// The nearest place, counted from the bar line.
static inline int cq_beat_place(int32_t in_bar, cq_metre metre)
{
  const int32_t beat = cq_figure_beat(metre);
  return (in_bar * CQ_BEAT_PLACES + beat / 2) / beat;
}

#endif
