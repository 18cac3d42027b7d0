#include "consequent/base.h"
#include "midi/transcribe.h"
#include "terminal/console.h"
#include "terminal/options.h"

#include <stdlib.h>

static int run(const cq_command* self, int argc, char** argv)
{
  const int status = cq_read_options(self, argc, argv, NULL, 0);
  if (status) {
    return status;
  }
  if (argc - optind != 1) {
    return cq_usage_error(self, "give one MIDI file");
  }
  const char* path = argv[optind];
  cq_midi_file file;
  const char* cause = cq_midi_file_read(path, &file);
  if (cause) {
    return cq_fail(path, cause);
  }
  size_t count = 0;
  cq_tap* taps = cq_tap_file(&file, NULL, &count);
  cq_midi_file_free(&file);
  if (!taps) {
    return cq_fail(path, cq_status_text(CQ_NO_MEMORY));
  }
  puts("seconds\tis_downbeat");
  for (size_t i = 0; i < count; ++i) {
    printf("%.6f\t%d\n", taps[i].seconds, taps[i].downbeat);
  }
  free(taps);
  return CQ_EXIT_OK;
}

const cq_command cq_beats_command = {
    .name = "beats",
    .summary = "Tap the beat of a performance, as if live",
    .help = "Usage: consequent beats FILE\n"
            "\n"
            "Prints a table of beats: seconds, is_downbeat. The file's bars and beats are\n"
            "ignored, and each beat is decided from what was played up to its own time.\n",
    .run = run,
};
