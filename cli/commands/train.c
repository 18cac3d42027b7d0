#include "files/inputs.h"
#include "midi/midi_search.h"
#include "midi/transcribe.h"
#include "presets/preset.h"
#include "terminal/console.h"
#include "terminal/options.h"
#include "terminal/text.h"

#include <sys/stat.h>

static const char* cause_of(cq_status status)
{
  return status == CQ_FULL ? "the style would pass its limit of 500,000 notes"
                           : cq_cause_of(status);
}

// A host's preset may hold a memory beside its style. Both go into the new style.
static const char* start_from(const char* base, cq_preset* preset)
{
  const char* fault = cq_preset_read(base, preset);
  for (size_t i = 0; !fault && i < cq_journal_take_count(preset->journals[CQ_SLOT_MEMORY]); ++i) {
    const cq_take take = cq_journal_take(preset->journals[CQ_SLOT_MEMORY], i);
    fault = cause_of(cq_journal_add_take(preset->journals[CQ_SLOT_OWN_STYLE], take.notes,
                                         take.count, take.origin));
  }
  cq_settings_put(&preset->settings, "style", CQ_STYLE_OWN);
  return fault;
}

static int add_pieces(cq_journal* style, cq_midi_search* search)
{
  for (size_t i = 0; i < search->count; ++i) {
    cq_show_progress(i, search->count);
    cq_midi_file file;
    const char* unfit = cq_midi_file_read(search->paths[i], &file);
    const char* fault = NULL;
    if (cq_is_out_of_memory(unfit)) {
      fault = unfit;
    } else if (unfit || !file.note_count) {
      cq_midi_search_skip(search, search->paths[i], unfit ? unfit : "it has no notes");
    } else {
      fault = cause_of(cq_add_piece(style, &file));
    }
    cq_midi_file_free(&file);
    if (fault) {
      return cq_fail(search->paths[i], fault);
    }
  }
  cq_hide_progress();
  return CQ_EXIT_OK;
}

static int train(cq_midi_search* search, cq_preset* preset, const char* output, bool in_place)
{
  cq_journal* style = preset->journals[CQ_SLOT_OWN_STYLE];
  const size_t earlier_takes = cq_journal_take_count(style);
  if (add_pieces(style, search)) {
    return cq_fail(output, "not written");
  }
  const size_t pieces = cq_journal_take_count(style) - earlier_takes;
  if (!pieces) {
    return cq_fail(output, "not written, as no MIDI file with notes was found");
  }
  const char* fault = cq_preset_write(output, preset, in_place);
  if (fault) {
    return cq_fail(output, fault);
  }
  cq_print_text(stderr, output);
  fprintf(stderr, ": learnt %zu file%s and skipped %zu; the style holds %zu notes\n", pieces,
          pieces == 1 ? "" : "s", search->skipped, cq_journal_note_count(style));
  return CQ_EXIT_OK;
}

static bool is_same_folder(const char* a, const char* b)
{
  struct stat left;
  struct stat right;
  return !stat(a, &left) && !stat(b, &right) && left.st_dev == right.st_dev &&
         left.st_ino == right.st_ino;
}

static int run(const cq_command* self, int argc, char** argv)
{
  const char* base = NULL;
  const char* output = "";
  const cq_option options[] = {{"preset", .text = &base}, {"output", .output = &output}};
  int status = cq_read_options(self, argc, argv, options, CQ_COUNT(options));
  if (status) {
    return status;
  }
  if (optind == argc || !*output) {
    return cq_usage_error(self, "needs files or folders, and -o NAME.lv2");
  }
  cq_preset preset;
  status = cq_fail_if(base ? base : output, start_from(base, &preset));
  // Adding to a preset is the one case in which a command changes what it has read. Its memory
  // has gone into the style, and would be learnt twice if it stayed as well.
  const bool in_place = base && is_same_folder(base, output);
  if (in_place) {
    cq_forget_inputs();
  }
  cq_midi_search search = {0};
  status = status ? status : cq_midi_search_add(&search, argv + optind, (size_t)(argc - optind));
  status = status ? status : train(&search, &preset, output, in_place);
  cq_midi_search_free(&search);
  cq_preset_free(&preset);
  return status;
}

const cq_command cq_train_command = {
    .name = "train",
    .summary = "Learn a style from MIDI files, as a preset that hosts list",
    .help = "Usage: consequent train [--preset BUNDLE] FILE-OR-FOLDER... -o NAME.lv2\n"
            "\n"
            "Learns each MIDI file as a piece of its own, and writes the style as a preset\n"
            "called NAME. Hosts list it once it is in ~/.lv2. Folders are searched all the\n"
            "way down, and each file that is skipped is named with the reason.\n"
            "\n"
            "  --preset BUNDLE        Add to what this preset holds, keeping its controls\n"
            "  -o, --output NAME.lv2  The bundle to write, or whose style to replace\n",
    .run = run,
};
