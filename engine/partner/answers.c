#include "engine/partner/answers.h"

#include "engine/support/array.h"

#include <stdlib.h>
#include <string.h>

enum {
  FEWEST_NOTES = 3
};

void cq_answers_free(cq_answers* answers)
{
  for (size_t i = 0; i < answers->count; ++i) {
    free(answers->list[i].notes);
  }
}

cq_status cq_answers_put(cq_answers* answers, const cq_turn* turn, const cq_phrase* phrase,
                         cq_ticks begins)
{
  cq_answer* list = answers->list;
  const bool revised = answers->count && list[0].id == turn->id;
  cq_answer answer =
      revised ? list[0] : (cq_answer){.id = turn->id, .chance = turn->chance, .begins = begins};
  answer.notes = cq_grow(answer.notes, &answer.capacity, phrase->count, sizeof(cq_heard));
  if (!answer.notes) {
    return CQ_NO_MEMORY;
  }
  memcpy(answer.notes, phrase->notes, phrase->count * sizeof(cq_heard));
  answer.count = phrase->count;
  answer.end = phrase->end;
  answer.judged = false;
  if (!revised) {
    if (answers->count == CQ_COUNT(answers->list)) {
      free(list[--answers->count].notes);
    }
    memmove(list + 1, list, answers->count++ * sizeof(cq_answer));
  }
  list[0] = answer;
  return CQ_OK;
}

void cq_answers_cut(cq_answers* answers, uint64_t id, cq_ticks at)
{
  cq_answer* newest = &answers->list[0];
  if (!answers->count || newest->id != id || newest->notes[newest->count - 1].note.onset < at) {
    return;
  }
  while (newest->count && newest->notes[newest->count - 1].note.onset >= at) {
    --newest->count;
  }
  if (newest->count < FEWEST_NOTES) {
    free(newest->notes);
    memmove(newest, newest + 1, --answers->count * sizeof(cq_answer));
  }
}

cq_answer* cq_answers_sounded(cq_answers* answers, int number, cq_ticks clock)
{
  const size_t waiting = answers->count && answers->list[0].begins > clock;
  const size_t index = waiting + (size_t)number - 1;
  return number > 0 && index < answers->count ? &answers->list[index] : NULL;
}
