// What stands in for the context when nobody has played: one bar before the request's start, with
// the register, key, texture and channel of the style or the memory, or the key of the held chord.

#ifndef CQ_PRODUCTION_FORM_COLD_START_H
#define CQ_PRODUCTION_FORM_COLD_START_H

#include "production/composer.h"

enum {
  CQ_MOST_STAND_INS = 128
};

// Returns how many notes it wrote, by onset. Unless they are drums, the first is the melody's.
size_t cq_cold_start(const cq_request* request, cq_heard notes[CQ_MOST_STAND_INS]);

#endif
