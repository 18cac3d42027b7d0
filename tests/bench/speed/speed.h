// The parts of the speed table. All times are CPU time of the calling thread.

#ifndef CQ_TESTS_BENCH_SPEED_SPEED_H
#define CQ_TESTS_BENCH_SPEED_SPEED_H

#include "memory/memory.h"

typedef enum {
  LINES,
  POLYPHONY,
  PIANO,
  KINDS
} music_kind;

typedef enum {
  RESTORE_RATE, // The rates come first. For the others, less is better
  REHEARING_RATE,
  CHAIN_RATE,
  BYTES,
  CHAIN_BYTES,
  PHRASE_MS,
  LATE_PHRASE_MS,
  CHAIN_PHRASE_MS,
  PHRASE_NOTES,
  PLAYING_JOB_MS,
  PARTS_JOB_MS,
  NETWORK_JOB_MS,
  STYLE_JOB_MS,
  EDIT_JOB_MS,
  REBUILD_JOB_MS,
  SAVE_MS,
  SNAPSHOT_MS,
  RUN_PERCENT,
  FIGURES
} figure;

double cpu_ms(void);

// So many notes of the corpora, each piece a take with its place in the song.
cq_journal* gather_music(music_kind kind, size_t notes);

// The set that is played to a memory of this kind, which holds none of it.
const char* unheard_set(music_kind kind);

// Each fills in its own figures.
void measure_chain(const cq_journal* journal, double figures[FIGURES]);
void measure_phrases(music_kind kind, const cq_memory* memory, double figures[FIGURES]);
void measure_plugin(music_kind kind, const cq_journal* journal, double figures[FIGURES]);

void report_empty_instances(void);

#endif
