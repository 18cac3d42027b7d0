#include "hosting/recording.h"
#include "terminal/console.h"
#include "terminal/options.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static int continue_file(const cq_recorder* recorder, const char* input, const char* output)
{
  cq_midi_file file;
  cq_continuation continuation = {0};
  cq_addition addition = {0};
  int status = cq_fail_if(input, cq_midi_file_read(input, &file));
  status = status ? status
                  : cq_record(recorder, input, &file, cq_continuation_start(&file), false,
                              &continuation);
  if (!status) {
    status = cq_fail_if(output, cq_continue_parts(&file, &continuation, &addition)
                                    ? cq_write_extension(output, &file, &addition)
                                    : cq_status_text(CQ_NO_MEMORY));
  }
  cq_addition_free(&addition);
  free(continuation.messages.items);
  cq_midi_file_free(&file);
  return status;
}

// Plays a file in a child process. That way the preset is learnt only once, and yet no file can
// affect the next.
static int continue_apart(const cq_recorder* recorder, const char* input, const char* folder)
{
  const pid_t child = fork();
  if (!child) {
    _exit(continue_file(recorder, input, cq_file_namef("%s/%s", folder, cq_base_name(input)).text));
  }
  int outcome = 0;
  if (child < 0 || waitpid(child, &outcome, 0) < 0) {
    return cq_fail(input, strerror(errno));
  }
  return WIFEXITED(outcome) ? WEXITSTATUS(outcome) : cq_fail(input, strsignal(WTERMSIG(outcome)));
}

static int continue_all(const cq_recorder* recorder, char** inputs, size_t count,
                        const char* output)
{
  struct stat about;
  if (count == 1 && *cq_base_name(output) && (stat(output, &about) || !S_ISDIR(about.st_mode))) {
    return continue_file(recorder, inputs[0], output);
  }
  if (cq_fail_if(output, cq_make_folder(output))) {
    return CQ_EXIT_BAD_INPUT;
  }
  bool failed = false;
  for (size_t i = 0; i < count; ++i) {
    cq_show_progress(i, count);
    failed |= continue_apart(recorder, inputs[i], output) != CQ_EXIT_OK;
  }
  cq_hide_progress();
  return failed ? CQ_EXIT_BAD_INPUT : CQ_EXIT_OK;
}

static int run(const cq_command* self, int argc, char** argv)
{
  cq_recorder recorder = {.command = self};
  const char* output = "";
  const cq_option options[] = {{"preset", .text = &recorder.preset},
                               {"network", .input = &recorder.network},
                               {"chords", .text = &recorder.chords},
                               {"output", .output = &output},
                               {"style", .each = cq_recorder_take_control, &recorder},
                               {"bars", .each = cq_recorder_take_control, &recorder},
                               {"seed", .each = cq_recorder_take_control, &recorder},
                               {"set", .each = cq_recorder_take_control, &recorder}};
  int status = cq_read_options(self, argc, argv, options, CQ_COUNT(options));
  if (!status && (optind == argc || !*output)) {
    return cq_usage_error(self, "needs a MIDI file, and -o OUT");
  }
  for (int i = optind; !status && i < argc; ++i) {
    for (int j = optind; j < i; ++j) {
      if (!strcmp(cq_base_name(argv[i]), cq_base_name(argv[j]))) {
        return cq_usage_error(self, "two inputs would both be written as %s",
                              cq_base_name(argv[i]));
      }
    }
  }
  status = status ? status : cq_recorder_open(&recorder);
  status =
      status ? status : continue_all(&recorder, argv + optind, (size_t)(argc - optind), output);
  cq_host_free(recorder.host);
  return status;
}

const cq_command cq_continue_command = {
    .name = "continue",
    .summary = "Continue MIDI files from where they end",
    .help = "Usage: consequent continue [OPTION]... IN.mid... -o OUT\n"
            "\n"
            "Plays each file to the plugin, and writes it again with a continuation on\n"
            "a new track for each part. That starts on the bar after the last note, or where\n"
            "the file ends if that is on a beat nearby, and comes to a close. With several\n"
            "inputs OUT is a folder, and no file affects another.\n"
            "\n"
            "  --bars N            Play N bars, up to 32; by default, as many as the chords\n"
            "                      have, or as a phrase\n" CQ_RECORDER_OPTIONS_HELP
            "  --network FILE      Play the Ensemble texture with your own network\n"
            "  -o, --output OUT    The file or folder to write\n",
    .run = run,
    .choices = {{"--style", cq_style_names, CQ_FACTORY_STYLES}},
};
