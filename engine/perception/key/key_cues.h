// What a note or a chord says of the key. A note's degree is weighed by order, metre, length and
// register, and a chord's by its quality and by how it is reached.

#ifndef CQ_PERCEPTION_KEY_KEY_CUES_H
#define CQ_PERCEPTION_KEY_KEY_CUES_H

#include "consequent/music.h"

// Keys are numbered by tonic: the major ones from 0, the minor ones from 12.
enum {
  CQ_KEYS = 24
};

typedef enum {
  CQ_KEY_CUE_NOTE,   // Every note
  CQ_KEY_CUE_FRESH,  // Its pitch class has not sounded lately
  CQ_KEY_CUE_ACCENT, // Metrical weight
  CQ_KEY_CUE_LENGTH, // Against the notes before it
  CQ_KEY_CUE_LONG,   // Long enough to be a close
  CQ_KEY_CUE_FIRST,  // The first note of all
  CQ_KEY_CUE_FIRST_DOWNBEAT,
  CQ_KEY_CUE_STEP_UP, // How its voice arrives at it
  CQ_KEY_CUE_STEP_DOWN,
  CQ_KEY_CUE_THIRD,
  CQ_KEY_CUE_FOURTH_UP, // Or a fifth down
  CQ_KEY_CUE_FIFTH_UP,  // Or a fourth down
  CQ_KEY_CUE_TEXTURE,   // How much of the music has several notes at once
  CQ_KEY_CUE_BASS,
  CQ_KEY_CUE_THIRD_OVER_BASS,
  CQ_KEY_CUE_FIFTH_OVER_BASS,
  CQ_KEY_CUES
} cq_key_cue;

// A key profile for each cue: the log odds of each semitone above a major, then a minor tonic.
extern const float cq_key_profiles[CQ_KEY_CUES][CQ_KEYS];

// What the cues need of the notes before. All zeros at the start.
typedef struct {
  cq_ticks onset;    // Of the last note
  cq_ticks end;      // When all notes so far have ended
  cq_ticks bass_end; // When the lowest note ends
  float length;      // Running means
  float texture;
  float pitch;
  uint32_t notes;
  uint32_t last_heard[12];         // The number of each pitch class's last note, from 1
  uint8_t pitches[CQ_MOST_VOICES]; // Each voice's last
  uint8_t bass;                    // The latest note that had none sounding below it
  bool downbeat_heard;
} cq_key_context;

// Writes how much of each cue a pitched note has, and adds the note to the context.
void cq_key_cues(cq_key_context* context, const cq_heard* heard, float amounts[CQ_KEY_CUES]);

typedef enum {
  CQ_CHORD_CUE_MAJOR, // Its triad. A suspension has none
  CQ_CHORD_CUE_MINOR,
  CQ_CHORD_CUE_DIMINISHED,
  CQ_CHORD_CUE_DOMINANT_SEVENTH,
  CQ_CHORD_CUE_MAJOR_SEVENTH,
  CQ_CHORD_CUE_FIRST, // The first chord of all
  CQ_CHORD_CUE_DOWNBEAT,
  CQ_CHORD_CUE_STAYS, // How its root is reached from the last one
  CQ_CHORD_CUE_STEP_UP,
  CQ_CHORD_CUE_STEP_DOWN,
  CQ_CHORD_CUE_FOURTH_UP,
  CQ_CHORD_CUE_FIFTH_UP,
  CQ_CHORD_CUES
} cq_chord_cue;

enum {
  // A blues has profiles of its own, after the major and minor ones. Its sevenths and blue notes
  // would otherwise put it in the key of its subdominant.
  CQ_BLUES = CQ_KEYS,
  CQ_HARMONY_KEYS = CQ_BLUES + 12,
  CQ_HARMONY_CUES = CQ_KEY_CUES + CQ_CHORD_CUES,
};

// For music with chords: a profile for each cue of a note, and then for each cue of a chord.
extern const float cq_harmony_profiles[CQ_HARMONY_CUES][CQ_HARMONY_KEYS];

// What the cues need of the chords before. All zeros at the start.
typedef struct {
  cq_ticks start; // Of the last chord
  uint8_t root;   // Its pitch class plus 1, or 0
  float played;   // The share of the latest notes whose chords were played, and not only implied
  uint8_t notes;  // That the share is taken over
  uint8_t accompanied; // For how many more notes the last one outside the tune counts
} cq_chord_context;

// Adds a pitched note to the context. If it starts a chord that was played, writes how much of each
// cue the chord has, and returns true.
bool cq_chord_cues(cq_chord_context* context, const cq_heard* heard, float amounts[CQ_CHORD_CUES]);

// Whether the music has chords at present, or is a single line.
static inline bool cq_chords_are_played(const cq_chord_context* context)
{
  return context->played > 0.5F;
}

#endif
