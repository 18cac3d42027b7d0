#include "consequent/base.h"

#include <stdint.h>
#include <stdlib.h>

void* cq_grow(void* items, size_t* capacity, size_t wanted, size_t item_size)
{
  if (items && wanted <= *capacity) {
    return items;
  }
  const size_t larger = CQ_MAX(wanted, *capacity + *capacity / 2 + 16);
  void* moved = larger <= SIZE_MAX / item_size ? realloc(items, larger * item_size) : NULL;
  if (moved) {
    *capacity = larger;
  }
  return moved;
}
