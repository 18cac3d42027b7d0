#include "hosting/plugin_options.h"

#include "hosting/controls.h"
#include "terminal/console.h"

#include <string.h>

int cq_take_control(void* options, const char* name, const char* value)
{
  cq_plugin_options* wanted = options;
  if (wanted->assignment_count == CQ_MOST_SETTINGS) {
    return cq_usage_error(wanted->command, "too many options");
  }
  const bool is_set = !strcmp(name, "set");
  const char* equals = strchr(value, '=');
  if (is_set && !equals) {
    return cq_usage_error(wanted->command, "--set takes SYMBOL=VALUE");
  }
  cq_assignment* next = &wanted->assignments[wanted->assignment_count++];
  snprintf(next->symbol, sizeof(next->symbol), "%.*s",
           (int)(is_set ? (size_t)(equals - value) : strlen(name)), is_set ? value : name);
  next->text = is_set ? equals + 1 : value;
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

int cq_set_up_plugin(cq_host* host, const cq_plugin_options* options)
{
  int status = options->preset ? restore(host, options->preset) : CQ_EXIT_OK;
  // A host's preset holds these switches too, however they happened to stand.
  cq_host_set(host, "enabled", 1);
  cq_host_set(host, "learn", 1);
  cq_host_set(host, "generate", 1);
  cq_host_set(host, "hold", 0);
  cq_host_set(host, "mode", CQ_MODE_ANSWER);
  if (options->network) {
    cq_host_send_network(host, options->network);
    cq_host_set(host, "texture", CQ_ENSEMBLE_TEXTURE);
  }
  for (size_t i = 0; !status && i < options->assignment_count; ++i) {
    const cq_assignment* given = &options->assignments[i];
    status = cq_set_control(options->command, host, given->symbol, given->text);
  }
  if (!status && cq_host_get(host, "mode") != CQ_MODE_ANSWER) {
    cq_fail("mode", "ignored: a file is always continued once, from its end");
    cq_host_set(host, "mode", CQ_MODE_ANSWER);
  }
  if (!status && cq_host_get(host, "hold") > 0) {
    cq_fail("hold", "ignored: a continuation comes to a close");
    cq_host_set(host, "hold", 0);
  }
  if (!status && !options->preset && cq_host_get(host, "style") == CQ_STYLE_OWN) {
    return cq_usage_error(options->command, "your own style needs its --preset");
  }
  return status;
}

int cq_read_chords(const cq_plugin_options* options, const cq_midi_file* file, cq_ticks start,
                   cq_progression* read)
{
  if (options->chords &&
      !cq_progression_read(options->chords, cq_midi_file_timing(file, start)->metre, read)) {
    return cq_usage_error(options->command, "--chords: '%.*s' %s", (int)read->fault_length,
                          read->fault, read->cause);
  }
  return CQ_EXIT_OK;
}

int cq_check_recording(const cq_host* host, const char* path, const cq_midi_file* file,
                       const cq_continuation* continuation)
{
  const bool should_play = cq_host_get(host, "enabled") > 0 && cq_host_get(host, "generate") > 0;
  if (should_play && !continuation->messages.count) {
    return cq_fail(path,
                   file->note_count ? "the plugin played nothing" : "it has no notes to continue");
  }
  // In a concert it is right to play on without these, but a file would not be what was asked for.
  const cq_status told = (cq_status)cq_host_get(host, "status");
  if (told == CQ_NO_STYLE ||
      (told == CQ_NO_NETWORK && cq_host_get(host, "texture") == CQ_ENSEMBLE_TEXTURE)) {
    return cq_fail(path, cq_status_text(told));
  }
  if (told == CQ_FULL) {
    cq_fail(path, "only partly learnt, as the memory holds at most 500,000 notes");
  }
  return CQ_EXIT_OK;
}
