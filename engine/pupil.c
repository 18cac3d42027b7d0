#include "engine/pupil.h"

#include "engine/feedback.h"
#include "engine/memory/habits.h"

#include <stdlib.h>

enum {
  LESSON = 256 // Notes
};

// Notes that only the Cueing Model has learnt so far.
typedef struct {
  cq_heard notes[LESSON];
  size_t count;
  cq_status status;
} lesson;

cq_pupil* cq_pupil_new(size_t faded)
{
  cq_pupil* pupil = calloc(1, sizeof(cq_pupil));
  if (!pupil || !(pupil->model = cq_model_new())) {
    free(pupil);
    return NULL;
  }
  cq_segment_finder_init(&pupil->segments);
  cq_habits_study_in_steps(pupil->model->habits);
  pupil->faded = faded;
  return pupil;
}

void cq_pupil_free(cq_pupil* pupil)
{
  if (pupil) {
    cq_model_free(pupil->model);
    free(pupil);
  }
}

static void finish_lesson(cq_pupil* pupil, lesson* due)
{
  due->status = cq_first_fault(due->status, cq_model_learn(pupil->model, due->notes, due->count));
  for (size_t i = 0; i < due->count; ++i) {
    cq_miner_hear(&pupil->miner, &due->notes[i]);
  }
  due->count = 0;
}

static void take_segmented(cq_pupil* pupil, lesson* due)
{
  while (cq_segment_finder_next(&pupil->segments, &due->notes[due->count])) {
    cq_heard* heard = &due->notes[due->count++];
    heard->segment_start |= heard->phrase_start;
    due->status = cq_first_fault(due->status, cq_cueing_learn(pupil->model->cueing, heard));
    if (due->count == LESSON) {
      finish_lesson(pupil, due);
    }
  }
}

static void end_piece(cq_pupil* pupil, lesson* due)
{
  cq_segment_finder_flush(&pupil->segments);
  take_segmented(pupil, due);
  finish_lesson(pupil, due);
  due->status = cq_first_fault(due->status, cq_model_end_piece(pupil->model));
  cq_miner_flush(&pupil->miner);
  cq_segment_finder_init(&pupil->segments);
}

static bool is_open(const cq_journal* journal, size_t take)
{
  return take + 1 == cq_journal_take_count(journal) && cq_journal_is_open(journal);
}

cq_status cq_pupil_follow(cq_pupil* pupil, const cq_journal* journal, size_t most_notes)
{
  const cq_predictability feedback = cq_feedback(pupil->model->cueing);
  lesson due;
  due.count = 0;
  due.status = CQ_OK;
  for (; pupil->take < cq_journal_take_count(journal); ++pupil->take, pupil->note = 0) {
    const cq_take take = cq_journal_take(journal, pupil->take);
    const size_t taught = take.origin == CQ_ORIGIN_REJECTED ? 0 : take.count;
    if (taught && pupil->before_take + taught > pupil->faded) {
      if (pupil->before_take + pupil->note < pupil->faded) {
        pupil->note = pupil->faded - pupil->before_take;
      }
      for (; pupil->note < take.perceived && most_notes; ++pupil->note, --most_notes) {
        const cq_heard heard = cq_journal_heard(journal, pupil->take, pupil->note);
        cq_segment_finder_hear(&pupil->segments, &heard, &feedback);
        take_segmented(pupil, &due);
      }
      if (pupil->note < take.count || is_open(journal, pupil->take)) {
        break;
      }
      end_piece(pupil, &due);
    } else if (is_open(journal, pupil->take)) {
      pupil->note = take.count;
      break;
    }
    pupil->before_take += taught;
  }
  finish_lesson(pupil, &due);
  return due.status;
}

bool cq_pupil_has_caught_up(const cq_pupil* pupil, const cq_journal* journal)
{
  return pupil->take == cq_journal_take_count(journal) ||
         (is_open(journal, pupil->take) &&
          pupil->note >= cq_journal_take(journal, pupil->take).perceived);
}
