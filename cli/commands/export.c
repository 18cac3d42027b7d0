#include "consequent/base.h"
#include "consequent/midi.h"
#include "files/files.h"
#include "presets/preset.h"
#include "terminal/console.h"
#include "terminal/options.h"

#include <stdlib.h>
#include <string.h>

extern const cq_command cq_export_command;

static void put_journal(cq_passages* out, const cq_journal* journal, cq_slot slot)
{
  for (size_t i = 0; i < cq_journal_take_count(journal); ++i) {
    const cq_take take = cq_journal_take(journal, i);
    if (take.origin != CQ_ORIGIN_REJECTED) {
      char title[64];
      snprintf(title, sizeof(title), "%s, take %zu", cq_slot_name(slot), i + 1);
      cq_passages_add(out, take.notes, take.count, title);
    }
  }
}

static int export_journals(const char* bundle, const char* only, const char* output)
{
  cq_preset preset;
  cq_journal* journals[CQ_SLOT_COUNT] = {0};
  const char* fault = cq_preset_read(bundle, &preset);
  fault = fault ? fault : cq_preset_journals(&preset, journals);
  cq_preset_free(&preset);
  cq_passages out;
  cq_passages_begin(&out);
  for (cq_slot slot = 0; slot < CQ_SLOT_COUNT; ++slot) {
    if (!fault && (!only || !strcmp(only, cq_slot_name(slot)))) {
      put_journal(&out, journals[slot], slot);
    }
    cq_journal_free(journals[slot]);
  }
  fault = fault || !out.notes.failed ? fault : cq_status_text(CQ_NO_MEMORY);
  if (fault || !out.end) {
    free(out.notes.items);
    free(out.writer.bytes.data);
    return cq_fail(bundle, fault ? fault : "it holds no notes to export");
  }
  cq_passages_end(&out, "Takes");
  fault = cq_write_bytes(output, &out.writer.bytes);
  return cq_fail_if(output, fault);
}

static int run(int argc, char** argv)
{
  const char* only = NULL;
  const char* output = "";
  const cq_option options[] = {{"journal", .text = &only}, {"output", .output = &output}};
  const int status = cq_read_options(&cq_export_command, argc, argv, options, CQ_COUNT(options));
  if (status) {
    return status;
  }
  if (optind + 1 != argc || !*output) {
    return cq_usage_error(&cq_export_command, "needs one preset bundle, and -o OUT.mid");
  }
  if (only && strcmp(only, cq_slot_name(CQ_SLOT_MEMORY)) != 0 &&
      strcmp(only, cq_slot_name(CQ_SLOT_OWN_STYLE)) != 0) {
    return cq_usage_error(&cq_export_command, "--journal takes memory or style");
  }
  return export_journals(argv[optind], only, output);
}

const cq_command cq_export_command = {
    .name = "export",
    .summary = "Write what a preset has heard as a MIDI file",
    .help = "Usage: consequent export [--journal NAME] BUNDLE -o OUT.mid\n"
            "\n"
            "Writes a preset's takes one after another, as they were played, each from a\n"
            "bar line with a marker. Rejected suggestions are left out.\n"
            "\n"
            "  --journal NAME        Only the memory, or only the style\n"
            "  -o, --output OUT.mid  The file to write\n",
    .run = run,
};
