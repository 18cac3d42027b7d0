#include "midi/midi_search.h"

#include "consequent/base.h"
#include "files/inputs.h"
#include "terminal/console.h"

#include <errno.h>
#include <fts.h>
#include <stdlib.h>
#include <string.h>

void cq_midi_search_skip(cq_midi_search* search, const char* path, const char* cause)
{
  char message[256];
  snprintf(message, sizeof(message), "skipped: %s", cause);
  cq_fail(path, message);
  ++search->skipped;
}

static bool is_named_as_midi(const char* name)
{
  static const char* const suffixes[] = {".mid", ".midi", ".kar", ".rmi", ".smf"};
  const char* suffix = strrchr(name, '.');
  for (size_t i = 0; suffix && i < CQ_COUNT(suffixes); ++i) {
    if (!strcasecmp(suffix, suffixes[i])) {
      return true;
    }
  }
  return false;
}

static const char* why_not(const FTSENT* entry)
{
  switch (entry->fts_info) {
  case FTS_F:
    return !entry->fts_level || is_named_as_midi(entry->fts_name) ? NULL
                                                                  : "not named as a MIDI file";
  case FTS_DEFAULT: // A pipe is read only if it was named, or it could block for ever
    return entry->fts_level ? "not a regular file" : NULL;
  case FTS_DC:
    return "a link to a folder that holds it";
  case FTS_SLNONE:
    return "a broken link";
  default:
    return strerror(entry->fts_errno);
  }
}

static const char* add_file(cq_midi_search* search, const char* path)
{
  char** paths = cq_grow(search->paths, &search->capacity, search->count + 1, sizeof(*paths));
  search->paths = paths ? paths : search->paths;
  char* copy = paths ? strdup(path) : NULL;
  if (!copy) {
    return cq_status_text(CQ_NO_MEMORY);
  }
  paths[search->count++] = copy;
  cq_protect_file(path);
  return NULL;
}

static int compare_names(const FTSENT** a, const FTSENT** b)
{
  return strcmp((*a)->fts_name, (*b)->fts_name);
}

static const char* add_tree(cq_midi_search* search, char* path)
{
  FTS* tree = fts_open((char*[]){path, NULL}, FTS_LOGICAL, compare_names);
  if (!tree) {
    return strerror(errno);
  }
  const char* fault = NULL;
  for (const FTSENT* entry = fts_read(tree); entry && !fault; entry = fts_read(tree)) {
    if (entry->fts_info == FTS_D || entry->fts_info == FTS_DP) {
      continue;
    }
    const char* cause = why_not(entry);
    if (cause && entry->fts_level) {
      cq_midi_search_skip(search, entry->fts_path, cause);
    } else {
      fault = cause ? cause : add_file(search, entry->fts_path);
    }
  }
  fts_close(tree);
  return fault;
}

int cq_midi_search_add(cq_midi_search* search, char** paths, size_t count)
{
  int status = CQ_EXIT_OK;
  for (size_t i = 0; !status && i < count; ++i) {
    status = cq_fail_if(paths[i], add_tree(search, paths[i]));
  }
  return status;
}

void cq_midi_search_free(cq_midi_search* search)
{
  for (size_t i = 0; i < search->count; ++i) {
    free(search->paths[i]);
  }
  free(search->paths);
}
