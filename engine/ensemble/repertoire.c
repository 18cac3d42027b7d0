#include "ensemble/repertoire.h"

#include <stdlib.h>

enum {
  EXAMINED_AT_ONCE = 32
};

cq_repertoire* cq_repertoire_new(const cq_net_shape* shape, uint32_t most_events)
{
  cq_repertoire* repertoire = calloc(1, sizeof(cq_repertoire));
  if (repertoire) {
    repertoire->most_events = most_events;
    repertoire->needs_notes = shape->traits & CQ_NET_PITCH_ONLY;
  }
  return repertoire;
}

void cq_repertoire_free(cq_repertoire* repertoire)
{
  if (repertoire) {
    cq_net_bars_release(&repertoire->bars);
    free(repertoire->learning.items);
    free(repertoire->validation.items);
    free(repertoire);
  }
}

cq_net_bars* cq_repertoire_bars(cq_repertoire* repertoire)
{
  return &repertoire->bars;
}

size_t cq_repertoire_count(const cq_repertoire* repertoire, bool kept_out)
{
  return kept_out ? repertoire->validation.count : repertoire->learning.count;
}

static bool is_fit(const cq_repertoire* repertoire, size_t index)
{
  const cq_net_bar* bar = &repertoire->bars.bars[index];
  const cq_net_run run = cq_net_bars_run(&repertoire->bars, index);
  bool has_notes = false;
  for (size_t i = 0; i < run.count; ++i) {
    has_notes |= run.events[i].of[CQ_NET_DURATION] != 0;
  }
  return (has_notes || !repertoire->needs_notes) && bar->count <= repertoire->most_events &&
         (bar->opens || bar[-1].count <= repertoire->most_events);
}

cq_status cq_repertoire_choose(cq_repertoire* repertoire, size_t first, size_t end, bool kept_out)
{
  cq_examples* side = kept_out ? &repertoire->validation : &repertoire->learning;
  for (size_t i = first; i < end; ++i) {
    cq_net_example* items = cq_grow(side->items, &side->capacity, side->count + 1, sizeof(*items));
    if (!items) {
      return CQ_NO_MEMORY;
    }
    side->items = items;
    items[side->count] = (cq_net_example){i, 0};
    side->count += is_fit(repertoire, i);
  }
  return CQ_OK;
}

cq_status cq_examine(cq_tape* tape, const cq_net* net, cq_net_lesson lesson, uint64_t seed,
                     cq_net_figures* figures)
{
  float* gradients = tape->gradients;
  tape->gradients = NULL;
  tape->random = (cq_random){cq_mix(0, seed)};
  cq_status status = CQ_OK;
  for (size_t left = lesson.count; status == CQ_OK && left; left -= lesson.count) {
    lesson.count = CQ_MIN(left, EXAMINED_AT_ONCE);
    status = cq_net_study(tape, net, &lesson, figures);
    lesson.examples += lesson.count;
  }
  tape->gradients = gradients;
  return status;
}

cq_status cq_net_measure(const cq_net* net, const cq_repertoire* repertoire, cq_net_test test,
                         cq_net_figures* figures)
{
  const cq_examples* sides[] = {&repertoire->validation, &repertoire->learning};
  cq_tape tape = {0};
  cq_status status = CQ_OK;
  for (size_t i = 0; status == CQ_OK && i < (test.kept_out ? 1U : 2U); ++i) {
    const cq_net_lesson lesson = {&repertoire->bars, sides[i]->items, sides[i]->count,
                                  test.encoded ? CQ_Z_MEAN : CQ_Z_PRIOR,
                                  .feed = test.free_running ? CQ_FEED_OWN : CQ_FEED_TRUTH};
    status = cq_examine(&tape, net, lesson, test.seed, figures);
  }
  cq_tape_free(&tape);
  return status;
}
