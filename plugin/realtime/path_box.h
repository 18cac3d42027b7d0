// Hands the latest of some paths from one thread to another. Neither ever waits: a call fails while
// the other side is at the box, and is tried again later.

#ifndef CQ_REALTIME_PATH_BOX_H
#define CQ_REALTIME_PATH_BOX_H

#include <stdatomic.h>
#include <stdbool.h>

typedef struct {
  char text[4096];
} cq_boxed_path;

// Starts zeroed.
typedef struct {
  atomic_int state;
  cq_boxed_path path;
} cq_path_box;

bool cq_path_box_put(cq_path_box* box, const cq_boxed_path* path);

// Also fails if nothing new was put in.
bool cq_path_box_take(cq_path_box* box, cq_boxed_path* path);

#endif
