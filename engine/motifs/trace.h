// Follows a melody through a score from a given note, across voices and through small changes.
// It finds a subject where voice separation has lost the thread, and a fugue's tonal answer. In a
// performance the rhythm need only be about right.

#ifndef CQ_MOTIFS_TRACE_H
#define CQ_MOTIFS_TRACE_H

#include "motifs/layout.h"

enum {
  CQ_LONGEST_LINE = 64
};

// The melody to look for, as it would sound after a transformation.
typedef struct {
  uint32_t count;
  cq_transformation how;
  struct {
    cq_ticks onset;
    int pitch;
    int step;
  } tones[CQ_LONGEST_LINE];
} cq_model_line;

typedef struct {
  uint32_t count;                  // Of the model's tones that it reached
  uint32_t notes[CQ_LONGEST_LINE]; // CQ_NO_NOTE where one is missing
  float faults[CQ_LONGEST_LINE];   // Up to each tone. An altered note counts 1
  uint32_t work;                   // How many notes and chords it looked at
} cq_trace;

// Makes the model of a melody, which must have three notes or more.
void cq_model_line_of(const cq_layout* layout, const uint32_t* notes, uint32_t count,
                      cq_transformation how, cq_model_line* model);

// `second` is the note for the model's second tone, since the first is so often changed. It stops
// where the faults pass `most_faults`, or come too thick.
void cq_trace_line(const cq_layout* layout, const cq_model_line* model, uint32_t second,
                   float most_faults, cq_trace* trace);

// The most faults that an occurrence of so many tones may have.
float cq_trace_allowance(uint32_t count);

cq_transformation cq_trace_transformation(const cq_layout* layout, const cq_model_line* model,
                                          const cq_trace* trace);

#endif
