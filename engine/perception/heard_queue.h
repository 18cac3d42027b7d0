// The notes that one of the listener's finders holds back, in their order.
//
// Every finder is a flat struct that starts as all zeros and has such a `queue`. Its `hear` adds a
// note, and its `flush` settles them all. After each call, take every note that is ready with
// cq_heard_queue_next.

#ifndef CQ_PERCEPTION_HEARD_QUEUE_H
#define CQ_PERCEPTION_HEARD_QUEUE_H

#include "consequent/music.h"

enum {
  CQ_HEARD_QUEUE_SIZE = 128 // A power of two, so that the counts may wrap
};

// Notes are numbered as they come. All zeros is an empty queue.
typedef struct {
  cq_heard notes[CQ_HEARD_QUEUE_SIZE];
  uint32_t taken;   // Notes below this number have gone on to the next finder
  uint32_t settled; // Notes below this number are ready to go
  uint32_t heard;   // The number of the next note to come
} cq_heard_queue;

static inline cq_heard* cq_heard_queue_at(cq_heard_queue* queue, uint32_t number)
{
  return &queue->notes[number % CQ_HEARD_QUEUE_SIZE];
}

static inline bool cq_heard_queue_waits(const cq_heard_queue* queue)
{
  return queue->settled != queue->heard;
}

// Whether a note must settle now, to leave room for the next.
static inline bool cq_heard_queue_is_full(const cq_heard_queue* queue)
{
  return queue->heard - queue->settled == CQ_HEARD_QUEUE_SIZE;
}

// Whether the oldest unsettled note has waited its time, or must leave room for the next.
static inline bool cq_heard_queue_is_due(cq_heard_queue* queue, double wait_seconds)
{
  const cq_note* oldest = &cq_heard_queue_at(queue, queue->settled)->note;
  const cq_ticks waited = cq_heard_queue_at(queue, queue->heard - 1)->note.onset - oldest->onset;
  return cq_heard_queue_is_full(queue) ||
         (cq_heard_queue_waits(queue) &&
          (double)waited * cq_seconds_per_tick(oldest->tempo) >= wait_seconds);
}

static inline void cq_heard_queue_push(cq_heard_queue* queue, const cq_heard* heard)
{
  *cq_heard_queue_at(queue, queue->heard++) = *heard;
}

static inline bool cq_heard_queue_next(cq_heard_queue* queue, cq_heard* heard)
{
  if (queue->taken == queue->settled) {
    return false;
  }
  *heard = *cq_heard_queue_at(queue, queue->taken++);
  return true;
}

// A tool fits a finder's weights to its own runs: the finder uses these, and shows each note's
// cues.
typedef struct {
  const float* weights;
  void (*see)(void* context, const cq_heard* heard, const float* cues);
  void* context;
} cq_fitting;

#endif
