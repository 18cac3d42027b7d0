// Plays a MIDI file to the engine's transcriber, as a host would, or to its beat tracker.

#ifndef CQ_MIDI_TRANSCRIBE_H
#define CQ_MIDI_TRANSCRIBE_H

#include "consequent/analysis.h"
#include "consequent/memory.h"
#include "midi/midi_file.h"

// One for each of the file's notes, in the order that the listener takes, tagged with its index
// in the file. The caller frees them. NULL if memory runs out.
cq_played* cq_transcribe(const cq_midi_file* file);

// As cq_tap_beats, which ignores the file's bars and tempos.
cq_tap* cq_tap_file(const cq_midi_file* file, const float* tuned, size_t* count);

// Transcribes the file, and fills `heard` and `main_key` as cq_analyze does.
cq_status cq_analyze_file(const cq_midi_file* file, cq_heard* heard, cq_key* main_key);

// Adds a file that has notes to a style, as a take of its own.
cq_status cq_add_piece(cq_journal* style, const cq_midi_file* file);

#endif
