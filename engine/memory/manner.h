// How a layer's music moves and is accompanied, whatever was played before. A part of cq_model.
//
// Habits tell how music goes on from its own past, so on their own they answer any phrase in that
// phrase's manner. This is what a style has to set against it: the rhythms and intervals of its
// tunes, and its backings, which are the figures of its accompaniments and its drummers' grooves.

#ifndef CQ_MEMORY_MANNER_H
#define CQ_MEMORY_MANNER_H

#include "memory/habits/cells.h"
#include "memory/model.h"

enum {
  CQ_BACKING_GRID = 24, // Places in a beat
  CQ_FIGURE_BEATS = 2,  // From a bar line; but one, if that is busy enough to be a figure
  CQ_GROOVE_BEATS = 4,
  CQ_LONGEST_BACKING = CQ_GROOVE_BEATS * CQ_BACKING_GRID,
  CQ_MOST_BACKING_NOTES = 32,
  CQ_MOST_BACKINGS = 256, // The rarest gives way to a new one
  CQ_BACKING_RHYTHMS = 512,
  CQ_WIDEST_MOVE = 13,
  CQ_MOVES = 2 * CQ_WIDEST_MOVE + 1,
  CQ_MOVE_ROWS = 7,
  CQ_CELL_ROWS = 2 * 3 * CQ_COMMON_CELLS,
};

typedef enum {
  CQ_BACKING_FIGURE,
  CQ_BACKING_CHORDS, // Struck with every tone of the line. It has the notes of the first
  CQ_BACKING_GROOVE,
} cq_backing_kind;

// But for its place, each number is a sum over the times that the backing was seen.
typedef struct {
  int32_t place;
  int32_t pitch;  // A drum; or semitones above the first note, itself counted from the line
  int32_t length; // In places
  int32_t velocity;
} cq_backing_note;

// All that had the same rhythm, numbers of notes, and steps and leaps in the bass; or the same
// drums.
typedef struct {
  uint64_t shape; // A hash of those
  cq_backing_kind kind;
  bool compound; // Its metre
  int beats;
  int32_t seen;
  uint32_t pieces;
  uint32_t last_piece;
  int count;
  cq_backing_note notes[CQ_MOST_BACKING_NOTES]; // By place, then pitch
} cq_backing;

typedef struct {
  uint32_t cells[CQ_CELL_ROWS][CQ_COMMON_CELLS]; // By cq_cell_row
  uint32_t moves[CQ_MOVE_ROWS][CQ_MOVES];        // By cq_move_row, and semitones
  uint32_t degrees[2][12];                       // In major and minor
  uint32_t rhythms[CQ_BACKING_RHYTHMS];          // Of all backings, rare ones too
  uint32_t bars;                                 // With a tune
  uint32_t accompanied;
  uint32_t beats;   // In those bars
  uint32_t unders;  // Their notes beside the tune
  uint32_t drummed; // Bars with drums and no tune
  int backing_count;
  cq_backing backings[CQ_MOST_BACKINGS];
} cq_ways;

cq_manner* cq_manner_new(void);
void cq_manner_free(cq_manner* manner);
void cq_manner_learn(cq_manner* manner, const cq_heard* heard);
void cq_manner_end_piece(cq_manner* manner);
cq_status cq_manner_read(cq_manner* manner, cq_reader* reader);

// Of the pieces that have ended, and of a long one up to some bars ago.
const cq_ways* cq_manner_ways(const cq_manner* manner);

// What cq_manner_read takes. Reading needs empty ways, and sets the reader's `failed`.
void cq_ways_write(const cq_ways* ways, unsigned least_pieces, cq_bytes* bytes);
void cq_ways_read(cq_ways* ways, cq_reader* reader);

// A hash of a backing's onsets, and of how many notes they have as a rule.
size_t cq_backing_rhythm(const cq_backing* backing);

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
