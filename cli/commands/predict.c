#include "analysis/prediction.h"
#include "files/files.h"
#include "presets/layers.h"
#include "terminal/console.h"
#include "terminal/options.h"
#include "terminal/text.h"

#include <inttypes.h>
#include <math.h>

static int predict(cq_predictor* predictor, const char* path, bool distribution)
{
  cq_midi_file file;
  const char* cause = cq_midi_file_read(path, &file);
  for (size_t n = 0; !cause && n < file.note_count; n++) {
    float probabilities[CQ_PITCHES];
    cause = cq_cause_of(cq_predict_note(predictor, &file, n, probabilities));
    if (cause) {
      break;
    }
    const cq_midi_note* note = &file.notes[n];
    cq_print_path_cell(path);
    printf("\t%" PRId64 "\t%d\t%.6f", note->file_onset, note->pitch,
           0 - log2((double)probabilities[note->pitch]));
    for (int pitch = 0; distribution && pitch < CQ_PITCHES; pitch++) {
      printf("\t%.8g", (double)probabilities[pitch]);
    }
    putchar('\n');
  }
  cq_midi_file_free(&file);
  return cq_fail_if(path, cause);
}

static int predict_all(cq_layers layers, char* const* paths, int count, bool distribution)
{
  cq_predictor* predictor = cq_predictor_new(layers);
  if (!predictor) {
    return cq_fail(paths[0], cq_status_text(CQ_NO_MEMORY));
  }
  fputs("file\tonset_ticks\tpitch\tbits", stdout);
  for (int pitch = 0; distribution && pitch < CQ_PITCHES; pitch++) {
    printf("\tp%d", pitch);
  }
  putchar('\n');
  int status = CQ_EXIT_OK;
  for (int n = 0; n < count; n++) {
    status |= predict(predictor, paths[n], distribution);
  }
  cq_predictor_free(predictor);
  return status;
}

static int run(const cq_command* self, int argc, char** argv)
{
  const char* preset = NULL;
  const char* style_name = NULL;
  bool distribution = false;
  const cq_option options[] = {{"preset", .text = &preset},
                               {"style", .text = &style_name},
                               {"distribution", .given = &distribution}};
  int status = cq_read_options(self, argc, argv, options, CQ_COUNT(options));
  if (status) {
    return status;
  }
  if (optind == argc) {
    return cq_usage_error(self, "no MIDI file given");
  }
  cq_loaded_layers loaded;
  status = cq_load_layers(self, preset, style_name, &loaded);
  status = status ? status : predict_all(loaded.layers, argv + optind, argc - optind, distribution);
  cq_free_layers(&loaded);
  return status;
}

const cq_command cq_predict_command = {
    .name = "predict",
    .summary = "Show how surprising each note of MIDI files is",
    .help = "Usage: consequent predict [--preset BUNDLE] [--style NAME] [--distribution]\n"
            "                          FILE...\n"
            "\n"
            "Prints a row for each note: file, onset_ticks, pitch and bits, which is -log2 of\n"
            "the probability that its pitch was given. That rests on the note's onset and on\n"
            "the notes before it, a chord counting from the bottom up. No file affects\n"
            "another.\n"
            "\n"
            "  --preset BUNDLE  Know what this preset has learnt\n"
            "  --style NAME     Know this factory style, in place of the preset's own\n"
            "  --distribution   Add the probability of every pitch, as p0 to p127\n",
    .run = run,
    .choices = {{"--style", cq_style_names, CQ_FACTORY_STYLES}},
};
