// How the music that a layer has learnt builds its phrases. A part of cq_model.
//
// Habits are the weights of the decisions in habits/questions.h. They start as those of
// habits/first_habits.generated.inc, and move as each piece ends, or after CQ_MOST_HEARD notes of a
// long one.

#ifndef CQ_MEMORY_HABITS_HABITS_H
#define CQ_MEMORY_HABITS_HABITS_H

#include "consequent/base.h"
#include "memory/habits/weights.h"

typedef struct cq_habits cq_habits;

cq_habits* cq_habits_new(void);
void cq_habits_free(cq_habits* habits);
void cq_habits_clear(cq_habits* habits);
cq_status cq_habits_learn(cq_habits* habits, const cq_heard* heard);
void cq_habits_end_piece(cq_habits* habits);
void cq_habits_write(const cq_habits* habits, cq_bytes* bytes);
cq_status cq_habits_read(cq_habits* habits, cq_reader* reader);

// Habits are studied at the end of a piece, and every thousand notes or so, which takes some
// milliseconds. From this call on that is left for the caller's steps, or until the next study.
void cq_habits_study_in_steps(cq_habits* habits);
bool cq_habits_are_studying(const cq_habits* habits);
void cq_habits_study_on(cq_habits* habits, size_t most_tones);

// The weights of the layers together, each counting by the blend and by how much it has learnt.
// Either may be NULL.
void cq_habits_blend(const cq_habits* style, const cq_habits* memory, float blend,
                     cq_weights* weights);

enum {
  CQ_CELL_ROWS = 2 * 3 * CQ_COMMON_CELLS
};

// Where a layer's music usually lies and how it moves, whatever was played before.
typedef struct {
  uint32_t notes;
  uint32_t drums; // Of those
  uint64_t velocity_sum;
  uint32_t pitches[CQ_PITCHES]; // Of its tunes
  uint32_t keys[12][7];         // By tonic and mode
  uint32_t channels[CQ_CHANNELS];
  uint32_t cells[CQ_CELL_ROWS][CQ_COMMON_CELLS]; // Of its tunes, by cq_cell_row
} cq_home;

// The row of `cells` for a beat. Rows differ by simple or compound metre, by the first, last or
// another beat of the bar, and by the cell before.
static inline int cq_cell_row(const cq_tune* tune, int beat, int before)
{
  const int place = beat % tune->beats == 0 ? 0 : (beat + 1) % tune->beats == 0 ? 1 : 2;
  return (cq_metre_is_compound(tune->metre) * 3 + place) * CQ_COMMON_CELLS + before;
}

const cq_home* cq_habits_home(const cq_habits* habits);

#endif
