// Where a phrase lies when nobody has played.
#ifndef CQ_PRODUCTION_FORM_COLD_START_H
#define CQ_PRODUCTION_FORM_COLD_START_H

#include "production/request.h"

// Writes one note, a bar before the request's start, with the usual register, loudness, key and
// channel of the style or the memory, or the key of the given chord. Returns the layer that it took
// them from, or NULL if neither has learnt anything.
const cq_model* cq_cold_start(const cq_request* request, cq_heard* home);

// The held chord, or else the first that was typed, or none.
cq_chord cq_given_chord(const cq_request* request);

#endif
