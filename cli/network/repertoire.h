// The bars of many MIDI files, parted into those to learn from and those kept out to validate.

#ifndef CQ_NETWORK_REPERTOIRE_H
#define CQ_NETWORK_REPERTOIRE_H

#include "consequent/ensemble.h"

enum {
  CQ_KEPT_OUT = 10, // Every tenth file
  CQ_USUAL_BAR_EVENTS = 128,
  CQ_MOST_BAR_EVENTS_READ = 1024
};

typedef struct {
  cq_net_example* items;
  size_t count;
  size_t capacity;
} cq_examples;

// Starts zeroed, but for the first two fields.
typedef struct {
  uint32_t most_events; // A bar is left out if it or its context has more
  bool needs_notes;     // So is one with none

  cq_net_bars bars;
  cq_examples learning;
  cq_examples validation;
} cq_repertoire;

// Reads files and folders, naming each file that it skips. One that is named twice counts twice,
// on the same side. Returns the exit status, having said what went wrong.
int cq_repertoire_read(cq_repertoire* repertoire, char** paths, size_t count);
void cq_repertoire_free(cq_repertoire* repertoire);

// The figures of some bars, with the lesson's other settings. The same seed gives the same.
cq_status cq_examine(cq_tape* tape, const cq_net* net, cq_net_lesson lesson, uint64_t seed,
                     cq_net_figures* figures);

#endif
