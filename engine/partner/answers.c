#include "partner/answers.h"

#include <stdlib.h>
#include <string.h>

enum {
  FEWEST_NOTES = 3
};

static bool make_room(cq_answer* answer, size_t count)
{
  cq_heard* notes = cq_grow(answer->notes, &answer->capacity, count, sizeof(cq_heard));
  answer->notes = notes ? notes : answer->notes;
  return notes != NULL;
}

static size_t first_of(const cq_answer* answer, size_t section)
{
  return section ? answer->sections[section - 1].stop : 0;
}

cq_status cq_answer_copy(cq_answer* to, const cq_answer* from)
{
  if (!make_room(to, from->count)) {
    return CQ_NO_MEMORY;
  }
  const cq_answer old = *to;
  *to = *from;
  to->notes = old.notes;
  to->capacity = old.capacity;
  for (size_t i = 0; i < from->count; ++i) {
    to->notes[i] = from->notes[i];
  }
  return CQ_OK;
}

cq_status cq_answer_set_section(cq_answer* answer, const cq_turn* turn, const cq_phrase* phrase)
{
  const size_t section = turn->section;
  const size_t first = first_of(answer, section);
  const size_t stop = section < answer->section_count ? answer->sections[section].stop : first;
  const size_t later = answer->count - stop;
  if (!make_room(answer, first + phrase->count + later)) {
    return CQ_NO_MEMORY;
  }
  memmove(answer->notes + first + phrase->count, answer->notes + stop, later * sizeof(cq_heard));
  memcpy(answer->notes + first, phrase->notes, phrase->count * sizeof(cq_heard));
  answer->sections[section].stop = stop;
  answer->sections[section].end = phrase->end;
  answer->sections[section].chance = turn->chance;
  answer->section_count = CQ_MAX(answer->section_count, section + 1);
  for (size_t i = section; i < answer->section_count; ++i) {
    answer->sections[i].stop = answer->sections[i].stop - stop + first + phrase->count;
  }
  cq_answer_end_before(answer, answer->section_count);
  return CQ_OK;
}

void cq_answer_get_section(const cq_answer* answer, size_t section, cq_turn* turn,
                           cq_phrase* phrase)
{
  const size_t first = first_of(answer, section);
  phrase->count = answer->sections[section].stop - first;
  phrase->end = answer->sections[section].end;
  memcpy(phrase->notes, answer->notes + first, phrase->count * sizeof(cq_heard));
  turn->section = section;
  turn->chance = answer->sections[section].chance;
}

void cq_answer_end_before(cq_answer* answer, size_t section)
{
  answer->section_count = section;
  answer->count = first_of(answer, section);
  answer->end = section ? answer->sections[section - 1].end : 0;
}

void cq_answers_free(cq_answers* answers)
{
  for (size_t i = 0; i < answers->count; ++i) {
    free(answers->list[i].notes);
  }
}

cq_status cq_answers_copy(cq_answers* to, const cq_answers* from)
{
  cq_status status = CQ_OK;
  for (size_t i = 0; i < from->count && status == CQ_OK; ++i) {
    status = cq_answer_copy(&to->list[to->count++], &from->list[i]);
  }
  return status;
}

const cq_answer* cq_answers_newest(const cq_answers* answers, uint64_t id)
{
  return answers->count && answers->list[0].id == id ? answers->list : NULL;
}

cq_status cq_answers_put(cq_answers* answers, const cq_turn* turn, const cq_answer* whole,
                         const cq_phrase* phrase, cq_ticks begins)
{
  cq_answer* list = answers->list;
  const bool revised = cq_answers_newest(answers, turn->id);
  cq_answer answer = revised ? list[0] : (cq_answer){.begins = begins};
  // With room for both, neither of the next two steps can fail.
  if (!make_room(&answer, whole->count + phrase->count)) {
    return CQ_NO_MEMORY;
  }
  begins = answer.begins;
  cq_answer_copy(&answer, whole);
  cq_answer_set_section(&answer, turn, phrase);
  answer.begins = begins;
  answer.id = turn->id;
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
  if (!cq_answers_newest(answers, id) || newest->notes[newest->count - 1].note.onset < at) {
    return;
  }
  size_t count = newest->count;
  while (count && newest->notes[count - 1].note.onset >= at) {
    --count;
  }
  if (count < FEWEST_NOTES) {
    free(newest->notes);
    memmove(newest, newest + 1, --answers->count * sizeof(cq_answer));
    return;
  }
  size_t last = 0;
  while (newest->sections[last].stop < count) {
    ++last;
  }
  newest->sections[last].stop = count;
  cq_answer_end_before(newest, last + 1);
}

void cq_answers_mark_judged(cq_answers* answers, uint64_t id)
{
  for (size_t i = 0; i < answers->count; ++i) {
    answers->list[i].judged |= answers->list[i].id == id;
  }
}

const cq_answer* cq_answers_sounded(const cq_answers* answers, int number, cq_ticks clock)
{
  const size_t waiting = answers->count && answers->list[0].begins > clock;
  const size_t index = waiting + (size_t)number - 1;
  return number > 0 && index < answers->count ? &answers->list[index] : NULL;
}
