// How the music that a layer has learnt builds its phrases. A part of cq_model.

#ifndef CQ_MEMORY_HABITS_H
#define CQ_MEMORY_HABITS_H

#include "engine/memory/model.h"

cq_habits* cq_habits_new(void);
void cq_habits_free(cq_habits* habits);
void cq_habits_clear(cq_habits* habits);
cq_status cq_habits_learn(cq_habits* habits, const cq_heard* heard);
cq_status cq_habits_end_piece(cq_habits* habits);

// Habits are counts and hold no passage, so `least_pieces` leaves nothing out.
void cq_habits_write(const cq_habits* habits, unsigned least_pieces, cq_bytes* bytes);
cq_status cq_habits_read(cq_habits* habits, cq_reader* reader);

// How many pieces have closed this many semitones above their tonic.
uint32_t cq_habits_closes(const cq_habits* habits, int degree);

#endif
