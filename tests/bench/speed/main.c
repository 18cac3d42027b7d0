// speed [lines|polyphony|piano [NOTES]]: the table of docs/internals/speed.md, or some of its
// columns.

#include "tests/bench/speed/speed.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
  SIZES = 3,
  ROUNDS = 3, // They do the same work, so what is slower in one was slowed from outside
};

static const char* const kind_names[KINDS] = {"lines", "polyphony", "piano"};

static const struct {
  const char* name;
  int decimals;
} rows[FIGURES] = {
    [RESTORE_RATE] = {"Notes learnt a second, restoring", 0},
    [REHEARING_RATE] = {"… if another version's listener heard them", 0},
    [CHAIN_RATE] = {"… by the Markov chain", 0},
    [BYTES] = {"Bytes a note", 0},
    [CHAIN_BYTES] = {"… in the Markov chain", 0},
    [PHRASE_MS] = {"A phrase with an ending, ms", 1},
    [LATE_PHRASE_MS] = {"… with working memory full", 1},
    [CHAIN_PHRASE_MS] = {"… 32 pitches from the Markov chain", 3},
    [PHRASE_NOTES] = {"Notes in that phrase", 0},
    [PLAYING_JOB_MS] = {"Longest job, ms: listening and answering", 1},
    [PARTS_JOB_MS] = {"… eight bars in each style, and of the ensemble", 1},
    [NETWORK_JOB_MS] = {"… loading the ensemble's network, once", 1},
    [STYLE_JOB_MS] = {"… loading a factory style", 1},
    [EDIT_JOB_MS] = {"… editing and undoing", 1},
    [REBUILD_JOB_MS] = {"… learning everything again", 1},
    [SAVE_MS] = {"Saving, ms", 0},
    [SNAPSHOT_MS] = {"… the copy, for which the worker waits", 1},
    [RUN_PERCENT] = {"`run()`, 99.9th percentile, % of a block", 1},
};

double cpu_ms(void)
{
  struct timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return 1e3 * (double)now.tv_sec + (double)now.tv_nsec / 1e6;
}

// Returns the seconds that a journal takes to hear the notes.
static double hear_again(const cq_journal* journal)
{
  cq_journal* again = cq_journal_new();
  const double start = cpu_ms();
  for (size_t t = 0; t < cq_journal_take_count(journal); ++t) {
    const cq_take take = cq_journal_take(journal, t);
    if (!again || cq_journal_add_take(again, take.notes, take.count, take.origin) != CQ_OK) {
      abort();
    }
  }
  const double seconds = (cpu_ms() - start) / 1000;
  cq_journal_free(again);
  return seconds;
}

static void measure(music_kind kind, size_t notes, double figures[FIGURES])
{
  cq_journal* journal = gather_music(kind, notes);
  measure_chain(journal, figures);
  const double start = cpu_ms();
  cq_journal* copy = cq_journal_snapshot(journal, NULL, 0);
  figures[SNAPSHOT_MS] = cpu_ms() - start;
  cq_journal_free(copy);
  measure_plugin(kind, journal, figures);
  figures[REHEARING_RATE] = 1 / (1 / figures[RESTORE_RATE] + hear_again(journal) / (double)notes);
  cq_memory* memory = cq_memory_new(journal);
  if (!memory) {
    abort();
  }
  measure_phrases(kind, memory, figures);
  cq_memory_free(memory);
}

static void measure_best(music_kind kind, size_t notes, double best[FIGURES])
{
  for (int round = 0; round < ROUNDS; ++round) {
    double figures[FIGURES] = {0};
    measure(kind, notes, figures);
    for (figure row = 0; row < FIGURES; ++row) {
      const bool rate = row <= CHAIN_RATE;
      const bool better = rate ? figures[row] > best[row] : figures[row] < best[row];
      best[row] = !round || better ? figures[row] : best[row];
    }
  }
}

static void print_table(music_kind kind, const size_t* sizes, size_t count)
{
  double figures[SIZES][FIGURES] = {{0}};
  printf("\n| Notes of %s |", kind_names[kind]);
  for (size_t n = 0; n < count; ++n) {
    measure_best(kind, sizes[n], figures[n]);
    printf(" %zu |", sizes[n]);
  }
  printf("\n|---|%.*s\n", 4 * (int)count, "---|---|---|");
  for (figure row = 0; row < FIGURES; ++row) {
    printf("| %s |", rows[row].name);
    for (size_t n = 0; n < count; ++n) {
      printf(" %.*f |", rows[row].decimals, figures[n][row]);
    }
    putchar('\n');
  }
  if (count == SIZES) {
    printf("\nWith ten times the memory, a phrase takes %.2f times as long.\n",
           figures[1][PHRASE_MS] / figures[0][PHRASE_MS]);
  }
}

int main(int argc, char** argv)
{
  setenv("CMOCKA_TEST_ABORT", "1", 1);
  size_t sizes[SIZES] = {12000, 120000, CQ_MOST_JOURNAL_NOTES};
  sizes[0] = argc > 2 ? strtoul(argv[2], NULL, 10) : sizes[0];
  music_kind chosen = 0;
  while (argc > 1 && chosen < KINDS && strcmp(argv[1], kind_names[chosen]) != 0) {
    ++chosen;
  }
  if (argc > 3 || chosen == KINDS || !sizes[0] || sizes[0] > CQ_MOST_JOURNAL_NOTES) {
    fputs("Usage: speed [lines|polyphony|piano [NOTES]]\n", stderr);
    return 2;
  }
  report_empty_instances();
  for (music_kind kind = chosen; kind < (argc > 1 ? chosen + 1 : KINDS); ++kind) {
    print_table(kind, sizes, argc > 2 ? 1 : SIZES);
  }
  return 0;
}
