#include "realtime/path_box.h"

enum {
  EMPTY,
  IN_USE,
  FULL
};

static bool claim(cq_path_box* box, int state)
{
  return atomic_compare_exchange_strong(&box->state, &state, IN_USE);
}

bool cq_path_box_put(cq_path_box* box, const cq_boxed_path* path)
{
  if (!claim(box, FULL) && !claim(box, EMPTY)) {
    return false;
  }
  box->path = *path;
  atomic_store(&box->state, FULL);
  return true;
}

bool cq_path_box_take(cq_path_box* box, cq_boxed_path* path)
{
  if (!claim(box, FULL)) {
    return false;
  }
  *path = box->path;
  atomic_store(&box->state, EMPTY);
  return true;
}
