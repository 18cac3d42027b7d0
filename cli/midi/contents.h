// What a MIDI file holds: its parts, their notes, and the messages between those.

#ifndef CQ_MIDI_CONTENTS_H
#define CQ_MIDI_CONTENTS_H

#include "consequent/midi.h"

// The most music that a file may hold. A symphony of an hour has about 150,000 notes and 10,000
// quarter notes, in under 2 MB.
enum {
  CQ_MOST_FILE_NOTES = 1000000,
  CQ_MOST_FILE_PARTS = 4096,
  CQ_MOST_FILE_CHANGES = 250000,
  CQ_MOST_FILE_QUARTERS = 1000000,
  CQ_MOST_FILE_PORTS = UINT8_MAX + 1,
};

#define CQ_TOO_MANY_NOTES "more than 1,000,000 notes"
#define CQ_TOO_LONG "longer than 1,000,000 quarter notes"

// Marks the tracks that we add, since they have the same names as the player's.
#define CQ_CREDIT "Made by Consequent"

// What one track plays on one channel of one port.
typedef struct {
  // The meta events that name the track and its port. Each has a size of 0 if there is none
  cq_smf_event name;
  cq_smf_event port_number;
  cq_smf_event device;
  cq_smf_event drums_sysex; // The message that made its channel one of drums, if one did
  uint32_t note_count;
  uint16_t track;
  uint16_t instrument; // The first part with the same port, channel and program
  uint8_t port;
  uint8_t channel;
  uint8_t heard; // The channel that the engine hears it on
  uint8_t lowest;
  uint8_t highest;
  int16_t program; // The first that its own track chooses, or -1
  bool drums;
  bool added;        // By Consequent
  bool in_zone;      // Of MPE
  bool shares_track; // With parts on other channels
  bool guest;        // Heard on the channel of another instrument, as the engine has too few
} cq_midi_part;

typedef struct {
  int64_t file_onset;  // In the file's own ticks
  cq_ticks onset;      // Exact, not quantised
  cq_ticks length;     // Above 0
  uint32_t on_offset;  // Where the data of its note-on lie in the file
  uint32_t off_offset; // And of its note-off, or 0 if it has none
  uint16_t track;
  uint16_t part;
  uint8_t channel; // As the engine hears it. The file's own is its part's
  uint8_t pitch;
  uint8_t velocity;
  uint8_t program; // In force on its instrument
} cq_midi_note;

// A message that moves a pedal, a wheel or the like, or that sets an instrument up.
typedef struct {
  cq_ticks onset;
  const uint8_t* data; // As in cq_smf_event
  uint32_t size;
  uint16_t track;
  uint16_t part; // The one that it is for, or CQ_NO_PART
  uint8_t port;
  uint8_t file_status;
  uint8_t status; // As the engine hears it, or 0 if it does not
} cq_midi_control;

enum {
  CQ_NO_PART = UINT16_MAX
};

// The tempo and metre from some time on.
typedef struct {
  cq_ticks onset;
  double seconds;
  cq_ticks bar_line; // At or before `onset`
  double tempo;
  cq_metre metre;
} cq_midi_timing;

typedef struct {
  cq_midi_part* parts; // By track
  size_t part_count;
  cq_midi_note* notes; // One for each note-on, by onset and then pitch
  size_t note_count;
  cq_midi_control* controls; // By onset, and then as they stand in the file
  size_t control_count;
  cq_midi_timing* timings; // By onset. There is always one at 0
  size_t timing_count;
  uint16_t zone; // The channels of its MPE instrument: bit n is channel n
  cq_ticks end;  // The last end-of-track
  uint16_t
      drum_channels[CQ_MOST_FILE_PORTS]; // Those of each port that are declared as drums in the end
  cq_smf smf;                            // Every event, as it stands in the file
  uint8_t* data;
  size_t size;
} cq_midi_file;

// The last two steps of reading a file. Both take its notes and controls in order of time.

// Moves the bar lines onto those of a tune that plainly begins with a pickup, in a file that does
// not say so.
void cq_follow_pickup(cq_midi_file* file);

// Puts the parts on the engine's 16 channels, as General MIDI would have them. Drums go on channel
// 10, however they were declared. Any other instrument keeps its channel unless that is taken, and
// instruments share one only when none is left. Returns false if memory runs out.
bool cq_assign_channels(cq_midi_file* file);

#endif
