// What is measured through the real plugin, with a clock around each run() and each work().

#include "consequent/base.h"
#include "lv2/names.h"
#include "memory/styles/style.h"
#include "production/composer.h"
#include "tests/bench/speed/speed.h"
#include "tests/hosts/support/bare.h"
#include "tests/hosts/support/snapshot.h"
#include "tests/support/corpus.h"
#include "tests/support/footprint.h"
#include "tests/support/test.h"

#include <stdio.h>
#include <stdlib.h>

enum {
  RATE = 48000,
  BLOCK = 64,
  FLOOD_BLOCKS = 3000,
  FLOOD_NOTES_A_SECOND = 1000,
  PIECES = 3,
  INSTANCES = 50,
  LEAST_REBUILD_PACE = 8000, // Notes a second
};

static const double phrase_seconds = 8;
static const double pause_seconds = 9; // Long enough to end the take

static struct {
  const LV2_Descriptor* real;
  LV2_Descriptor timed;
  double last_run_ms;
  double longest_job_ms;
} watch;

static void timed_run(LV2_Handle instance, uint32_t length)
{
  const double start = cpu_ms();
  watch.real->run(instance, length);
  watch.last_run_ms = cpu_ms() - start;
}

// As in a live host, the worker runs as soon as the block is over.
static void run_block(host* h)
{
  host_run_block(h, BLOCK);
  for (unsigned calls = atomic_exchange(&h->calls, 0); calls; --calls) {
    h->calls = 1;
    const double start = cpu_ms();
    host_work(h);
    const double spent = cpu_ms() - start;
    watch.longest_job_ms = CQ_MAX(watch.longest_job_ms, spent);
  }
}

// Returns the longest job.
static double run_for(host* h, double seconds)
{
  watch.longest_job_ms = 0;
  for (const double end = host_seconds(h) + seconds; host_seconds(h) < end;) {
    run_block(h);
  }
  return watch.longest_job_ms;
}

static double play_and_listen(host* h, music_kind kind)
{
  cq_corpus corpus = cq_corpus_open(unheard_set(kind));
  double longest = 0;
  for (size_t piece = 0; piece < PIECES; ++piece) {
    cq_midi_file file = cq_corpus_read(&corpus, piece * corpus.count / PIECES);
    transport_set_tempo(&h->transport, file.timings[0].tempo);
    const double start = host_seconds(h);
    for (size_t i = 0; i < file.note_count; ++i) {
      const cq_midi_note* note = &file.notes[i];
      const double onset = cq_midi_file_seconds(&file, note->onset);
      const double length = cq_midi_file_seconds(&file, note->onset + note->length) - onset;
      if (onset < phrase_seconds) {
        host_note(h, start + onset, 0.95 * length, note->pitch);
      }
    }
    const double job = run_for(h, phrase_seconds + pause_seconds);
    longest = CQ_MAX(longest, job);
    assert_true(h->output.count > h->input.count);
    host_forget_messages(h);
    cq_midi_file_free(&file);
  }
  cq_corpus_free(&corpus);
  return longest;
}

static double load_styles(host* h)
{
  const float before = host_get(h, "style");
  double longest = 0;
  for (int style = 0; style < CQ_FACTORY_STYLES; ++style) {
    host_set(h, "style", (float)(CQ_STYLE_FIRST_FACTORY + style));
    const double job = run_for(h, 0.2);
    longest = CQ_MAX(longest, job);
  }
  host_set(h, "style", before);
  return longest;
}

// At blend 1 and with Harmonise on. The first round also loads the network.
static void play_in_parts(host* h, double figures[FIGURES])
{
  static const char* const symbols[] = {"style", "texture", "blend", "bars", "harmonise"};
  float before[CQ_COUNT(symbols)];
  for (size_t i = 0; i < CQ_COUNT(symbols); ++i) {
    before[i] = host_get(h, symbols[i]);
  }
  host_set(h, "blend", 1);
  host_set(h, "bars", CQ_MOST_PHRASE_BARS);
  host_set(h, "harmonise", 1);
  for (int round = 0; round < 2 + CQ_FACTORY_STYLES; ++round) {
    host_set(h, "texture", round < 2 ? CQ_TEXTURE_ENSEMBLE : CQ_TEXTURE_AS_PLAYED);
    host_set(h, "style", round < 2 ? 0 : (float)(CQ_STYLE_FIRST_FACTORY + round - 2));
    const double loading = run_for(h, 0.1);
    host_set_text(h, host_seconds(h), CQ_COMMAND_URI, "trigger");
    const double job = run_for(h, 1);
    if (round) {
      figures[PARTS_JOB_MS] = CQ_MAX(figures[PARTS_JOB_MS], job);
    } else {
      figures[NETWORK_JOB_MS] = CQ_MAX(loading, job);
    }
  }
  for (size_t i = 0; i < CQ_COUNT(symbols); ++i) {
    host_set(h, symbols[i], before[i]);
  }
}

