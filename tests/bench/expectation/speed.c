// CPU time and memory of expectation alone, as it learns the orchestral set.

#include "engine/support/array.h"
#include "tests/bench/expectation/bench.h"
#include "tests/support/corpus.h"

#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum {
  QUERIES = 50000
};

static double microseconds(void)
{
  return 1e6 * (double)clock() / CLOCKS_PER_SEC;
}

static double heap_bytes(void)
{
  const struct mallinfo2 heap = mallinfo2();
  return (double)(heap.uordblks + heap.hblkhd);
}

// Times one query and one push for each note of some folk songs.
static double time_queries(const cq_expectation* expectation, bool gaps)
{
  cq_corpus corpus = cq_corpus_open("china");
  const cq_expecting layers = {.memory = expectation};
  double spent = 0;
  size_t queries = 0;
  cq_history line;
  cq_history_start(&line, false);
  for (size_t piece = 0; piece < corpus.count && queries < QUERIES; piece++) {
    cq_midi_file file = cq_corpus_read(&corpus, piece);
    cq_heard* heard = hear_file(&file);
    const cq_ticks start = line.last.onset + CQ_QUARTER;
    cq_situation place = {.tonality = cq_tonality_told(heard[0].key)};
    spent -= microseconds();
    for (size_t n = 0; n < file.note_count; n++, queries++) {
      float probabilities[CQ_PITCHES];
      place.onset = start + heard[n].note.onset;
      place.in_bar = heard[n].note.in_bar;
      place.metre = heard[n].note.metre;
      if (gaps) {
        cq_expect_gap(&layers, &line, probabilities);
      } else {
        cq_expect_pitch(&layers, &line, &place, probabilities);
      }
      cq_history_push(&line, &place, heard[n].note.pitch);
    }
    spent += microseconds();
    free(heard);
    cq_midi_file_free(&file);
  }
  cq_corpus_free(&corpus);
  return spent / (double)queries;
}

void measure_speed(void)
{
  static const size_t sizes[] = {12000, 120000, 500000};
  puts("| Notes | Learning, µs a note | Bytes a note | Pitch query, µs | Onset query, µs | Style, "
       "kB |"
       "\n|---|---|---|---|---|---|");
  cq_corpus corpus = cq_corpus_open("ensemble");
  const double before = heap_bytes();
  cq_expectation* expectation = cq_expectation_new();
  need(expectation);
  double spent = 0;
  size_t notes = 0;
  for (size_t piece = 0, row = 0; piece < corpus.count && row < CQ_COUNT(sizes); piece++) {
    cq_midi_file file = cq_corpus_read(&corpus, piece);
    cq_heard* heard = hear_file(&file);
    spent -= microseconds();
    for (size_t n = 0; n < file.note_count && notes < sizes[row]; n++, notes++) {
      need(!cq_expectation_learn(expectation, &heard[n]));
    }
    need(!cq_expectation_end_piece(expectation));
    spent += microseconds();
    free(heard);
    cq_midi_file_free(&file);
    if (notes == sizes[row]) {
      printf("| %zu | %.1f | %.0f |", notes, spent / (double)notes,
             (heap_bytes() - before) / (double)notes);
      printf(" %.1f |", time_queries(expectation, false));
      printf(" %.1f |", time_queries(expectation, true));
      cq_bytes style = {0};
      cq_expectation_write(expectation, 2, &style);
      printf(" %zu |\n", style.size / 1000);
      free(style.data);
      row++;
    }
  }
  cq_expectation_free(expectation);
  cq_corpus_free(&corpus);
}
