#include "memory/learner.h"

#include "memory/feedback.h"
#include "memory/habits/habits.h"

#include <stdlib.h>

enum {
  BATCH = 256 // Notes
};

// Notes that only the Cueing Model has learnt so far.
typedef struct {
  cq_heard notes[BATCH];
  size_t count;
  cq_status status;
} batch;

cq_learner* cq_learner_new(size_t faded)
{
  cq_learner* learner = calloc(1, sizeof(cq_learner));
  if (!learner || !(learner->model = cq_model_new())) {
    free(learner);
    return NULL;
  }
  cq_segment_finder_init(&learner->segments);
  cq_habits_study_in_steps(learner->model->habits);
  learner->faded = faded;
  return learner;
}

void cq_learner_free(cq_learner* learner)
{
  if (learner) {
    cq_model_free(learner->model);
    free(learner);
  }
}

static void finish_batch(cq_learner* learner, batch* due)
{
  due->status = cq_first_fault(due->status, cq_model_learn(learner->model, due->notes, due->count));
  for (size_t i = 0; i < due->count; ++i) {
    cq_miner_hear(&learner->miner, &due->notes[i]);
  }
  due->count = 0;
}

// Motifs are the tune's. What accompanies it is learnt as figures.
static bool has_motifs(const cq_heard* heard)
{
  return heard->role == CQ_ROLE_MELODY;
}

static void take_segmented(cq_learner* learner, batch* due)
{
  while (cq_segment_finder_next(&learner->segments, &due->notes[due->count])) {
    cq_heard* heard = &due->notes[due->count++];
    heard->segment_start |= heard->phrase_start;
    if (has_motifs(heard)) {
      due->status = cq_first_fault(due->status, cq_cueing_learn(learner->model->cueing, heard));
    }
    if (due->count == BATCH) {
      finish_batch(learner, due);
    }
  }
}

static void end_piece(cq_learner* learner, batch* due)
{
  cq_segment_finder_flush(&learner->segments);
  take_segmented(learner, due);
  finish_batch(learner, due);
  due->status = cq_first_fault(due->status, cq_model_end_piece(learner->model));
  cq_miner_flush(&learner->miner);
  cq_segment_finder_init(&learner->segments);
}

static bool is_open(const cq_journal* journal, size_t take)
{
  return take + 1 == cq_journal_take_count(journal) && cq_journal_is_open(journal);
}

cq_status cq_learner_follow(cq_learner* learner, const cq_journal* journal, size_t most_notes)
{
  const cq_predictability feedback = cq_feedback(learner->model->cueing);
  batch due;
  due.count = 0;
  due.status = CQ_OK;
  for (; learner->take < cq_journal_take_count(journal); ++learner->take, learner->note = 0) {
    const cq_take take = cq_journal_take(journal, learner->take);
    const size_t perceived = cq_journal_perceived(journal, learner->take);
    const size_t taught = take.origin == CQ_ORIGIN_REJECTED ? 0 : take.count;
    if (taught && learner->before_take + taught > learner->faded) {
      if (learner->before_take + learner->note < learner->faded) {
        learner->note = learner->faded - learner->before_take;
      }
      for (; learner->note < perceived && most_notes; ++learner->note, --most_notes) {
        const cq_heard heard = cq_journal_heard(journal, learner->take, learner->note);
        cq_segment_finder_hear(&learner->segments, &heard, has_motifs(&heard) ? &feedback : NULL);
        take_segmented(learner, &due);
      }
      if (learner->note < take.count || is_open(journal, learner->take)) {
        break;
      }
      end_piece(learner, &due);
    } else if (is_open(journal, learner->take)) {
      learner->note = take.count;
      break;
    }
    learner->before_take += taught;
  }
  finish_batch(learner, &due);
  return due.status;
}

bool cq_learner_has_caught_up(const cq_learner* learner, const cq_journal* journal)
{
  return learner->take == cq_journal_take_count(journal) ||
         (is_open(journal, learner->take) &&
          learner->note >= cq_journal_perceived(journal, learner->take));
}
