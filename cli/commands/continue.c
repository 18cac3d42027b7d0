#include "consequent/memory.h"
#include "files/files.h"
#include "hosting/plugin_options.h"
#include "midi/bars.h"
#include "midi/extension.h"
#include "terminal/console.h"
#include "terminal/options.h"
#include "terminal/progress.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

extern const cq_command cq_continue_command;

typedef struct {
  cq_plugin_options plugin;
  const char* output;
  char** inputs;
  size_t input_count;
  bool into_folder;
} request;

static int parse(int argc, char** argv, request* wanted)
{
  cq_plugin_options* plugin = &wanted->plugin;
  const cq_option options[] = {
      {"preset", .text = &plugin->preset},        {"network", .input = &plugin->network},
      {"chords", .text = &plugin->chords},        {"output", .output = &wanted->output},
      {"style", .each = cq_take_control, plugin}, {"bars", .each = cq_take_control, plugin},
      {"seed", .each = cq_take_control, plugin},  {"set", .each = cq_take_control, plugin}};
  const cq_command* self = &cq_continue_command;
  const int status = cq_read_options(self, argc, argv, options, CQ_COUNT(options));
  if (status) {
    return status;
  }
  wanted->inputs += optind;
  wanted->input_count = (size_t)(argc - optind);
  if (!wanted->input_count || !*wanted->output) {
    return cq_usage_error(self, "needs a MIDI file, and -o OUT");
  }
  struct stat output;
  wanted->into_folder = wanted->input_count > 1 || !*cq_base_name(wanted->output) ||
                        (!stat(wanted->output, &output) && S_ISDIR(output.st_mode));
  for (size_t i = 0; i < wanted->input_count; ++i) {
    for (size_t j = 0; j < i; ++j) {
      const char* name = cq_base_name(wanted->inputs[i]);
      if (!strcmp(name, cq_base_name(wanted->inputs[j]))) {
        return cq_usage_error(self, "two inputs would both be written as %s", name);
      }
    }
  }
  return CQ_EXIT_OK;
}

static bool sets_bars(const cq_plugin_options* options)
{
  bool sets = false;
  for (size_t i = 0; i < options->assignment_count; ++i) {
    sets |= !strcmp(options->assignments[i].symbol, "bars");
  }
  return sets;
}

// Typed chords begin on a bar line, so after a start in mid-bar they need a bar more.
static int fit_bars_to_chords(cq_host* host, const cq_plugin_options* options,
                              const cq_midi_file* file, cq_ticks start, const cq_progression* typed)
{
  if (sets_bars(options) && cq_host_get(host, "bars") > 0) {
    return CQ_EXIT_OK;
  }
  const cq_midi_timing* timing = cq_midi_file_timing(file, start);
  const int bars = typed->bars + ((start - timing->bar_line) % cq_metre_bar(timing->metre) != 0);
  cq_host_set(host, "bars", (float)bars);
  return bars > CQ_MOST_RECORDED_BARS
             ? cq_usage_error(&cq_continue_command,
                              "--chords needs %d bars, and at most %d are played", bars,
                              CQ_MOST_RECORDED_BARS)
             : CQ_EXIT_OK;
}

static int continue_file(cq_host* host, const cq_plugin_options* options, const char* input,
                         const char* output)
{
  cq_midi_file file;
  const char* fault = cq_midi_file_read(input, &file);
  if (fault) {
    return cq_fail(input, fault);
  }
  cq_progression typed;
  const cq_recording_request recording = {cq_continuation_start(&file),
                                          options->chords ? &typed : NULL, NULL};
  cq_continuation continuation = {0};
  cq_addition addition = {0};
  int status = cq_read_chords(options, &file, recording.start, &typed);
  status = status || !options->chords
               ? status
               : fit_bars_to_chords(host, options, &file, recording.start, &typed);
  status = status
               ? status
               : cq_fail_if(input, cq_record_continuation(host, &file, recording, &continuation));
  status = status ? status : cq_check_recording(host, input, &file, &continuation);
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

// Each file is played to a copy of this process. So the preset is learnt only once, and yet
// nothing of one file can reach the next.
static int continue_apart(cq_host* host, const cq_plugin_options* options, const char* input,
                          const char* folder)
{
  const pid_t child = fork();
  if (!child) {
    char* output = cq_format("%s/%s", folder, cq_base_name(input));
    _exit(output ? continue_file(host, options, input, output) : cq_fail(input, strerror(errno)));
  }
  int outcome = 0;
  if (child < 0 || waitpid(child, &outcome, 0) < 0) {
    return cq_fail(input, strerror(errno));
  }
  return WIFEXITED(outcome) ? WEXITSTATUS(outcome) : cq_fail(input, strsignal(WTERMSIG(outcome)));
}

static int continue_all(cq_host* host, const request* wanted)
{
  if (!wanted->into_folder) {
    return continue_file(host, &wanted->plugin, wanted->inputs[0], wanted->output);
  }
  const char* fault = cq_make_folder(wanted->output);
  if (fault) {
    return cq_fail(wanted->output, fault);
  }
  bool failed = false;
  for (size_t i = 0; i < wanted->input_count; ++i) {
    cq_show_progress(i, wanted->input_count);
    failed |=
        continue_apart(host, &wanted->plugin, wanted->inputs[i], wanted->output) != CQ_EXIT_OK;
  }
  cq_hide_progress();
  return failed ? CQ_EXIT_BAD_INPUT : CQ_EXIT_OK;
}

static int run(int argc, char** argv)
{
  request wanted = {.plugin.command = &cq_continue_command, .output = "", .inputs = argv};
  int status = parse(argc, argv, &wanted);
  if (status) {
    return status;
  }
  cq_host* host = cq_host_new();
  status = host ? cq_set_up_plugin(host, &wanted.plugin) : CQ_EXIT_BAD_INPUT;
  status = status ? status : continue_all(host, &wanted);
  cq_host_free(host);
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
            "                      have, or as a phrase\n" CQ_PLUGIN_OPTIONS_HELP
            "  --network FILE      Play the Ensemble texture with your own network\n"
            "  -o, --output OUT    The file or folder to write\n",
    .run = run,
    .choices = {{"--style", cq_style_names, CQ_FACTORY_STYLES}},
};
