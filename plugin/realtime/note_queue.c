#include "realtime/note_queue.h"

void cq_note_queue_add(cq_note_queue* queue, const cq_waiting_note* note)
{
  if (queue->count == CQ_MOST_WAITING) {
    return;
  }
  size_t place = queue->count++;
  for (; place && cq_note_queue_at(queue, place - 1)->note.onset > note->note.onset; --place) {
    *cq_note_queue_at(queue, place) = *cq_note_queue_at(queue, place - 1);
  }
  *cq_note_queue_at(queue, place) = *note;
}

void cq_note_queue_pop(cq_note_queue* queue)
{
  queue->first = (queue->first + 1) % CQ_MOST_WAITING;
  --queue->count;
}

void cq_note_queue_cut(cq_note_queue* queue, bool of_band, cq_ticks from)
{
  size_t kept = 0;
  for (size_t i = 0; i < queue->count; ++i) {
    const cq_waiting_note old = *cq_note_queue_at(queue, i);
    if (old.of_band != of_band || cq_written_onset(&old.note) < from) {
      *cq_note_queue_at(queue, kept++) = old;
    }
  }
  queue->count = kept;
}

cq_ticks cq_note_queue_next_bass(cq_note_queue* queue)
{
  for (size_t i = 0; i < queue->count; ++i) {
    const cq_waiting_note* next = cq_note_queue_at(queue, i);
    if (next->of_band && next->note.role == CQ_ROLE_BASS) {
      return next->note.onset;
    }
  }
  return CQ_NEVER;
}
