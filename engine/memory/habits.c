#include "engine/memory/habits.h"

#include <stdlib.h>

struct cq_habits {
  uint32_t closes[12];
  bool sounded;
  int degree;
};

cq_habits* cq_habits_new(void)
{
  return calloc(1, sizeof(cq_habits));
}

void cq_habits_free(cq_habits* habits)
{
  free(habits);
}

void cq_habits_clear(cq_habits* habits)
{
  *habits = (cq_habits){0};
}

cq_status cq_habits_learn(cq_habits* habits, const cq_heard* heard)
{
  if (!cq_note_is_drum(&heard->note)) {
    habits->sounded = true;
    habits->degree = (heard->note.pitch + 12 - heard->key.tonic) % 12;
  }
  return CQ_OK;
}

cq_status cq_habits_end_piece(cq_habits* habits)
{
  habits->closes[habits->degree] += habits->sounded;
  habits->sounded = false;
  return CQ_OK;
}

void cq_habits_write(const cq_habits* habits, unsigned least_pieces, cq_bytes* bytes)
{
  (void)least_pieces;
  for (int degree = 0; degree < 12; ++degree) {
    cq_put_unsigned(bytes, habits->closes[degree]);
  }
}

cq_status cq_habits_read(cq_habits* habits, cq_reader* reader)
{
  for (int degree = 0; degree < 12; ++degree) {
    habits->closes[degree] = (uint32_t)cq_get_unsigned(reader, UINT32_MAX);
  }
  return reader->failed ? CQ_DAMAGED : CQ_OK;
}

uint32_t cq_habits_closes(const cq_habits* habits, int degree)
{
  return habits->closes[degree];
}
