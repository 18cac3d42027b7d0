// Cuts each voice into MusiCog's short segments, where cohesion drops (Maxwell 2014, Eq. 4.5).
//
// It takes notes with their voices, and fills in `segment_start`. A note that would stand alone
// joins the neighbour that it coheres with more, so a note at a drop waits for the next of its
// voice, for a second at most.

#ifndef CQ_PERCEPTION_PHRASES_SEGMENT_FINDER_H
#define CQ_PERCEPTION_PHRASES_SEGMENT_FINDER_H

#include "perception/heard_queue.h"
#include "perception/phrases/cohesion.h"

// Memory's help to perception: how predictable, from 0 to 1, the last of a segment's notes is
// after those before it.
typedef struct {
  float (*of)(const void* memory, const cq_note* segment, size_t count);
  const void* memory;
} cq_predictability;

enum {
  CQ_LONGEST_SEGMENT = 16,
};

typedef struct {
  cq_line line;
  cq_note notes[CQ_LONGEST_SEGMENT + 1]; // The open segment, and room to try the next note
  uint8_t count;
  uint8_t place;  // Of the last note in the queue
  bool in_doubt;  // Cohesion dropped at the last note, which may start a segment
  float cohesion; // At the last note
  float mean;     // Running, of cohesion
  float variance;
} cq_segment_voice;

typedef struct {
  cq_segment_voice voices[CQ_MOST_VOICES];
  unsigned voice_count; // One past the highest in use
  cq_heard_queue queue;
} cq_segment_finder;

// `predictability` may be NULL.
void cq_segment_finder_hear(cq_segment_finder* finder, const cq_heard* heard,
                            const cq_predictability* predictability);
void cq_segment_finder_flush(cq_segment_finder* finder);

#endif
