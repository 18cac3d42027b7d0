#include "network/repertoire.h"

#include "consequent/base.h"
#include "files/files.h"
#include "midi/midi_search.h"
#include "network/scores.h"
#include "terminal/console.h"

#include <stdlib.h>
#include <sys/stat.h>

enum {
  KEPT_OUT = 10 // Every tenth file
};

// A file as it was named, and where its bars went.
typedef struct {
  dev_t device;
  ino_t inode;
  size_t place;    // Among the files named
  size_t original; // The first place at which the same file was named
  size_t first;
  size_t end;
  bool kept_out;
} piece;

static int compare_places(const void* left, const void* right)
{
  const piece* a = left;
  const piece* b = right;
  return CQ_SIGN(a->place, b->place);
}

static int compare_files(const void* left, const void* right)
{
  const piece* a = left;
  const piece* b = right;
  return CQ_ORDER(CQ_SIGN(a->device, b->device), CQ_SIGN(a->inode, b->inode), compare_places(a, b));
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

// False if memory runs out.
static bool add_files(cq_repertoire* repertoire, cq_midi_search* search, piece* pieces)
{
  cq_net_bars* bars = cq_repertoire_bars(repertoire);
  find_originals(search, pieces);
  for (size_t i = 0, read = 0; i < search->count; ++i) {
    cq_show_progress(i, search->count);
    piece* original = &pieces[pieces[i].original];
    if (original == &pieces[i]) {
      original->first = cq_net_bar_count(bars);
      const char* unfit = cq_read_score(search->paths[i], bars, NULL);
      if (cq_is_out_of_memory(unfit)) {
        return false;
      }
      if (unfit) {
        cq_midi_search_skip(search, search->paths[i], unfit);
      }
      original->kept_out = !unfit && ++read % KEPT_OUT == 0;
      original->end = cq_net_bar_count(bars);
    }
    if (cq_repertoire_choose(repertoire, original->first, original->end, original->kept_out)) {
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
  if (!status && !(repertoire && pieces && add_files(repertoire, &search, pieces))) {
    status = cq_fail(paths[0], cq_status_text(CQ_NO_MEMORY));
  }
  if (!status && !cq_repertoire_count(repertoire, false)) {
    status = cq_fail(paths[0], "no bar that the network can read was found");
  }
  free(pieces);
  cq_midi_search_free(&search);
  return status;
}
