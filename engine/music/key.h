// Keys, scales and degrees.

#ifndef CQ_MUSIC_KEY_H
#define CQ_MUSIC_KEY_H

#include <stdbool.h>
#include <stdint.h>

typedef enum {
  CQ_IONIAN,
  CQ_DORIAN,
  CQ_PHRYGIAN,
  CQ_LYDIAN,
  CQ_MIXOLYDIAN,
  CQ_AEOLIAN,
  CQ_LOCRIAN,
} cq_church_mode;

typedef struct {
  uint8_t tonic;    // Pitch class, C being 0
  bool minor;       // By the third
  uint8_t mode;     // The nearest cq_church_mode on this tonic
  uint16_t scale;   // Bit n: pitch class n is in use. Five for pentatonic music, up to twelve
  float confidence; // From 0 (drums, or nothing heard) to 1
} cq_key;

static inline bool cq_key_holds(cq_key key, int pitch)
{
  return ((unsigned)key.scale >> (unsigned)(pitch % 12)) & 1U;
}

// A set of pitch classes, as in `scale`, moved up by 0 to 12 semitones.
static inline unsigned cq_classes_moved(unsigned classes, unsigned semitones)
{
  return (classes << semitones | classes >> (12 - semitones)) & 0xFFFU;
}

// By the third.
static inline bool cq_mode_is_minor(cq_church_mode mode)
{
  return mode != CQ_IONIAN && mode != CQ_LYDIAN && mode != CQ_MIXOLYDIAN;
}

// The key of a church mode on a tonic, with its seven notes and full confidence.
cq_key cq_key_of_mode(uint8_t tonic, cq_church_mode mode);

// The major key on a tonic from 0 to 11, or from 12 to 23 the natural minor.
static inline cq_key cq_key_numbered(int number)
{
  return cq_key_of_mode((uint8_t)(number % 12), number < 12 ? CQ_IONIAN : CQ_AEOLIAN);
}

// Counts the steps of the key's mode, seven to an octave, so that `step % 7` is the scale degree
// with the tonic at 0. Never negative. A chromatic note gets the step that it most likely inflects.
int cq_key_step(cq_key key, int pitch);

// The pitch of a step. It may lie outside MIDI's range.
int cq_key_pitch(cq_key key, int step);

// The nearest pitch that the key's scale holds; on a tie, the one in `direction` (1 or -1).
int cq_key_fit(cq_key key, int pitch, int direction);

// Writes a name such as "Eb:major" and returns it.
enum {
  CQ_KEY_NAME_SIZE = 12
};
const char* cq_key_name(cq_key key, char name[CQ_KEY_NAME_SIZE]);

#endif
