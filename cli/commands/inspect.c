#include "consequent/analysis.h"
#include "presets/preset.h"
#include "terminal/console.h"
#include "terminal/options.h"
#include "terminal/text.h"

#include <stdlib.h>

enum {
  KEYS = 24
};

// Leaves `key` with no confidence for a take that has no key, such as one of drums.
static cq_status find_key(cq_take take, cq_key* key)
{
  cq_played* played = calloc(take.count, sizeof(*played));
  cq_heard* heard = calloc(take.count, sizeof(*heard));
  double seconds = 0;
  for (size_t i = 0; played && i < take.count; ++i) {
    const cq_note* note = &take.notes[i];
    if (i > 0) {
      seconds += (double)(note->onset - note[-1].onset) * cq_seconds_per_tick(note[-1].tempo);
    }
    played[i] = (cq_played){*note, CQ_NOWHERE, seconds, (uint32_t)i};
  }
  const cq_status status =
      played && heard ? cq_analyze(played, take.count, heard, key) : CQ_NO_MEMORY;
  free(heard);
  free(played);
  return status;
}

static void print_take(cq_take take, size_t index, cq_key key)
{
  static const char* const origins[] = {"played", "kept", "rejected"};
  char name[CQ_KEY_NAME_SIZE];
  const cq_note* first = take.notes;
  printf("%zu\t%zu\t%s\t%d/%d\t%.4g\t%s\n", index + 1, take.count,
         key.confidence > 0 ? cq_key_name(key, name) : "-", first->metre.count, first->metre.unit,
         first->tempo, origins[take.origin]);
}

// Prints how many takes are in each key, the commonest key first.
static void print_keys(const cq_key keys[KEYS], size_t takes[KEYS])
{
  for (bool first = true;; first = false) {
    size_t best = 0;
    for (size_t i = 1; i < KEYS; ++i) {
      best = takes[i] > takes[best] ? i : best;
    }
    if (!takes[best]) {
      puts(first ? "-" : "");
      return;
    }
    char name[CQ_KEY_NAME_SIZE];
    printf("%s%s=%zu", first ? "" : " ", cq_key_name(keys[best], name), takes[best]);
    takes[best] = 0;
  }
}

static void begin_row(const char* bundle, cq_slot slot)
{
  cq_print_path_cell(bundle);
  printf("\t%s\t", cq_slot_names[slot]);
}

static const char* print_journal(const char* bundle, cq_slot slot, const cq_journal* journal,
                                 size_t size, bool each_take)
{
  cq_key keys[KEYS] = {0};
  size_t takes[KEYS] = {0};
  for (size_t i = 0; i < cq_journal_take_count(journal); ++i) {
    const cq_take take = cq_journal_take(journal, i);
    cq_key key = {0};
    const cq_status status = find_key(take, &key);
    if (status) {
      return cq_status_text(status);
    }
    if (each_take) {
      begin_row(bundle, slot);
      print_take(take, i, key);
    } else if (key.confidence > 0) {
      const size_t index = key.tonic * 2U + key.minor;
      keys[index] = key;
      ++takes[index];
    }
  }
  if (!each_take) {
    begin_row(bundle, slot);
    printf("%zu\t%zu\t%zu\t", cq_journal_take_count(journal), cq_journal_note_count(journal), size);
    print_keys(keys, takes);
  }
  return NULL;
}

static int inspect(const char* bundle, bool each_take)
{
  cq_preset preset;
  const char* fault = cq_preset_read(bundle, &preset);
  for (cq_slot slot = 0; !fault && slot < CQ_SLOT_COUNT; ++slot) {
    const size_t size = preset.stored[slot].size;
    fault = size ? print_journal(bundle, slot, preset.journals[slot], size, each_take) : NULL;
  }
  cq_preset_free(&preset);
  return cq_fail_if(bundle, fault);
}

static int run(const cq_command* self, int argc, char** argv)
{
  bool each_take = false;
  const cq_option options[] = {{"takes", .given = &each_take}};
  int status = cq_read_options(self, argc, argv, options, CQ_COUNT(options));
  if (status) {
    return status;
  }
  if (optind == argc) {
    return cq_usage_error(self, "needs a preset bundle");
  }
  puts(each_take ? "preset\tjournal\ttake\tnotes\tkey\tmetre\ttempo\torigin"
                 : "preset\tjournal\ttakes\tnotes\tbytes\tkeys");
  for (int i = optind; i < argc; ++i) {
    status |= inspect(argv[i], each_take);
  }
  return status;
}

const cq_command cq_inspect_command = {
    .name = "inspect",
    .summary = "Show the takes, notes, keys and size of a preset",
    .help = "Usage: consequent inspect [--takes] BUNDLE...\n"
            "\n"
            "Prints a row for each journal in a preset, its memory or its style: takes,\n"
            "notes, bytes, and how many takes are in each key.\n"
            "\n"
            "  --takes  Print a row for each take: notes, key, metre, tempo and origin\n",
    .run = run,
};
