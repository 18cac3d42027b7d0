#include "partner/sketch.h"

#include "consequent/base.h"

#include <stdlib.h>

enum {
  SKETCH_VELOCITY = 80,
  SKETCH_GAP = CQ_SKETCH_STEP / 8, // So that a repeated note is struck anew
};

void cq_sketch_hear(cq_placed_notes* sketch, const cq_event* event)
{
  sketch->count = CQ_MIN(event->sketch.number, CQ_MOST_PLACED_NOTES);
  if (sketch->count) {
    sketch->notes[sketch->count - 1] = event->sketch.note;
  }
}

static int compare_notes(const void* left, const void* right)
{
  const cq_note* a = left;
  const cq_note* b = right;
  return CQ_ORDER(a->onset - b->onset, a->pitch - b->pitch, a->length - b->length);
}

size_t cq_sketch_write_down(const cq_placed_notes* sketch, const cq_grid* grid,
                            cq_note notes[CQ_MOST_PLACED_NOTES])
{
  size_t count = 0;
  for (const cq_placed_note* placed = sketch->notes; placed < sketch->notes + sketch->count;
       ++placed) {
    const int32_t onset = placed->step * CQ_SKETCH_STEP;
    if (placed->steps && placed->pitch < CQ_PITCHES) {
      notes[count++] = (cq_note){.onset = onset,
                                 .length = placed->steps * CQ_SKETCH_STEP - SKETCH_GAP,
                                 .in_bar = onset % cq_metre_bar(grid->metre),
                                 .tempo = grid->tempo,
                                 .metre = grid->metre,
                                 .pitch = placed->pitch,
                                 .velocity = SKETCH_VELOCITY};
    }
  }
  qsort(notes, count, sizeof(cq_note), compare_notes);
  return count;
}
