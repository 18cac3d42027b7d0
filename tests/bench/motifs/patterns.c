// Three-layer precision, recall and F1 on the patterns set: notes within occurrences, occurrences
// within patterns, and patterns within a piece, each paired with its best match.

#include "tests/bench/motifs/motifs.h"

#include "consequent/base.h"
#include "files/files.h"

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
static cq_patterns read_truth(const char* path, const cq_midi_file* file, const cq_score* score)
{
  char* name = cq_format("%.*s.patterns.tsv", (int)strlen(path) - 4, path);
  FILE* stream = name ? fopen(name, "r") : NULL;
  cq_patterns truth = {0};
  char line[256];
  char last[256] = "";
  long last_occurrence = 0;
  if (!stream || !fgets(line, sizeof line, stream)) {
    abort();
  }
  for (bool more = true; more;) {
    more = fgets(line, sizeof line, stream);
    char* cell = more ? strchr(line, '\t') : line;
    *cell = 0;
    const long occurrence = more ? strtol(cell + 1, &cell, 10) : 0;
    if (*last && (occurrence != last_occurrence || strcmp(line, last) != 0)) {
      cq_patterns_end_occurrence(&truth, (cq_occurrence){0});
    }
    if (*last && strcmp(line, last) != 0) {
      cq_patterns_end_pattern(&truth, CQ_PATTERN_LINE, 1);
    }
    if (more) {
      const long onset = strtol(cell, &cell, 10);
      cq_patterns_add_note(&truth, note_at(file, score, onset, strtol(cell, NULL, 10)));
    }
    memcpy(last, line, sizeof last);
    last_occurrence = occurrence;
  }
  fclose(stream);
  free(name);
  return truth;
}

// Compares an item of the truth with one that was found.
typedef double likeness(const cq_patterns* const lists[2], const uint32_t items[2]);

static ratios best_matches(const cq_patterns* const lists[2], const cq_range ranges[2],
                           likeness* compare)
{
  double means[2] = {0};
  for (int side = 0; side < 2; ++side) {
    uint32_t items[2];
    for (items[side] = ranges[side].begin; items[side] < ranges[side].end; ++items[side]) {
      double best = 0;
      for (items[!side] = ranges[!side].begin; items[!side] < ranges[!side].end; ++items[!side]) {
        best = fmax(best, compare(lists, items));
      }
      means[side] += best / cq_range_size(ranges[side]);
    }
  }
  return (ratios){means[1], means[0]};
}

static double of_occurrences(const cq_patterns* const lists[2], const uint32_t items[2])
{
  const cq_range a = lists[0]->occurrences[items[0]].notes;
  const cq_range b = lists[1]->occurrences[items[1]].notes;
  double shared = 0;
  for (uint32_t i = a.begin, j = b.begin; i < a.end && j < b.end;) {
    const uint32_t ours = lists[0]->notes[i];
    const uint32_t theirs = lists[1]->notes[j];
    shared += ours == theirs;
    i += ours <= theirs;
    j += theirs <= ours;
  }
  return 2 * shared / (cq_range_size(a) + cq_range_size(b));
}

static double of_patterns(const cq_patterns* const lists[2], const uint32_t items[2])
{
  const cq_range ranges[] = {lists[0]->patterns[items[0]].occurrences,
                             lists[1]->patterns[items[1]].occurrences};
  return f1(best_matches(lists, ranges, of_occurrences));
}

void bench_patterns(void)
{
  cq_corpus corpus = cq_corpus_open("patterns");
  double sums[2] = {0};
  puts("piece\tmotifs\tprecision\trecall\tf1");
  for (size_t i = 0; i < corpus.count; ++i) {
    cq_midi_file file = cq_corpus_read(&corpus, i);
    ranked_piece ranked = rank_piece(&file);
    cq_patterns truth = read_truth(corpus.paths[i], &file, &ranked.heard.score);
    const ratios layers = best_matches(
        (const cq_patterns*[]){&truth, &ranked.list},
        (cq_range[]){{0, (uint32_t)truth.count}, {0, (uint32_t)ranked.list.count}}, of_patterns);
    printf("%s\t%zu\t%.3f\t%.3f\t%.3f\n", cq_base_name(corpus.paths[i]), ranked.list.count,
           layers.precision, layers.recall, f1(layers));
    sums[strstr(cq_base_name(corpus.paths[i]), "-poly") != NULL] += f1(layers);
    cq_patterns_free(&truth);
    ranked_piece_free(&ranked);
    cq_midi_file_free(&file);
  }
  printf("mean F1: polyphonic %.3f, monophonic %.3f\n", 2 * sums[1] / (double)corpus.count,
         2 * sums[0] / (double)corpus.count);
  cq_corpus_free(&corpus);
}
