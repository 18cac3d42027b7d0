// MIDI files as the network's bars, and back. A `const char*` result is NULL, or the cause of
// failure.

#ifndef CQ_NETWORK_SCORES_H
#define CQ_NETWORK_SCORES_H

#include "consequent/ensemble.h"

// Adds a file's bars, and gives its first tempo. It fails if there are none.
const char* cq_read_score(const char* path, cq_net_bars* bars, bool kept_out, double* tempo);

// Reads files and folders, keeping every tenth file out and naming each that it skips. One that is
// named twice counts twice, on the same side. Returns NULL once it has said what went wrong.
cq_net_bars* cq_read_scores(char** paths, size_t count);

// One track and channel for each instrument, with its program. Those past the fifteenth share. It
// may shorten the tokens.
const char* cq_write_score(const char* path, cq_net_token* tokens, size_t count, double tempo);

#endif
