// What a draft of the tune is drawn under. Every wish is a term in nats, added to the score of an
// option before it is drawn or of a finished draft before the best is taken.
#ifndef CQ_PRODUCTION_MELODY_TASK_H
#define CQ_PRODUCTION_MELODY_TASK_H

#include "memory/habits/choice.h"
#include "production/form/frame.h"
#include "production/form/sheet.h"

// How much a term counts. A rule gives way only to other rules.
#define CQ_MILD 1.5F
#define CQ_STRONG 4.0F
#define CQ_RULE 100.0F

enum {
  CQ_COMPASS_TONES = 48, // Once so many are played, their range is taken to be the instrument's
  CQ_BEYOND_COMPASS = 3, // Semitones by which the tune may leave that range
};

typedef struct {
  const cq_frame* frame;
  const cq_sheet* sheet;
  const cq_draft* draft;
} cq_melody_task;

// From the tune's timeline to the request's, and back.
static inline cq_ticks cq_task_time(const cq_melody_task* task, int32_t at)
{
  return task->frame->entry + at - task->draft->form.start;
}

static inline int32_t cq_task_place(const cq_melody_task* task, cq_ticks time)
{
  return task->draft->form.start + (int32_t)(time - task->frame->entry);
}

// The chord that a note belongs to, and where in its bar that began. A note that is struck just
// before a change and held over it anticipates the new chord, which then begins after it.
static inline cq_chart_chord cq_task_chord(const cq_melody_task* task, int32_t at, int32_t length)
{
  const cq_tune* tune = &task->draft->tune;
  const int32_t wait = tune->beat - at % tune->beat;
  const cq_chart_chord now = cq_sheet_chord(task->sheet, cq_task_time(task, at));
  if (2 * wait > tune->beat || 2 * length < 3 * wait) {
    return now;
  }
  const cq_chord next = cq_sheet_chord(task->sheet, cq_task_time(task, at + wait)).chord;
  return cq_chord_equals(next, now.chord) ? now : (cq_chart_chord){next, at % tune->bar + wait};
}

#endif
