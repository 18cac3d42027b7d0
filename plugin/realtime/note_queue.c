#include "realtime/note_queue.h"

void cq_note_queue_pop(cq_note_queue* queue)
{
  ++queue->first;
}

void cq_note_queue_clear(cq_note_queue* queue)
{
  queue->first = queue->end = 0;
}

void cq_note_queue_add(cq_note_queue* queue, const cq_waiting_note* note)
{
  if (queue->end == CQ_MOST_WAITING) {
    return;
  }
  size_t place = queue->end++;
  for (; place > queue->first && queue->notes[place - 1].note.onset > note->note.onset; --place) {
    queue->notes[place] = queue->notes[place - 1];
  }
  queue->notes[place] = *note;
}

void cq_note_queue_cut(cq_note_queue* queue, bool of_band, cq_ticks from)
{
  size_t kept = 0;
  for (size_t i = queue->first; i < queue->end; ++i) {
    if (queue->notes[i].of_band != of_band || cq_written_onset(&queue->notes[i].note) < from) {
      queue->notes[kept++] = queue->notes[i];
    }
  }
  queue->first = 0;
  queue->end = kept;
}

cq_ticks cq_note_queue_next_bass(const cq_note_queue* queue)
{
  for (size_t i = queue->first; i < queue->end; ++i) {
    if (queue->notes[i].of_band && queue->notes[i].note.role == CQ_ROLE_BASS) {
      return queue->notes[i].note.onset;
    }
  }
  return CQ_NEVER;
}
