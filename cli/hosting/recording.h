// Plays a MIDI file to the plugin under a rolling transport, and records how it goes on. This is
// what `continue`, `fill` and `vary` share. An `int` result is an exit status, with any failure
// explained.

#ifndef CQ_HOSTING_RECORDING_H
#define CQ_HOSTING_RECORDING_H

#include "hosting/host.h"
#include "midi/addition.h"

// The most that the `bars` port takes.
enum {
  CQ_MOST_RECORDED_BARS = 32
};

// Starts zeroed, but for the command.
typedef struct {
  const cq_command* command;
  const char* preset;
  const char* network;
  const char* chords;
  cq_settings settings;
  cq_host* host; // The caller frees it
} cq_recorder;

// The lines of help for the options that fill those fields.
#define CQ_RECORDER_OPTIONS_HELP                                                                   \
  "  --chords CHORDS     The chords of the new bars, repeated: \"Dm7 G7 | Cmaj7\"\n"               \
  "  --preset BUNDLE     Start from a preset, made by train or saved in a host\n"                  \
  "  --style NAME        Draw on a factory style; a wrong name lists them\n"                       \
  "  --seed N            From 0 to 9999; each gives other notes\n"                                 \
  "  --set SYMBOL=VALUE  Set any control of the plugin, by number or by label\n"

// Takes --set, or an option that is short for it such as --seed. It is the `each` of a cq_option.
int cq_recorder_take_control(void* recorder, const char* name, const char* value);

// Loads the plugin, and sets it up as the options say.
int cq_recorder_open(cq_recorder* self);

// Plays a file up to `start`, and records as many bars from there as the `bars` control says. Even
// on failure the caller frees the messages.
//
// With `rewrites`, the plugin first learns the whole file, and is then sent the command's name, so
// that the new bars take the place of the file's own.
int cq_record(const cq_recorder* self, const char* path, const cq_midi_file* file, cq_ticks start,
              bool rewrites, cq_continuation* continuation);

#endif
