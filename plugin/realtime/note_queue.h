// The cued notes that have yet to be played, by onset.

#ifndef CQ_REALTIME_NOTE_QUEUE_H
#define CQ_REALTIME_NOTE_QUEUE_H

#include "consequent/event.h"

enum {
  CQ_MOST_WAITING = 2 * CQ_MOST_CUE_NOTES // The cue that sounds, and the next
};

typedef struct {
  cq_cue_note note;
  double made_seconds; // This and the next three are copied from its cue
  cq_ticks start;
  cq_ticks yields_from;
  bool of_band;
  bool incomplete; // A later cue may still add to the chord that it is struck in
} cq_waiting_note;

// Starts zeroed. The notes from `first` to before `end` are waiting.
typedef struct {
  cq_waiting_note notes[CQ_MOST_WAITING];
  size_t first;
  size_t end;
} cq_note_queue;

static inline cq_ticks cq_written_onset(const cq_cue_note* note)
{
  return note->onset - note->deviation;
}

// The first that is waiting, or NULL.
static inline cq_waiting_note* cq_note_queue_next(cq_note_queue* queue)
{
  return queue->first < queue->end ? &queue->notes[queue->first] : NULL;
}

// Drops the first that is waiting, or all of them.
void cq_note_queue_pop(cq_note_queue* queue);
void cq_note_queue_clear(cq_note_queue* queue);

// A full queue leaves it out.
void cq_note_queue_add(cq_note_queue* queue, const cq_waiting_note* note);

// Drops the band's notes, or else the others, that are written at or after a time. This also
// wins back the room of those that have been played.
void cq_note_queue_cut(cq_note_queue* queue, bool of_band, cq_ticks from);

// When the band's next bass note is due, or CQ_NEVER.
cq_ticks cq_note_queue_next_bass(const cq_note_queue* queue);

#endif
