// Sums up what sounds in each step of the bar, a step being a beat on which the chord could change.
//
// Notes are sorted by where they lie in the texture and how they are struck, and not by their
// roles. The chord network weighs each sort. A note is called pushed if it anticipates the next
// step.

#ifndef CQ_PERCEPTION_CHORDS_STEPS_H
#define CQ_PERCEPTION_CHORDS_STEPS_H

#include "consequent/music.h"

// Each is an amount for every pitch class.
typedef enum {
  CQ_SOUND_UNDER_HELD, // The share of the step that it sounds below the top line
  CQ_SOUND_TOP_HELD,
  CQ_SOUND_COVERED, // Notes struck while a higher one sounds
  CQ_SOUND_EXPOSED, // With none above them, but well below where the top line has been
  CQ_SOUND_TOP,
  CQ_SOUND_IN_CHORD, // Struck and released together with others
  CQ_SOUND_PASSING,  // Short, and left by a step
  CQ_SOUND_ON_BEAT,
  CQ_SOUND_DEPTH,  // How low it is struck
  CQ_SOUND_PUSHED, // Under the top line, late in the step, and in a chord or held into the next
  CQ_SOUND_LATELY, // What sounded in the few steps before
  CQ_SOUND_SCALE,  // And in the last several bars
  CQ_SOUNDS
} cq_step_sound;

// From 0 an octave above middle C to 1 at the bottom of a bass guitar.
static inline float cq_depth_of(int pitch)
{
  return (float)(72 - pitch) / (72 - 28);
}

typedef struct {
  float sounds[CQ_SOUNDS][12];
  cq_ticks start;
  int32_t length;
  int32_t in_bar;
  cq_metre metre;
  float seconds;
  float polyphony; // From 0 to 1: how many notes have lately sounded with another
  float stepwise;  // And how many have been left by a step
  uint8_t notes;   // Struck in it, up to 255
  uint8_t lowest;  // The lowest pitch struck and not pushed, or CQ_PITCHES
  uint8_t bass;    // The lowest of the first that were struck and of those held over, or CQ_PITCHES
  uint8_t pushed_bass;
  bool starts_bar;
  bool may_change; // A chord may start here: at a bar line, or with notes that could bring it
} cq_step;

enum {
  CQ_KEPT_STEPS = 16,
  CQ_LONGEST_SPAN = 6, // In steps. A chord that lasts longer in one bar is heard as two the same
};

// All zeros at the start.
typedef struct {
  cq_step steps[CQ_KEPT_STEPS];
  uint32_t count; // Of all steps so far. The last is open, and may yet show that the one before had
                  // passing notes
  struct {
    cq_ticks onset;
    cq_ticks key_up;
    cq_ticks silent; // Later than `key_up` under the pedal
    float top;       // From 0 to 1: how surely it is in the top line
    bool pushed;
  } keys[CQ_PITCHES];
  cq_pitch_set sounding; // The pitches that sound in the open step
  cq_pitch_set struck;   // The keys struck at `onset`, which have not been sorted yet
  cq_ticks onset;
  float ceiling;     // Where the top line has been
  uint8_t unchanged; // Steps since a chord last might have started
} cq_steps;

static inline const cq_step* cq_steps_at(const cq_steps* steps, uint32_t number)
{
  return &steps->steps[number % CQ_KEPT_STEPS];
}

// Opens one step at most, and adds a pitched note if that reaches its step. Call it again until it
// returns true. A long silence is cut down to a few steps.
bool cq_steps_hear(cq_steps* steps, const cq_note* note);

// With no note to come: opens the next step. Returns whether the last chord may last into it.
bool cq_steps_go_on(cq_steps* steps);

#endif
