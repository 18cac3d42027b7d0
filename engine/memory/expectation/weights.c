#include "memory/expectation/weights.h"

#include "consequent/base.h"

#include <math.h>

// A style holds how far each weight has moved from its start, in steps of this size.
static const float step = 1.F / 256;
static const float greatest = 64;

const cq_all_weights cq_starting_weights = {{
#include "memory/expectation/starting_weights.generated.inc"
}};

void cq_all_weights_write(const cq_all_weights* weights, cq_bytes* bytes)
{
  for (size_t n = 0; n < CQ_COUNT(weights->all); n++) {
    const float moved = weights->all[n] - cq_starting_weights.all[n];
    cq_put_signed(bytes, lrintf(CQ_CLAMP(moved, -greatest, greatest) / step));
  }
}

void cq_all_weights_read(cq_all_weights* weights, cq_reader* reader)
{
  const int64_t most = (int64_t)(greatest / step);
  for (size_t n = 0; n < CQ_COUNT(weights->all); n++) {
    weights->all[n] = cq_starting_weights.all[n] + step * (float)cq_get_signed(reader, -most, most);
  }
  for (int target = 0; target < CQ_TARGETS; target++) {
    cq_repetition_bound(&weights->of[target].repetition);
  }
}
