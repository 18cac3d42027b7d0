#include "memory/memory.h"

#include "memory/feedback.h"
#include "memory/habits/habits.h"
#include "motifs/miner.h"
#include "perception/phrases/segment_finder.h"

#include <stdlib.h>

// The size of one step, about a millisecond's work in a small memory, where learning is slowest.
enum {
  NOTES_A_STEP = 96,
  PERCEIVED_A_STEP = 256,
  TONES_A_STEP = 192,
};

enum {
  BATCH = 256 // Notes
};

// Notes that only the Cueing Model has learnt so far.
typedef struct {
  cq_heard notes[BATCH];
  size_t count;
  cq_status status;
} batch;

// A model, and how far through the journal it has learnt.
typedef struct {
  cq_model* model;
  cq_miner miner;
  cq_segment_finder segments; // The journal has the rest of perception
  size_t faded;               // So many first notes lie beyond the horizon, and are passed over
  size_t take;
  size_t note;
  size_t before_take; // Notes in the earlier takes. Neither this nor `faded` counts rejected ones
} learner_state;

struct cq_memory {
  cq_journal* journal;
  size_t horizon;
  size_t rejected; // Notes that the horizon does not count. Counted again after an edit
  learner_state* present;
  learner_state* next; // NULL unless a model is being built
  bool edited;         // The journal has been replaced, so the present model learns no more
};

static void free_learner(learner_state* learner)
{
  if (learner) {
    cq_model_free(learner->model);
    free(learner);
  }
}

static void finish_batch(learner_state* learner, batch* due)
{
  due->status = cq_first_fault(due->status, cq_model_learn(learner->model, due->notes, due->count));
  for (size_t i = 0; i < due->count; ++i) {
    cq_miner_hear(&learner->miner, &due->notes[i]);
  }
  due->count = 0;
}

static void take_segmented(learner_state* learner, batch* due)
{
  while (cq_heard_queue_next(&learner->segments.queue, &due->notes[due->count])) {
    cq_heard* heard = &due->notes[due->count++];
    heard->segment_start |= heard->phrase_start;
    // Motifs are the tune's. What accompanies it is learnt as figures.
    if (heard->role == CQ_ROLE_MELODY) {
      due->status = cq_first_fault(due->status, cq_cueing_learn(learner->model->cueing, heard));
    }
    if (due->count == BATCH) {
      finish_batch(learner, due);
    }
  }
}

static void end_piece(learner_state* learner, batch* due)
{
  cq_segment_finder_flush(&learner->segments);
  take_segmented(learner, due);
  finish_batch(learner, due);
  due->status = cq_first_fault(due->status, cq_model_end_piece(learner->model));
  cq_miner_flush(&learner->miner);
  learner->segments = (cq_segment_finder){0};
}

static bool is_open(const cq_journal* journal, size_t take)
{
  return take + 1 == cq_journal_take_count(journal) && cq_journal_is_open(journal);
}

// Learns at most so many more notes, and may leave its habits studying. The journal may only have
// grown since the last call.
static cq_status learn_on(learner_state* learner, const cq_journal* journal, size_t most_notes)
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
        cq_segment_finder_hear(&learner->segments, &heard,
                               heard.role == CQ_ROLE_MELODY ? &feedback : NULL);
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

static bool has_caught_up(const learner_state* learner, const cq_journal* journal)
{
  return learner->take == cq_journal_take_count(journal) ||
         (is_open(journal, learner->take) &&
          learner->note >= cq_journal_perceived(journal, learner->take));
}

static void drop_next(cq_memory* memory)
{
  free_learner(memory->next);
  memory->next = NULL;
}

// How many of the oldest notes lie beyond the horizon. It grows by a quarter of the horizon at a
// time, since each change means building the model again.
static size_t faded_notes(const cq_memory* memory)
{
  const size_t count = cq_journal_note_count(memory->journal) - memory->rejected;
  const size_t step = (memory->horizon + 3) / 4;
  return step && count > memory->horizon ? (count - memory->horizon) / step * step : 0;
}

static cq_status follow_journal(cq_memory* memory, cq_status status)
{
  return memory->edited
             ? status
             : cq_first_fault(status, learn_on(memory->present, memory->journal, NOTES_A_STEP));
}

// Makes a learner that will go through the whole journal before anything is asked of its model.
static learner_state* new_learner(cq_memory* memory)
{
  const cq_journal* journal = memory->journal;
  const size_t takes = cq_journal_take_count(journal);
  size_t closed = 0;
  memory->rejected = 0;
  for (size_t t = 0; t < takes; ++t) {
    const cq_take take = cq_journal_take(journal, t);
    if (take.origin == CQ_ORIGIN_REJECTED) {
      memory->rejected += take.count;
    } else if (t + cq_journal_is_open(journal) < takes) {
      closed += take.count;
    }
  }
  learner_state* learner = calloc(1, sizeof(learner_state));
  if (!learner || !(learner->model = cq_model_new())) {
    free(learner);
    return NULL;
  }
  cq_habits_study_in_steps(learner->model->habits);
  learner->faded = faded_notes(memory);
  if (closed > learner->faded) {
    cq_miner_expect(&learner->miner, closed - learner->faded);
  }
  return learner;
}

