// Reads MIDI files into a repertoire for the network.

#ifndef CQ_NETWORK_REPERTOIRE_H
#define CQ_NETWORK_REPERTOIRE_H

#include "consequent/ensemble.h"

enum {
  CQ_USUAL_BAR_EVENTS = 128,
  CQ_MOST_BAR_EVENTS_READ = 1024
};

// Reads files and folders, keeping every tenth file out and naming each that it skips. One that is
// named twice counts twice, on the same side. A NULL repertoire is reported as a lack of memory.
// Returns the exit status, having said what went wrong.
int cq_repertoire_read(cq_repertoire* repertoire, char** paths, size_t count);

#endif
