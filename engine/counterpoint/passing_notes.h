// The harmoniser's second pass, which turns voicings into notes and adds passing notes.

#ifndef CQ_COUNTERPOINT_PASSING_NOTES_H
#define CQ_COUNTERPOINT_PASSING_NOTES_H

#include "counterpoint/chorale_task.h"

// The notes of the tune that one voicing sounds under.
typedef struct {
  const cq_heard* first;
  const cq_heard* last;
  cq_key key;
  bool closes; // A phrase
  cq_voiced_chord chosen;
} cq_voiced_span;

// Writes the spans' voicings as notes, with passing notes between. There is room for two notes
// for each voice of each span.
void cq_write_parts(const cq_chorale_task* task, const cq_voiced_span* spans, size_t count,
                    cq_random* random, cq_parts* parts);

#endif
