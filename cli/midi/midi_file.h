// Standard MIDI Files, read whole as notes and a tempo map. The tracks of format 2 follow one
// another, and under a SMPTE division the tempo map turns time into beats.

#ifndef CQ_MIDI_MIDI_FILE_H
#define CQ_MIDI_MIDI_FILE_H

#include "midi/contents.h"

// Returns NULL, or the cause of failure for people to read. The file is then empty. What had to be
// mended is said on standard error.
const char* cq_midi_file_read(const char* path, cq_midi_file* file);
// The same from bytes, which it copies, and without a word.
const char* cq_midi_file_parse(const uint8_t* data, size_t size, cq_midi_file* file);
void cq_midi_file_report_mends(const cq_midi_file* file, const char* path);
void cq_midi_file_free(cq_midi_file* file);

// The timing in force at a time, and that time in seconds.
const cq_midi_timing* cq_midi_file_timing(const cq_midi_file* file, cq_ticks ticks);
double cq_midi_file_seconds(const cq_midi_file* file, cq_ticks ticks);

// A time in the file's own ticks, of which it may fall between two.
double cq_midi_file_own_ticks(const cq_midi_file* file, cq_ticks ticks);

// Where a musician would count on from, once the file's notes are over.
cq_ticks cq_continuation_start(const cq_midi_file* file);

// The start of a bar, counted from 1 as a sequencer does. The last metre goes on for ever.
cq_ticks cq_bar_start(const cq_midi_file* file, int64_t number);

#endif
