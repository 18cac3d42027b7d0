#include "tests/support/lead_sheets.h"

#include "consequent/base.h"
#include "tests/support/require.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

cq_corpus given_corpus(given_kind kind)
{
  return cq_corpus_open(kind == GIVEN_SHEET_TUNE ? "leadsheets" : "songs");
}

bool given_is_test(const cq_corpus* corpus, given_kind kind, size_t index)
{
  if (kind != GIVEN_SHEET_TUNE) {
    return cq_corpus_is_test(corpus, index);
  }
  if (index % 4 == 0) {
    return true;
  }
  const char* name = strrchr(corpus->paths[index], '/') + 1;
  const size_t length = strlen(name) - strlen(".mid");
  FILE* rows = fopen(CQ_CORPORA "/leadsheets/index.tsv", "r");
  require(rows, "leadsheets", "it has no index");
  bool ships = false;
  for (char row[1024]; fgets(row, sizeof(row), rows);) {
    ships |= !strncmp(row, name, length) && row[length] == '\t' && strstr(row, "\tyes\n");
  }
  fclose(rows);
  return !ships;
}

given_piece given_read(const cq_corpus* corpus, given_kind kind, size_t index)
{
  given_piece piece = {.file = cq_corpus_read(corpus, index)};
  cq_midi_file* file = &piece.file;
  piece.sheet = sheet_of_piece(corpus, index, file->timings[0].metre);
  if (kind == GIVEN_SONG_TUNE) {
    cq_truth* truth = cq_corpus_truth(corpus, index, file);
    size_t kept = 0;
    for (size_t i = 0; i < file->note_count; ++i) {
      file->notes[kept] = file->notes[i];
      kept += truth[i].voice == 1;
    }
    file->note_count = kept;
    file->control_count = 0;
    free(truth);
  }
  return piece;
}

void given_free(given_piece* piece)
{
  cq_midi_file_free(&piece->file);
  sheet_free(&piece->sheet);
}

void given_score_bass(const given_piece* piece, bass_source* source, void* handle,
                      bass_score* score)
{
  const cq_midi_file* file = &piece->file;
  unsigned sheet_roots = 0;
  unsigned bass_roots = 0;
  const sheet_chord* last = NULL;
  for (cq_ticks time = 0; file->note_count && time <= file->notes[file->note_count - 1].onset;
       time += CQ_QUARTER / 2) {
    const cq_midi_timing* timing = cq_midi_file_timing(file, time);
    const sheet_chord* truth = sheet_at(&piece->sheet, time);
    const bool changes = truth && (!last || !cq_chord_equals(last->chord, truth->chord));
    last = truth;
    if (time >= file->notes[0].onset && truth && truth->chord.quality != CQ_NO_CHORD &&
        (changes || (time - timing->bar_line) % cq_metre_bar(timing->metre) == 0)) {
      const int bass = source(handle, time);
      ++score->places;
      score->right +=
          bass >= 0 && (bass % 12 == truth->chord.root || bass % 12 == truth->chord.bass);
      sheet_roots |= 1U << truth->chord.root;
      bass_roots |= bass >= 0 ? 1U << (unsigned)(bass % 12) : 0;
    }
  }
  score->sheet_roots += __builtin_popcount(sheet_roots);
  score->bass_roots += __builtin_popcount(bass_roots);
}
