// Three-layer precision, recall and F1 on the patterns set: notes within occurrences, occurrences
// within patterns, and patterns within a piece, each paired with its best match.

#include "tests/bench/motifs/motifs.h"

#include "consequent/base.h"
#include "files/files.h"
#include "motifs/motif_list.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  double precision;
  double recall;
} ratios;

static double f1(ratios both)
{
  return both.precision > 0 ? 2 * both.precision * both.recall / (both.precision + both.recall) : 0;
}

static uint32_t note_at(const cq_midi_file* file, const cq_score* score, long onset, long pitch)
{
  for (uint32_t i = 0; i < score->count; ++i) {
    if (file->notes[score->notes[i].tag].file_onset == onset && score->notes[i].pitch == pitch) {
      return i;
    }
  }
  return UINT32_MAX;
}

// Rows of one pattern, and of one occurrence, stand together.
static cq_motif_list read_truth(const char* path, const cq_midi_file* file, const cq_score* score)
{
  char* name = cq_format("%.*s.patterns.tsv", (int)strlen(path) - 4, path);
  FILE* stream = name ? fopen(name, "r") : NULL;
  cq_motif_list truth = {0};
  char line[256];
  char last[256] = "";
  long last_occurrence = 0;
  if (!stream || !fgets(line, sizeof line, stream)) {
    abort();
  }
  cq_occurrence* own = NULL;
  while (fgets(line, sizeof line, stream)) {
    char* cell = strchr(line, '\t');
    *cell = 0;
    const long occurrence = strtol(cell + 1, &cell, 10);
    const bool fresh = strcmp(line, last) != 0;
    if (fresh && own) {
      cq_end_motif(&truth);
    }
    if (fresh) {
      cq_begin_motif(&truth, CQ_MOTIF_LINE, 1);
    }
    if (fresh || occurrence != last_occurrence) {
      own = cq_add_occurrence(&truth, score->count, 0, (cq_transformation){0});
    }
    if (!own) {
      abort();
    }
    const long onset = strtol(cell, &cell, 10);
    own->notes[own->count++] = note_at(file, score, onset, strtol(cell, NULL, 10));
    memcpy(last, line, sizeof last);
    last_occurrence = occurrence;
  }
  cq_end_motif(&truth);
  fclose(stream);
  free(name);
  return truth;
}

// Compares an item of the truth with one that was found, each given by its list and its place.
typedef double likeness(const void* const lists[2], const size_t items[2]);

static ratios best_matches(const void* const lists[2], const size_t counts[2], likeness* compare)
{
  double means[2] = {0};
  for (int side = 0; side < 2; ++side) {
    size_t items[2];
    for (items[side] = 0; items[side] < counts[side]; ++items[side]) {
      double best = 0;
      for (items[!side] = 0; items[!side] < counts[!side]; ++items[!side]) {
        best = fmax(best, compare(lists, items));
      }
      means[side] += best / (double)counts[side];
    }
  }
  return (ratios){means[1], means[0]};
}

static double of_occurrences(const void* const lists[2], const size_t items[2])
{
  const cq_occurrence* a = (const cq_occurrence*)lists[0] + items[0];
  const cq_occurrence* b = (const cq_occurrence*)lists[1] + items[1];
  double shared = 0;
  for (uint32_t i = 0, j = 0; i < a->count && j < b->count;) {
    const uint32_t ours = a->notes[i];
    const uint32_t theirs = b->notes[j];
    shared += ours == theirs;
    i += ours <= theirs;
    j += theirs <= ours;
  }
  return 2 * shared / (a->count + b->count);
}

static double of_patterns(const void* const lists[2], const size_t items[2])
{
  const cq_found_motif* a = (const cq_found_motif*)lists[0] + items[0];
  const cq_found_motif* b = (const cq_found_motif*)lists[1] + items[1];
  return f1(best_matches((const void*[]){a->occurrences, b->occurrences},
                         (size_t[]){a->count, b->count}, of_occurrences));
}

void bench_patterns(void)
{
  cq_corpus corpus = cq_corpus_open("patterns");
  double sums[2] = {0};
  puts("piece\tmotifs\tprecision\trecall\tf1");
  for (size_t i = 0; i < corpus.count; ++i) {
    cq_midi_file file = cq_corpus_read(&corpus, i);
    ranked_piece ranked = rank_piece(&file);
    cq_motif_list truth = read_truth(corpus.paths[i], &file, &ranked.heard.score);
    const ratios layers = best_matches((const void*[]){truth.motifs, ranked.list.motifs},
                                       (size_t[]){truth.count, ranked.list.count}, of_patterns);
    printf("%s\t%zu\t%.3f\t%.3f\t%.3f\n", cq_base_name(corpus.paths[i]), ranked.list.count,
           layers.precision, layers.recall, f1(layers));
    sums[strstr(cq_base_name(corpus.paths[i]), "-poly") != NULL] += f1(layers);
    cq_motif_list_free(&truth);
    ranked_piece_free(&ranked);
    cq_midi_file_free(&file);
  }
  printf("mean F1: polyphonic %.3f, monophonic %.3f\n", 2 * sums[1] / (double)corpus.count,
         2 * sums[0] / (double)corpus.count);
  cq_corpus_free(&corpus);
}
