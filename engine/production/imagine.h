// What stands in for the context when nobody has played: one bar before the request's start, with
// the register, key, texture and channel of the style or the memory, or the key of the held chord.

#ifndef CQ_PRODUCTION_IMAGINE_H
#define CQ_PRODUCTION_IMAGINE_H

#include "production/composer.h"

enum {
  CQ_MOST_IMAGINED = 128
};

// Returns how many notes it wrote, by onset. Unless they are drums, the first is the melody's.
size_t cq_imagine(const cq_request* request, cq_heard notes[CQ_MOST_IMAGINED]);

#endif
