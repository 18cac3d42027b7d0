// How the music that a layer has learnt builds its phrases. A part of cq_model.
//
// Habits are the weights of the decisions in habits/questions.h. They start as those of
// habits/first_habits.generated.inc, and move as each piece ends, or after CQ_MOST_HEARD notes of a
// long one.

#ifndef CQ_MEMORY_HABITS_HABITS_H
#define CQ_MEMORY_HABITS_HABITS_H

#include "memory/habits/weights.h"
#include "memory/model.h"

cq_habits* cq_habits_new(void);
void cq_habits_free(cq_habits* habits);
void cq_habits_clear(cq_habits* habits);
cq_status cq_habits_learn(cq_habits* habits, const cq_heard* heard);
cq_status cq_habits_end_piece(cq_habits* habits);
void cq_habits_write(const cq_habits* habits, cq_bytes* bytes);
cq_status cq_habits_read(cq_habits* habits, cq_reader* reader);

// Habits are studied at the end of a piece, and every thousand notes or so, which takes some
// milliseconds. From this call on that is left for the caller's steps, or until the next study.
void cq_habits_study_in_steps(cq_habits* habits);
bool cq_habits_are_studying(const cq_habits* habits);
void cq_habits_study_on(cq_habits* habits, size_t most_tones);

// The weights of the layers together, each counting by the blend and by how much it has learnt.
void cq_habits_blend(cq_layers layers, cq_weights* weights);

// Where a layer's music usually lies, for starting when nobody has played.
enum {
  CQ_GROOVE_STEPS = 16, // Sixteenths from the bar line
};

typedef struct {
  uint32_t notes;
  uint32_t drums;    // Of those
  uint32_t onsets;   // Of the others
  uint32_t overlaps; // Onsets under a note that is held
  uint64_t velocity_sum;
  uint32_t tops[CQ_PITCHES]; // The highest pitch at each onset
  uint32_t keys[12][7];      // By tonic and mode
  uint32_t channels[CQ_CHANNELS];
  uint32_t hits[CQ_GROOVE_STEPS][CQ_PITCHES];
} cq_home;

const cq_home* cq_habits_home(const cq_habits* habits);

#endif
