#include "consequent/memory.h"
#include "files/files.h"
#include "hosting/controls.h"
#include "hosting/recording.h"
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
  char symbol[CQ_SYMBOL_SIZE];
  const char* text;
} assignment;

typedef struct {
  const char* preset;
  const char* network;
  const char* output;
  assignment assignments[CQ_MOST_SETTINGS];
  size_t assignment_count;
  char** inputs;
  size_t input_count;
  bool into_folder;
} request;

// --style, --bars and --seed are short for --set with the control of that name.
static int take_control(void* handle, const char* name, const char* value)
{
  request* wanted = handle;
  if (wanted->assignment_count == CQ_MOST_SETTINGS) {
    return cq_usage_error(&cq_continue_command, "too many options");
  }
  const bool is_set = !strcmp(name, "set");
  const char* equals = strchr(value, '=');
  if (is_set && !equals) {
    return cq_usage_error(&cq_continue_command, "--set takes SYMBOL=VALUE");
  }
  assignment* next = &wanted->assignments[wanted->assignment_count++];
  snprintf(next->symbol, sizeof(next->symbol), "%.*s",
           (int)(is_set ? (size_t)(equals - value) : strlen(name)), is_set ? value : name);
  next->text = is_set ? equals + 1 : value;
  return CQ_EXIT_OK;
}

static int parse(int argc, char** argv, request* wanted)
{
  const cq_option options[] = {
      {"preset", .text = &wanted->preset},    {"network", .input = &wanted->network},
      {"output", .output = &wanted->output},  {"style", .each = take_control, wanted},
      {"bars", .each = take_control, wanted}, {"seed", .each = take_control, wanted},
      {"set", .each = take_control, wanted}};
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

static int restore(cq_host* host, const char* bundle)
{
  cq_preset preset;
  cq_journal* journals[CQ_SLOT_COUNT] = {0};
  const char* fault = cq_preset_read(bundle, &preset);
  // The plugin would say only that it refuses a journal, and not why.
  fault = fault ? fault : cq_preset_journals(&preset, journals);
  for (cq_slot slot = 0; slot < CQ_SLOT_COUNT; ++slot) {
    cq_journal_free(journals[slot]);
  }
  fault = fault ? fault : cq_host_restore(host, &preset);
  cq_preset_free(&preset);
  return cq_fail_if(bundle, fault);
}

static int set_up(cq_host* host, const request* wanted)
{
  int status = wanted->preset ? restore(host, wanted->preset) : CQ_EXIT_OK;
  // A host's preset holds these switches too, however they happened to stand.
  cq_host_set(host, "enabled", 1);
  cq_host_set(host, "learn", 1);
  cq_host_set(host, "generate", 1);
  cq_host_set(host, "hold", 0);
  cq_host_set(host, "mode", CQ_MODE_ANSWER);
  if (wanted->network) {
    cq_host_send_network(host, wanted->network);
    cq_host_set(host, "texture", CQ_ENSEMBLE_TEXTURE);
  }
  for (size_t i = 0; !status && i < wanted->assignment_count; ++i) {
    const assignment* given = &wanted->assignments[i];
    status = cq_set_control(&cq_continue_command, host, given->symbol, given->text);
  }
  if (!status && cq_host_get(host, "mode") != CQ_MODE_ANSWER) {
    cq_fail("mode", "ignored: a file is always continued once, from its end");
    cq_host_set(host, "mode", CQ_MODE_ANSWER);
  }
  if (!status && cq_host_get(host, "hold") > 0) {
    cq_fail("hold", "ignored: a continuation comes to a close");
    cq_host_set(host, "hold", 0);
  }
  if (!status && !wanted->preset && cq_host_get(host, "style") == CQ_STYLE_OWN) {
    return cq_usage_error(&cq_continue_command, "your own style needs its --preset");
  }
  return status;
}

static int continue_file(cq_host* host, const char* input, const char* output)
{
  const bool should_play = cq_host_get(host, "enabled") > 0 && cq_host_get(host, "generate") > 0;
  cq_midi_file file;
  cq_continuation continuation = {0};
  const char* fault = cq_midi_file_read(input, &file);
  fault = fault ? fault : cq_record_continuation(host, &file, &continuation);
  if (!fault && should_play && !continuation.messages.count) {
    fault = file.note_count ? "the plugin played nothing" : "it has no notes to continue";
  }
  // On stage it is right to play on without these, but a file would not be what was asked for.
  const cq_status told = (cq_status)cq_host_get(host, "status");
  if (!fault && (told == CQ_NO_STYLE ||
                 (told == CQ_NO_NETWORK && cq_host_get(host, "texture") == CQ_ENSEMBLE_TEXTURE))) {
    fault = cq_status_text(told);
  }
  int status = cq_fail_if(input, fault);
  if (!status && told == CQ_FULL) {
    cq_fail(input, "only partly learnt, as the memory holds at most 500,000 notes");
  }
  cq_addition addition = {0};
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
static int continue_apart(cq_host* host, const char* input, const char* folder)
{
  const pid_t child = fork();
  if (!child) {
    char* output = cq_format("%s/%s", folder, cq_base_name(input));
    _exit(output ? continue_file(host, input, output) : cq_fail(input, strerror(errno)));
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
    return continue_file(host, wanted->inputs[0], wanted->output);
  }
  const char* fault = cq_make_folder(wanted->output);
  if (fault) {
    return cq_fail(wanted->output, fault);
  }
  bool failed = false;
  for (size_t i = 0; i < wanted->input_count; ++i) {
    cq_show_progress(i, wanted->input_count);
    failed |= continue_apart(host, wanted->inputs[i], wanted->output) != CQ_EXIT_OK;
  }
  cq_hide_progress();
  return failed ? CQ_EXIT_BAD_INPUT : CQ_EXIT_OK;
}

static int run(int argc, char** argv)
{
  request wanted = {.output = "", .inputs = argv};
  int status = parse(argc, argv, &wanted);
  if (status) {
    return status;
  }
  cq_host* host = cq_host_new();
  status = host ? set_up(host, &wanted) : CQ_EXIT_BAD_INPUT;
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
            "  --preset BUNDLE     Start from a preset, made by train or saved in a host\n"
            "  --style NAME        Draw on a factory style; a wrong name lists them\n"
            "  --bars N            Play N bars, up to 32; by default, as long as a phrase\n"
            "  --seed N            From 0 to 9999; each gives another continuation\n"
            "  --network FILE      Play the Ensemble texture with your own network\n"
            "  --set SYMBOL=VALUE  Set any control of the plugin, by number or by label\n"
            "  -o, --output OUT    The file or folder to write\n",
    .run = run,
    .choices = {{"--style", cq_style_names, CQ_FACTORY_STYLES}},
};
