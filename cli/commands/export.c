#include "presets/preset.h"
#include "terminal/console.h"
#include "terminal/options.h"

#include <stdlib.h>

// Exports the journal in the slot `only`, or both if that is CQ_SLOT_COUNT.
static int export_journals(const cq_preset* preset, const char* bundle, uint32_t only,
                           const char* output)
{
  cq_passages* out = cq_passages_new();
  bool empty = true;
  for (cq_slot slot = 0; slot < CQ_SLOT_COUNT; ++slot) {
    for (size_t i = 0; i < cq_journal_take_count(preset->journals[slot]); ++i) {
      const cq_take take = cq_journal_take(preset->journals[slot], i);
      if (take.origin != CQ_ORIGIN_REJECTED && (only == slot || only == CQ_SLOT_COUNT)) {
        char title[64];
        snprintf(title, sizeof(title), "%s, take %zu", cq_slot_names[slot], i + 1);
        cq_passages_add(out, take.notes, take.count, title);
        empty = false;
      }
    }
  }
  cq_bytes file = cq_passages_finish(out, "Takes");
  if (empty) {
    free(file.data);
    return cq_fail(bundle, "it holds no notes to export");
  }
  return cq_fail_if(output, cq_write_bytes(output, &file));
}

static int run(const cq_command* self, int argc, char** argv)
{
  uint32_t only = CQ_SLOT_COUNT;
  const char* output = "";
  const cq_option options[] = {{"journal", &only, .words = cq_slot_names},
                               {"output", .output = &output}};
  int status = cq_read_options(self, argc, argv, options, CQ_COUNT(options));
  if (status) {
    return status;
  }
  if (optind + 1 != argc || !*output) {
    return cq_usage_error(self, "needs one preset bundle, and -o OUT.mid");
  }
  cq_preset preset;
  status = cq_fail_if(argv[optind], cq_preset_read(argv[optind], &preset));
  status = status ? status : export_journals(&preset, argv[optind], only, output);
  cq_preset_free(&preset);
  return status;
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
