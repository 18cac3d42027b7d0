// The options of the commands that play a file to the plugin, and what those commands do alike.

#ifndef CQ_HOSTING_PLUGIN_OPTIONS_H
#define CQ_HOSTING_PLUGIN_OPTIONS_H

#include "command.h"
#include "hosting/recording.h"
#include "terminal/options.h"

typedef struct {
  char symbol[CQ_SYMBOL_SIZE];
  const char* text;
} cq_assignment;

// Starts zeroed, but for the command.
typedef struct {
  const cq_command* command;
  const char* preset;
  const char* network;
  const char* chords;
  cq_assignment assignments[CQ_MOST_SETTINGS];
  size_t assignment_count;
} cq_plugin_options;

// A cq_option's `each`, for --set and for the options that are short for it, such as --seed.
int cq_take_control(void* options, const char* name, const char* value);

// Each of these three returns an exit status, having explained a mistake.
int cq_set_up_plugin(cq_host* host, const cq_plugin_options* options);

// Reads --chords for the bars from a time on.
int cq_read_chords(const cq_plugin_options* options, const cq_midi_file* file, cq_ticks start,
                   cq_progression* read);

// Checks that the plugin has played what was asked of it.
int cq_check_recording(const cq_host* host, const char* path, const cq_midi_file* file,
                       const cq_continuation* continuation);

// The lines of help for those options.
#define CQ_PLUGIN_OPTIONS_HELP                                                                     \
  "  --chords CHORDS     The chords of the new bars, repeated: \"Dm7 G7 | Cmaj7\"\n"               \
  "  --preset BUNDLE     Start from a preset, made by train or saved in a host\n"                  \
  "  --style NAME        Draw on a factory style; a wrong name lists them\n"                       \
  "  --seed N            From 0 to 9999; each gives other notes\n"                                 \
  "  --set SYMBOL=VALUE  Set any control of the plugin, by number or by label\n"

#endif
