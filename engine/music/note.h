// A note as it is written down, and as it is heard.

#ifndef CQ_MUSIC_NOTE_H
#define CQ_MUSIC_NOTE_H

#include "engine/music/key.h"
#include "engine/music/time.h"

enum {
  CQ_CHANNELS = 16,
  CQ_DRUM_CHANNEL = 9, // Channel 10, counted from 0
  CQ_PITCHES = 128,
  CQ_MOST_VOICES = 32,                // At one time, over all channels
  CQ_LONGEST_NOTE = 256 * CQ_QUARTER, // A key held longer is written down this long
};

// A note carries its own metre and tempo, so a list of notes is all that perception needs.
typedef struct {
  cq_ticks onset;    // Quantised, on a timeline that never runs backwards
  int32_t deviation; // The exact onset less the quantised one
  int32_t length;    // From the exact onset until the key came up, whatever the pedal; above 0
  int32_t in_bar;    // From the bar line to the quantised onset
  float tempo;
  cq_metre metre;
  uint8_t channel;
  uint8_t pitch;
  uint8_t velocity;
} cq_note;

// A note, and when it was played.
typedef struct {
  cq_note note;
  cq_ticks song;  // The exact onset in the host's song, or CQ_NOWHERE
  double seconds; // The exact onset, as in cq_moment
  uint32_t tag;   // The caller's own
} cq_played;

// A note, and what perception made of it.
typedef struct {
  cq_note note;
  cq_key key;         // In force at this note
  uint32_t tag;       // The caller's own. In our notes, a program from 1 to play them with, or 0
  uint8_t voice;      // Below CQ_MOST_VOICES. A number is used again after its voice has ended
  bool voice_start;   // The first note of a voice
  bool under_chord;   // Struck with a higher note of its voice, which stands for both in the melody
  bool segment_start; // Never under a chord
  bool phrase_start;  // Also starts a segment
  bool own;           // Consequent played it
} cq_heard;

static inline bool cq_note_is_drum(const cq_note* note)
{
  return note->channel == CQ_DRUM_CHANNEL;
}

// When the key went down.
static inline cq_ticks cq_note_start(const cq_note* note)
{
  return note->onset + note->deviation;
}

// When the key came up.
static inline cq_ticks cq_note_end(const cq_note* note)
{
  return cq_note_start(note) + note->length;
}

#endif
