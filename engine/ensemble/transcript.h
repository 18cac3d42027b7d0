// What has been played and what is given, as the network reads it: legato, in parts, and in bars
// of a length that it knows.

#ifndef CQ_ENSEMBLE_TRANSCRIPT_H
#define CQ_ENSEMBLE_TRANSCRIPT_H

#include "ensemble/arrangement.h"
#include "ensemble/conductor.h"

// What the network takes for a bar.
typedef struct {
  cq_ticks line;
  cq_ticks length;
} cq_window;

typedef struct {
  const cq_heard* source;
  int32_t length; // As it would be written
  uint8_t pitch;  // Or CQ_ANY_PITCH
  uint8_t part;
} cq_written_note;

typedef struct {
  cq_ticks bar_line;
  cq_metre metre;
  int32_t step; // In ticks
  cq_seating parts;
  uint32_t grid;          // As in cq_bar_task: the divisions that have been heard
  float legato;           // The share of its written length for which the player holds a note
  cq_written_note* notes; // By onset, and then from the bottom up. On the tape
  size_t count;
} cq_transcript;

// The notes from `open` on are those that the network is given.
void cq_transcript_make(cq_transcript* transcript, cq_tape* tape, const cq_arrangement* wanted,
                        cq_ticks open);

cq_window cq_transcript_window(const cq_transcript* transcript, cq_ticks at);

// The nearest whole number of steps.
static inline int32_t cq_transcript_steps(const cq_transcript* transcript, cq_ticks ticks)
{
  return (int32_t)(cq_floor_to(ticks + transcript->step / 2, transcript->step) / transcript->step);
}

// Adds the last bars before a line that have notes, or notes of the player's, oldest first.
void cq_transcribe_last_bars(const cq_transcript* transcript, cq_ticks line, bool played,
                             size_t most, cq_net_bars* bars);

// Adds a bar from any time.
void cq_transcribe_bar(const cq_transcript* transcript, cq_passage bar, cq_net_bars* bars);

// The notes that start in a window, and those that a note from within it could reach.
const cq_bar_note* cq_transcript_given(const cq_transcript* transcript, cq_tape* tape,
                                       cq_window window, size_t* count);

#endif
