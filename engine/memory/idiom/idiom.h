// How a layer's music moves and is accompanied, whatever was played before. A part of cq_model.
//
// Habits tell how music goes on from its own past, so on their own they answer any phrase in that
// phrase's idiom. This is what a style has to set against it: the rhythms and intervals of its
// tunes, and its figures, which are the figures of its accompaniments and its drummers' grooves.

#ifndef CQ_MEMORY_IDIOM_IDIOM_H
#define CQ_MEMORY_IDIOM_IDIOM_H

#include "memory/habits/cells.h"
#include "memory/model.h"

enum {
  CQ_FIGURE_GRID = 24, // Places in a beat
  CQ_FIGURE_BEATS = 2, // From a bar line; but one, if that is busy enough to be a figure
  CQ_GROOVE_BEATS = 4,
  CQ_LONGEST_FIGURE = CQ_GROOVE_BEATS * CQ_FIGURE_GRID,
  CQ_MOST_LEARNT_NOTES = 32,
  CQ_MOST_LEARNT_FIGURES = 256, // The rarest gives way to a new one
  CQ_FIGURE_RHYTHMS = 512,
  CQ_WIDEST_MOVE = 13,
  CQ_MOVES = 2 * CQ_WIDEST_MOVE + 1,
  CQ_MOVE_ROWS = 7,
  CQ_CELL_ROWS = 2 * 3 * CQ_COMMON_CELLS,
};

typedef enum {
  CQ_FIGURE_PATTERN,
  CQ_FIGURE_CHORDS, // Struck with every tone of the line. It has the notes of the first
  CQ_FIGURE_GROOVE,
} cq_figure_kind;

// But for its place, each number is a sum over the times that the figure was seen.
typedef struct {
  int32_t place;
  int32_t pitch;  // A drum; or semitones above the first note, itself counted from the line
  int32_t length; // In places
  int32_t velocity;
} cq_learnt_note;

// All that had the same rhythm, numbers of notes, and steps and leaps in the bass; or the same
// drums.
typedef struct {
  uint64_t shape; // A hash of those
  cq_figure_kind kind;
  bool compound; // Its metre
  int beats;
  int32_t seen;
  uint32_t pieces;
  uint32_t last_piece;
  int count;
  cq_learnt_note notes[CQ_MOST_LEARNT_NOTES]; // By place, then pitch
} cq_learnt_figure;

typedef struct {
  uint32_t cells[CQ_CELL_ROWS][CQ_COMMON_CELLS]; // By cq_cell_row
  uint32_t moves[CQ_MOVE_ROWS][CQ_MOVES];        // By cq_move_row, and semitones
  uint32_t degrees[2][12];                       // In major and minor
  uint32_t rhythms[CQ_FIGURE_RHYTHMS];           // Of all figures, rare ones too
  uint32_t bars;                                 // With a tune
  uint32_t accompanied;
  uint32_t beats;        // In those bars
  uint32_t accompanying; // Their notes beside the tune
  uint32_t drummed;      // Bars with drums and no tune
  int figure_count;
  cq_learnt_figure figures[CQ_MOST_LEARNT_FIGURES];
} cq_idiom_counts;

cq_idiom* cq_idiom_new(void);
void cq_idiom_free(cq_idiom* idiom);
void cq_idiom_learn(cq_idiom* idiom, const cq_heard* heard);
void cq_idiom_end_piece(cq_idiom* idiom);
cq_status cq_idiom_read(cq_idiom* idiom, cq_reader* reader);

// Of the pieces that have ended, and of a long one up to some bars ago.
const cq_idiom_counts* cq_idiom_counts_of(const cq_idiom* idiom);

// What cq_idiom_read takes. Reading needs empty counts, and sets the reader's `failed`.
void cq_idiom_counts_write(const cq_idiom_counts* counts, unsigned least_pieces, cq_bytes* bytes);
void cq_idiom_counts_read(cq_idiom_counts* counts, cq_reader* reader);

// A hash of a figure's onsets, and of how many notes they have as a rule.
size_t cq_figure_rhythm(const cq_learnt_figure* figure);

// Tells apart the moves before: a repeated note, and a step, a third or a leap either way.
static inline int cq_move_row(int before)
{
  return 3 + (before > 0) + (before > 2) + (before > 4) - (before < 0) - (before < -2) -
         (before < -4);
}

// Tells apart simple and compound metres; the first, last and other beats; and the cell before.
static inline int cq_cell_row(const cq_tune* tune, int beat, int before)
{
  const int place = beat % tune->beats == 0 ? 0 : (beat + 1) % tune->beats == 0 ? 1 : 2;
  return (cq_metre_is_compound(tune->metre) * 3 + place) * CQ_COMMON_CELLS + before;
}

#endif
