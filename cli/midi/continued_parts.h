// Gives what the engine played back to the parts of the file that it heard.

#ifndef CQ_MIDI_CONTINUED_PARTS_H
#define CQ_MIDI_CONTINUED_PARTS_H

#include "midi/addition.h"
#include "midi/midi_file.h"

// Its times are on the file's timeline, in the engine's ticks.
typedef struct {
  cq_messages messages; // In order of time
  cq_ticks start;
  cq_ticks end;
  bool
      chose_channels; // The messages are on the output's channels, and not on those that were heard
} cq_continuation;

// Makes a track for each part, in their order, and then one for each channel. Those that get notes
// have the part's sound. Returns false if memory runs out.
bool cq_continue_parts(const cq_midi_file* file, const cq_continuation* continuation,
                       cq_addition* addition);

#endif
