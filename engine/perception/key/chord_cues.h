// What a chord says of the key: its degree, weighed by its quality and by how it is reached.

#ifndef CQ_PERCEPTION_KEY_CHORD_CUES_H
#define CQ_PERCEPTION_KEY_CHORD_CUES_H

#include "perception/key/key_cues.h"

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
  uint64_t roots; // Four bits for each change of root, the latest lowest: its pitch class plus 1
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

// Whether the latest chords have gone twice round a loop.
bool cq_chords_go_round(const cq_chord_context* context);

#endif
