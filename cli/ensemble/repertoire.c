#include "cli/ensemble/repertoire.h"

#include "cli/console.h"
#include "cli/ensemble/scores.h"
#include "cli/midi_search.h"
#include "cli/progress.h"
#include "engine/support/array.h"

#include <stdlib.h>
#include <string.h>

enum {
  EXAMINED_AT_ONCE = 32
};

// Where a file's bars went.
typedef struct {
  size_t first;
  size_t end;
  cq_examples* side;
} piece;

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

static bool add_examples(const cq_repertoire* repertoire, piece added)
{
  cq_examples* side = added.side;
  for (size_t i = added.first; i < added.end; ++i) {
    cq_net_example* items = cq_grow(side->items, &side->capacity, side->count + 1, sizeof(*items));
    if (!items) {
      return false;
    }
    side->items = items;
    items[side->count] = (cq_net_example){i, 0};
    side->count += is_fit(repertoire, i);
  }
  return true;
}

static bool add_files(cq_repertoire* repertoire, cq_midi_search* search, piece* pieces)
{
  for (size_t i = 0, read = 0; i < search->count; ++i) {
    cq_show_progress(i, search->count);
    size_t same = 0;
    while (strcmp(search->paths[same], search->paths[i]) != 0) {
      ++same;
    }
    if (same == i) {
      const size_t first = repertoire->bars.count;
      const char* unfit = cq_read_score(search->paths[i], &repertoire->bars, NULL);
      if (unfit) {
        cq_midi_search_skip(search, search->paths[i], unfit);
      }
      const bool kept_out = !unfit && ++read % CQ_KEPT_OUT == 0;
      pieces[i] = (piece){first, repertoire->bars.count,
                          kept_out ? &repertoire->validation : &repertoire->learning};
    }
    if (repertoire->bars.failed || !add_examples(repertoire, pieces[same])) {
      return false;
    }
  }
  cq_hide_progress();
  return true;
}

int cq_repertoire_read(cq_repertoire* repertoire, char** paths, size_t count)
{
  cq_midi_search search = {0};
  int status = CQ_EXIT_OK;
  for (size_t i = 0; !status && i < count; ++i) {
    const char* fault = cq_midi_search_add(&search, paths[i]);
    status = fault ? cq_fail(paths[i], fault) : CQ_EXIT_OK;
  }
  piece* pieces = calloc(search.count + 1, sizeof(*pieces));
  if (!status && !(pieces && add_files(repertoire, &search, pieces))) {
    status = cq_fail(paths[0], cq_status_text(CQ_NO_MEMORY));
  }
  if (!status && !repertoire->learning.count) {
    status = cq_fail(paths[0], "no bar that the network can read was found");
  }
  free(pieces);
  cq_midi_search_free(&search);
  return status;
}

void cq_repertoire_free(cq_repertoire* repertoire)
{
  cq_net_bars_free(&repertoire->bars);
  free(repertoire->learning.items);
  free(repertoire->validation.items);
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
