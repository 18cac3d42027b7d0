// Writes a MIDI file with new music in it.

#ifndef CQ_MIDI_EXTENSION_H
#define CQ_MIDI_EXTENSION_H

#include "midi/addition.h"
#include "midi/midi_file.h"

// Writes a file of format 1: the input's tracks with all their events, and then the new tracks that
// have notes. Those notes first give way to the input's. The division stays, unless it is too
// coarse for the new notes and must be multiplied. Returns NULL, or the cause of failure.
const char* cq_write_extension(const char* path, const cq_midi_file* input, cq_addition* addition);

#endif
