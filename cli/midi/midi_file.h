// Standard MIDI Files, read whole as notes and a tempo map. The tracks of format 2 follow one
// another, and under a SMPTE division the tempo map turns time into beats.

#ifndef CQ_MIDI_MIDI_FILE_H
#define CQ_MIDI_MIDI_FILE_H

#include "consequent/midi.h"
#include "consequent/music.h"

#include <stddef.h>

typedef struct {
  int64_t file_onset; // In the file's own ticks
  cq_ticks onset;     // Exact, not quantised
  cq_ticks length;    // Above 0
  uint16_t track;
  uint8_t channel;
  uint8_t pitch;
  uint8_t velocity;
} cq_midi_note;

// A message that moves a pedal, a wheel or the like, or that sets an instrument up.
typedef struct {
  cq_ticks onset;
  const uint8_t* data; // As in cq_smf_event
  uint32_t size;
  uint8_t status;
} cq_midi_control;

// The tempo and metre from some time on.
typedef struct {
  cq_ticks onset;
  double seconds;
  cq_ticks bar_line; // At or before `onset`
  double tempo;
  cq_metre metre;
} cq_midi_timing;

typedef struct {
  cq_midi_note* notes; // One for each note-on, by onset and then pitch
  size_t note_count;
  cq_midi_control* controls; // By onset, and then as they stand in the file
  size_t control_count;
  cq_midi_timing* timings; // By onset. There is always one at 0
  size_t timing_count;
  cq_ticks end; // The last end-of-track
  cq_smf smf;   // Every event, as it stands in the file
  uint8_t* data;
} cq_midi_file;

// Returns NULL, or the cause of failure for people to read. The file is then empty.
const char* cq_midi_file_read(const char* path, cq_midi_file* file);
// The same from bytes, which must outlive `file->smf`.
const char* cq_midi_file_parse(const uint8_t* data, size_t size, cq_midi_file* file);
void cq_midi_file_free(cq_midi_file* file);

// The timing in force at a time, and that time in seconds.
const cq_midi_timing* cq_midi_file_timing(const cq_midi_file* file, cq_ticks ticks);
double cq_midi_file_seconds(const cq_midi_file* file, cq_ticks ticks);

// A time in the file's own ticks, of which it may fall between two.
double cq_midi_file_own_ticks(const cq_midi_file* file, cq_ticks ticks);

#endif
