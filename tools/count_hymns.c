// Counts the voicings of the hymns, which all harmony starts from.
//
// Each is taken in its main key throughout, so that a passing modulation counts as chromatic
// chords.

#include "memory/voicings.h"
#include "tests/support/heard_piece.h"
#include "tools/support/table.h"

#include <stdio.h>

enum {
  PER_LINE = 10
};

int main(void)
{
  cq_corpus corpus = cq_corpus_open("styles/hymns");
  cq_voicings* voicings = cq_voicings_new();
  cq_status status = voicings ? CQ_OK : CQ_NO_MEMORY;
  for (size_t index = 0; index < corpus.count && status == CQ_OK; ++index) {
    heard_piece piece = heard_piece_read(&corpus, index, false, TOUCH_AS_WRITTEN);
    for (size_t i = 0; i < piece.count; ++i) {
      piece.notes[i].key = piece.main_key;
      status = cq_first_fault(status, cq_voicings_learn(voicings, &piece.notes[i]));
    }
    status = cq_first_fault(status, cq_voicings_end_piece(voicings));
    heard_piece_free(&piece);
  }
  if (status == CQ_OK) {
    FILE* table = table_create("counterpoint/hymns", "count_hymns");
    const cq_voicing_counts* counts = cq_voicings_counts(voicings);
    for (size_t i = 0, written = 0; i < CQ_VOICING_COUNTS; ++i) {
      if (counts->all[i] > 0) {
        fprintf(table, "%zu,%.0f,%c", i, (double)counts->all[i], ++written % PER_LINE ? ' ' : '\n');
      }
    }
    table_close(table);
  }
  cq_voicings_free(voicings);
  cq_corpus_free(&corpus);
  return status != CQ_OK;
}