static double edit(host* h)
{
  static const char* const commands[] = {"make-style",    "undo", "forget",       "undo",
                                         "delete-take 1", "undo", "delete-take 1"};
  for (size_t i = 0; i < CQ_COUNT(commands); ++i) {
    host_set_text(h, host_seconds(h) + 0.02 * (double)i, CQ_COMMAND_URI, commands[i]);
  }
  return run_for(h, 0.15);
}

static int by_size(const void* a, const void* b)
{
  return (*(const double*)a > *(const double*)b) - (*(const double*)a < *(const double*)b);
}

// Returns the 99.9th percentile of run(), as a percentage of the block.
static double flood(host* h)
{
  static double runs[FLOOD_BLOCKS];
  cq_random random = {1};
  for (int n = 0; n < FLOOD_BLOCKS * BLOCK / RATE * FLOOD_NOTES_A_SECOND; ++n) {
    host_note(h, host_seconds(h) + (double)n / FLOOD_NOTES_A_SECOND, 0.005,
              (uint8_t)(36 + cq_random_below(&random, 60)));
  }
  for (size_t block = 0; block < FLOOD_BLOCKS; ++block) {
    run_block(h);
    runs[block] = watch.last_run_ms;
  }
  qsort(runs, FLOOD_BLOCKS, sizeof *runs, by_size);
  return 100 * runs[FLOOD_BLOCKS - FLOOD_BLOCKS / 1000 - 1] / (1000.0 * BLOCK / RATE);
}

void measure_plugin(music_kind kind, const cq_journal* journal, double figures[FIGURES])
{
  const double notes = (double)cq_journal_note_count(journal);
  snapshot session = {.count = 0};
  assert_int_equal(cq_journal_write(journal, snapshot_add(&session, CQ_MEMORY_URI)), CQ_OK);
  host* h = host_new((host_options){.kind = HOST_SPARE, .block = BLOCK, .rate = RATE});
  h->worker = WORKER_STALLED;
  watch.real = h->instance->lv2_descriptor;
  watch.timed = *watch.real;
  watch.timed.run = timed_run;
  h->instance->lv2_descriptor = &watch.timed;

  const double before = allocated_bytes();
  double start = cpu_ms();
  assert_int_equal(snapshot_restore(h, &session), LV2_STATE_SUCCESS);
  figures[RESTORE_RATE] = 1000 * notes / (cpu_ms() - start);
  figures[BYTES] = (allocated_bytes() - before) / notes;
  snapshot_free(&session);

  host_roll(h, 1);
  figures[PLAYING_JOB_MS] = play_and_listen(h, kind);
  start = cpu_ms();
  session = snapshot_save(h);
  figures[SAVE_MS] = cpu_ms() - start;
  snapshot_free(&session);

  play_in_parts(h, figures);
  host_set(h, "generate", 0);
  figures[STYLE_JOB_MS] = load_styles(h);
  figures[EDIT_JOB_MS] = edit(h);
  figures[REBUILD_JOB_MS] = run_for(h, notes / LEAST_REBUILD_PACE);
  host_set(h, "generate", 1);
  figures[RUN_PERCENT] = flood(h);
  host_free(h);
}

void report_empty_instances(void)
{
  // A host with a stand-in has read the plugin's description, but has not loaded its library.
  host* h = bare_new((host_options){0});
  const LV2_Feature* features[] = {&(LV2_Feature){LV2_URID__map, &h->map},
                                   &(LV2_Feature){LV2_WORKER__schedule, &h->schedule}, NULL};
  LilvInstance* instances[INSTANCES];
  double spent = 0;
  const double resident = resident_bytes();
  const double allocated = allocated_bytes();
  for (int n = 0; n < INSTANCES; ++n) {
    spent -= cpu_ms();
    instances[n] = lilv_plugin_instantiate(h->plugin, RATE, features);
    assert_non_null(instances[n]);
    lilv_instance_activate(instances[n]);
    spent += cpu_ms();
    if (n == 0 || n == INSTANCES - 1) {
      printf("Empty instances: %d in %.1f ms, %.1f MB resident and %.1f MB allocated\n", n + 1,
             spent, (resident_bytes() - resident) / 1e6, (allocated_bytes() - allocated) / 1e6);
    }
  }
  for (int n = 0; n < INSTANCES; ++n) {
    lilv_instance_free(instances[n]);
  }
  host_free(h);
}
