// Finds a file's parts: what each track plays on each channel of each port.

#ifndef CQ_MIDI_PARTS_H
#define CQ_MIDI_PARTS_H

#include "midi/contents.h"

// Takes notes and controls as they stand in the file, and tells each its part. Returns NULL, or the
// cause of failure.
const char* cq_find_parts(cq_midi_file* file);

#endif
