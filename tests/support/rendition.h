// Plays a chord sheet as a pianist might, to measure and fit the chord finder.
//
// A seed draws the pianist: the tempo, swing, voicings, register, figures, touch and pedal, and the
// habits of a tune that is made up over the chords, with passing notes, colours and blue notes.

#ifndef CQ_TESTS_SUPPORT_RENDITION_H
#define CQ_TESTS_SUPPORT_RENDITION_H

#include "tests/support/chord_sheet.h"

typedef enum {
  TEXTURE_BLOCK,    // Held or repeated chords
  TEXTURE_STRIDE,   // Bass notes and chords in turn; in three, a waltz
  TEXTURE_ARPEGGIO, // Rising, turning, spread and Alberti figures
  TEXTURE_COMPING,  // Chords off the beat, often ahead of a change, over a bass that may walk
  TEXTURE_WALKING,  // A walking bass with no chords
  TEXTURE_ROOTLESS, // Chords that leave their roots to a bass player who is not heard
  TEXTURE_RIFF,     // A syncopated bass line
  TEXTURE_NONE,     // The tune alone
  TEXTURES
} rendition_texture;

typedef struct {
  cq_note* notes; // As the engine writes them down, by onset and then pitch. The caller frees them
  size_t count;
} rendition;

rendition rendition_play(const chord_sheet* sheet, rendition_texture texture, bool with_tune,
                         uint64_t seed);

#endif
