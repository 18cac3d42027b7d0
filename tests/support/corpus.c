#include "tests/support/corpus.h"

#include "files/files.h"
#include "terminal/options.h"
#include "tests/support/require.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>

enum {
  BLOCKS = 10
};

enum {
  ONSET,
  DURATION,
  PITCH,
  VOICE,
  PHRASE_START,
  KEY,
  COLUMNS
};

cq_corpus cq_corpus_open(const char* set)
{
  char* pattern = cq_format("%s/%s/*.mid", CQ_CORPORA, set);
  glob_t found;
  require(pattern && !glob(pattern, 0, NULL, &found), set,
          "no such corpus; configure with -DCONSEQUENT_CORPORA=FOLDER");
  free(pattern);
  const cq_corpus corpus = {calloc(found.gl_pathc, sizeof(char*)), found.gl_pathc};
  require(corpus.paths, set, "out of memory");
  for (size_t i = 0; i < corpus.count; ++i) {
    corpus.paths[i] = strdup(found.gl_pathv[i]);
  }
  globfree(&found);
  return corpus;
}

void cq_corpus_free(cq_corpus* corpus)
{
  for (size_t i = 0; i < corpus->count; ++i) {
    free(corpus->paths[i]);
  }
  free(corpus->paths);
}

bool cq_corpus_is_test(const cq_corpus* corpus, size_t index)
{
  return index * BLOCKS / corpus->count % 2;
}

cq_midi_file cq_corpus_read(const cq_corpus* corpus, size_t index)
{
  cq_midi_file file;
  const char* fault = cq_midi_file_read(corpus->paths[index], &file);
  require(!fault, corpus->paths[index], fault);
  return file;
}

bool cq_parse_integer(const char* text, long least, long most, long* value)
{
  char* end = NULL;
  *value = strtol(text, &end, 10);
  return end != text && !*end && *value >= least && *value <= most;
}

static int number_or_unknown(const char* cell)
{
  long value = 0;
  return cell && cq_parse_integer(cell, 0, INT32_MAX, &value) ? (int)value : -1;
}

// The note that a row stands for. In a unison, the upper voice is on the earlier track.
static size_t find_note(const cq_midi_file* file, const cq_truth* truth, size_t row, int onset,
                        int pitch)
{
  while (row > 0 && file->notes[row - 1].file_onset >= onset) {
    --row;
  }
  size_t best = file->note_count;
  for (size_t i = row; i < file->note_count && file->notes[i].file_onset <= onset; ++i) {
    const cq_midi_note* note = &file->notes[i];
    if (!truth[i].key[0] && note->file_onset == onset && note->pitch == pitch &&
        (best == file->note_count || note->track < file->notes[best].track)) {
      best = i;
    }
  }
  return best;
}

cq_truth* cq_corpus_truth(const cq_corpus* corpus, size_t index, const cq_midi_file* file)
{
  const char* piece = corpus->paths[index];
  char* path = cq_format("%.*s.tsv", (int)(strlen(piece) - strlen(".mid")), piece);
  FILE* table = path ? fopen(path, "r") : NULL;
  cq_truth* truth = calloc(file->note_count + 1, sizeof(*truth));
  char line[256];
  require(truth && table && fgets(line, sizeof(line), table), piece, "has no table of truth");
  size_t rows = 0;
  for (; rows < file->note_count && fgets(line, sizeof(line), table); ++rows) {
    const char* cells[COLUMNS];
    char* rest = line;
    for (size_t i = 0; i < COLUMNS; ++i) {
      cells[i] = strsep(&rest, "\t\r\n");
    }
    const size_t note = find_note(file, truth, rows, number_or_unknown(cells[ONSET]),
                                  number_or_unknown(cells[PITCH]));
    require(cells[KEY] && note < file->note_count, path, "a row matches no note");
    truth[note].voice = number_or_unknown(cells[VOICE]);
    truth[note].phrase_start = number_or_unknown(cells[PHRASE_START]);
    snprintf(truth[note].key, sizeof(truth[note].key), "%s", cells[KEY]);
  }
  require(rows == file->note_count, path, "has too few rows");
  fclose(table);
  free(path);
  return truth;
}
