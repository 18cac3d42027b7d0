// New music for a MIDI file, as tracks: how it is made, and how it is written into the file. Its
// times are on the file's timeline, in the engine's ticks.

#ifndef CQ_MIDI_ADDITION_H
#define CQ_MIDI_ADDITION_H

#include "midi/midi_file.h"
#include "midi/sound.h"

// A channel message.
typedef struct {
  cq_ticks tick;
  uint32_t order; // Settles the order at one tick
  uint8_t bytes[CQ_CHANNEL_MESSAGE_SIZE];
} cq_message;

// Starts zeroed. The caller frees `items`. A failure to allocate sticks.
typedef struct {
  cq_message* items;
  size_t count;
  size_t capacity;
  bool failed;
} cq_messages;

void cq_messages_add(cq_messages* messages, cq_ticks tick, uint8_t status, uint8_t first,
                     uint8_t second);

// Sorts them by time. Those at one tick keep the order in which they were added.
void cq_messages_sort(cq_messages* messages);

typedef struct {
  const cq_midi_part* part; // Whose port it plays on, or NULL
  const char* name;         // Or NULL for the part's
  uint8_t channel;          // Under MPE its messages have others too
  cq_sound sound;           // The values that are set here stay in force while it plays
  cq_messages messages;     // In order of time
} cq_new_track;

// Starts zeroed.
typedef struct {
  cq_new_track* tracks;
  size_t count;
  size_t capacity;
  cq_ticks start;
  cq_ticks end;
  // NULL, unless the new music replaces some of the file's. Then the new messages join their parts'
  // own tracks, and set no sound. It has a flag for each byte of the file, and an event is left out
  // if its first byte of data is flagged.
  const bool* replaced;
} cq_addition;

// An empty track with no sound set, good until the next is added. NULL if memory runs out.
cq_new_track* cq_addition_add(cq_addition* addition, const cq_midi_part* part, uint8_t channel);
void cq_addition_free(cq_addition* addition);

// Shortens or drops each new note that would share a key with a note of the file or of an earlier
// track, since one note-off would end both. Returns false if memory runs out.
bool cq_addition_give_way(cq_addition* addition, const cq_midi_file* file);

bool cq_track_has_notes(const cq_new_track* track);

// What the plugin played after it heard a file.
typedef struct {
  cq_messages messages; // In order of time
  cq_ticks start;
  cq_ticks end;
  // The user's settings chose the channels. Otherwise each is one that the engine heard a part on.
  bool chose_channels;
} cq_continuation;

// Makes a track for each part, in their order, and then one for each channel. Those that get notes
// have the part's sound. Returns false if memory runs out.
bool cq_continue_parts(const cq_midi_file* file, const cq_continuation* continuation,
                       cq_addition* addition);

// Writes a file of format 1: the input's tracks with all their events, and then the new tracks that
// have notes. Those notes first give way to the input's. The division stays, unless it is too
// coarse for the new notes and must be multiplied. Returns NULL, or the cause of failure.
const char* cq_write_extension(const char* path, const cq_midi_file* input, cq_addition* addition);

static inline bool cq_message_is_note_on(const cq_message* message)
{
  return (message->bytes[0] & 0xF0U) == CQ_SMF_NOTE_ON && message->bytes[2];
}

static inline bool cq_message_is_note(const cq_message* message)
{
  return message->bytes[0] < CQ_SMF_KEY_PRESSURE;
}

#endif
