#include "network/repertoire.h"

#include "consequent/base.h"
#include "files/files.h"
#include "midi/midi_search.h"
#include "network/scores.h"
#include "terminal/console.h"
#include "terminal/progress.h"

#include <stdlib.h>
#include <sys/stat.h>

enum {
  EXAMINED_AT_ONCE = 32
};

// A file as it was named, and where its bars went.
typedef struct {
  dev_t device;
  ino_t inode;
  size_t place;    // Among the files named
  size_t original; // The first place at which the same file was named
  size_t first;
  size_t end;
  cq_examples* side;
} piece;

static int compare_places(const void* left, const void* right)
{
  const piece* a = left;
  const piece* b = right;
  return (a->place > b->place) - (a->place < b->place);
}

static int compare_files(const void* left, const void* right)
{
  const piece* a = left;
  const piece* b = right;
  return a->device != b->device ? (a->device > b->device) - (a->device < b->device)
         : a->inode != b->inode ? (a->inode > b->inode) - (a->inode < b->inode)
                                : compare_places(a, b);
}

// By the file and not by its name, or one named in two ways could be both learnt and kept out.
static void find_originals(const cq_midi_search* search, piece* pieces)
{
  for (size_t i = 0; i < search->count; ++i) {
    struct stat about = {0};
    stat(search->paths[i], &about);
    pieces[i] = (piece){about.st_dev, about.st_ino, i, .original = i};
  }
  qsort(pieces, search->count, sizeof(*pieces), compare_files);
  for (piece* next = pieces + 1; next < pieces + search->count; ++next) {
    if (next->inode && next->inode == next[-1].inode && next->device == next[-1].device) {
      next->original = next[-1].original;
    }
  }
  qsort(pieces, search->count, sizeof(*pieces), compare_places);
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

// False if memory runs out.
static bool add_files(cq_repertoire* repertoire, cq_midi_search* search, piece* pieces)
{
  find_originals(search, pieces);
  for (size_t i = 0, read = 0; i < search->count; ++i) {
    cq_show_progress(i, search->count);
    piece* original = &pieces[pieces[i].original];
    if (original == &pieces[i]) {
      original->first = repertoire->bars.count;
      const char* unfit = cq_read_score(search->paths[i], &repertoire->bars, NULL);
      if (cq_is_out_of_memory(unfit)) {
        return false;
      }
      if (unfit) {
        cq_midi_search_skip(search, search->paths[i], unfit);
      }
      const bool kept_out = !unfit && ++read % CQ_KEPT_OUT == 0;
      original->end = repertoire->bars.count;
      original->side = kept_out ? &repertoire->validation : &repertoire->learning;
    }
    if (!add_examples(repertoire, *original)) {
      return false;
    }
  }
  cq_hide_progress();
  return true;
}

int cq_repertoire_read(cq_repertoire* repertoire, char** paths, size_t count)
{
  cq_midi_search search = {0};
  int status = cq_midi_search_add(&search, paths, count);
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
