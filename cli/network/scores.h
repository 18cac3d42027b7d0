// MIDI files as the network's bars, and back. A `const char*` result is NULL, or the cause of
// failure.

#ifndef CQ_NETWORK_SCORES_H
#define CQ_NETWORK_SCORES_H

#include "consequent/ensemble.h"

// Adds a file's bars, and gives its first tempo if that is wanted. It fails if there are none.
const char* cq_read_score(const char* path, cq_net_bars* bars, double* tempo);

// One track and channel for each instrument, with its program. Those past the fifteenth share.
const char* cq_write_score(const char* path, const cq_net_bars* bars, double tempo);

#endif