cq_memory* cq_memory_new(cq_journal* journal)
{
  cq_memory* memory = calloc(1, sizeof(cq_memory));
  if (!memory) {
    cq_journal_free(journal);
    return NULL;
  }
  memory->journal = journal;
  memory->present = journal ? new_learner(memory) : NULL;
  if (!memory->present || learn_on(memory->present, journal, SIZE_MAX) != CQ_OK) {
    cq_memory_free(memory);
    return NULL;
  }
  cq_habits_study_on(memory->present->model->habits, SIZE_MAX);
  return memory;
}

void cq_memory_free(cq_memory* memory)
{
  if (memory) {
    free_learner(memory->present);
    free_learner(memory->next);
    cq_journal_free(memory->journal);
    free(memory);
  }
}

cq_status cq_memory_read(const void* data, size_t size, cq_memory** memory)
{
  cq_journal* journal = NULL;
  const cq_status status = cq_journal_read(data, size, &journal);
  *memory = status == CQ_OK ? cq_memory_new(journal) : NULL;
  return *memory ? CQ_OK : cq_first_fault(status, CQ_NO_MEMORY);
}

cq_status cq_memory_record(cq_memory* memory, const cq_played* played)
{
  return follow_journal(memory, cq_journal_record(memory->journal, played));
}

cq_status cq_memory_end_take(cq_memory* memory)
{
  return follow_journal(memory, cq_journal_end_take(memory->journal));
}

cq_status cq_memory_add_take(cq_memory* memory, const cq_note* notes, size_t count,
                             cq_origin origin)
{
  const cq_status status = cq_journal_begin_adding(memory->journal, notes, count, origin);
  memory->rejected += status == CQ_OK && origin == CQ_ORIGIN_REJECTED ? count : 0;
  return status;
}

// The habits that have a study under way, or NULL.
static cq_habits* studying(const cq_memory* memory)
{
  if (cq_habits_are_studying(memory->present->model->habits)) {
    return memory->present->model->habits;
  }
  cq_habits* next = memory->next ? memory->next->model->habits : NULL;
  return next && cq_habits_are_studying(next) ? next : NULL;
}

bool cq_memory_is_busy(const cq_memory* memory)
{
  return studying(memory) || cq_journal_is_adding(memory->journal) ||
         (!memory->edited && !has_caught_up(memory->present, memory->journal));
}

cq_status cq_memory_step(cq_memory* memory)
{
  if (studying(memory)) {
    cq_habits_study_on(studying(memory), TONES_A_STEP);
  } else if (cq_journal_is_adding(memory->journal)) {
    cq_journal_continue_adding(memory->journal, PERCEIVED_A_STEP);
  } else {
    return follow_journal(memory, CQ_OK);
  }
  return CQ_OK;
}

void cq_memory_replace_journal(cq_memory* memory, cq_journal* journal)
{
  drop_next(memory);
  cq_journal_free(memory->journal);
  memory->journal = journal;
  memory->edited = true;
}

void cq_memory_reserve(cq_memory* memory, size_t notes)
{
  cq_journal_reserve(memory->journal, notes);
}

void cq_memory_set_horizon(cq_memory* memory, size_t notes)
{
  if (notes != memory->horizon) {
    memory->horizon = notes;
    drop_next(memory);
  }
}

bool cq_memory_is_stale(const cq_memory* memory)
{
  return memory->edited || memory->present->faded != faded_notes(memory);
}

cq_status cq_memory_rebuild(cq_memory* memory, size_t most_notes)
{
  if (!cq_memory_is_stale(memory)) {
    return CQ_OK;
  }
  memory->next = memory->next ? memory->next : new_learner(memory);
  const cq_status status =
      memory->next ? learn_on(memory->next, memory->journal, most_notes) : CQ_NO_MEMORY;
  if (status != CQ_OK) {
    drop_next(memory);
  } else if (has_caught_up(memory->next, memory->journal)) {
    free_learner(memory->present);
    memory->present = memory->next;
    memory->next = NULL;
    memory->edited = false;
  }
  return status;
}

const cq_journal* cq_memory_journal(const cq_memory* memory)
{
  return memory->journal;
}

const cq_model* cq_memory_model(const cq_memory* memory)
{
  return memory->present->model;
}

const cq_catalogue* cq_memory_motifs(const cq_memory* memory)
{
  return &memory->present->miner.catalogue;
}
