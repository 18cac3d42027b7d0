// Pitch classes, keys and chords, and their names.

#ifndef CQ_TONALITY_H
#define CQ_TONALITY_H

#include "consequent/timeline.h"

#include <stddef.h>

// Keys, scales and degrees.

static inline int cq_pitch_class(int semitones)
{
  return (semitones % 12 + 12) % 12;
}

// In a set of pitch classes, bit n stands for pitch class n.
static inline bool cq_has_class(unsigned classes, int pitch)
{
  return (classes >> (unsigned)cq_pitch_class(pitch)) & 1U;
}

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

// Chords.

typedef enum {
  CQ_NO_CHORD,
  CQ_CHORD_MAJ,
  CQ_CHORD_MIN,
  CQ_CHORD_DIM,
  CQ_CHORD_AUG,
  CQ_CHORD_SUS2,
  CQ_CHORD_SUS4,
  CQ_CHORD_5,
  CQ_CHORD_6,
  CQ_CHORD_MIN6,
  CQ_CHORD_7,
  CQ_CHORD_MAJ7,
  CQ_CHORD_MIN7,
  CQ_CHORD_HDIM7,
  CQ_CHORD_DIM7,
  CQ_CHORD_MINMAJ7,
  CQ_CHORD_AUG7,
  CQ_QUALITIES
} cq_quality;

// All zeros is no chord.
typedef struct {
  uint8_t root;    // Pitch class
  uint8_t bass;    // Pitch class
  uint8_t quality; // A cq_quality. Ninths and above count as their seventh chord
  bool implied;    // A single line only suggested it
  uint16_t tones;  // The pitch classes of it that were played, with any ninth or other colour
} cq_chord;

// In root position, with just its quality's tones. The root may be any pitch.
cq_chord cq_chord_of(int root, cq_quality quality);

// The chord that keys held together spell, given their pitch classes and the lowest key.
cq_chord cq_chord_of_keys(unsigned classes, int lowest);

// The pitch classes that its root and quality stand for, played or not.
unsigned cq_chord_classes(cq_chord chord);

// Whether a pitch is one of those, the bass or a colour that was played.
bool cq_chord_holds(cq_chord chord, int pitch);

// Transposed by any number of semitones.
cq_chord cq_chord_moved(cq_chord chord, int semitones);

// Whether root, quality and bass are the same.
static inline bool cq_chord_equals(cq_chord a, cq_chord b)
{
  return a.root == b.root && a.quality == b.quality && a.bass == b.bass;
}

// As in tables: "C#" or "Eb"; "min7", or "-" for no chord.
const char* cq_class_name(int pitch);
const char* cq_quality_name(cq_quality quality);

// Writes the symbol that a lead sheet in this key would have, such as "Bbmaj9/D", and returns it.
enum {
  CQ_CHORD_SYMBOL_SIZE = 20
};
const char* cq_chord_symbol(cq_chord chord, cq_key key, char symbol[CQ_CHORD_SYMBOL_SIZE]);

// Reads `length` characters as a lead sheet's symbol, or "N.C.". Returns false if they are neither.
bool cq_chord_parse(const char* text, size_t length, cq_chord* chord);

enum {
  CQ_MOST_TYPED_CHORDS = 512
};

typedef struct {
  cq_chord chord;
  int32_t bar; // From 0
  int32_t in_bar;
} cq_typed_chord;

typedef struct {
  cq_typed_chord chords[CQ_MOST_TYPED_CHORDS]; // In order. Every bar has one at its start
  size_t count;
  int32_t bars;
  const char* fault; // After a failure: the word at fault, within the text, and what is wrong
  size_t fault_length;
  const char* cause; // Such as "is no chord symbol"
} cq_progression;

// Reads bars such as "Dm7 G7 | Cmaj7 | % | C / / A7". With no bar line in it, each chord is a bar.
bool cq_progression_read(const char* text, cq_metre metre, cq_progression* read);

// The voices under a tune, in four-part harmony.
typedef enum {
  CQ_ALTO,
  CQ_TENOR,
  CQ_BASS,
  CQ_LOWER_VOICES
} cq_lower_voice;

// Whether an interval in semitones, of either sign and any size, is a second, seventh or tritone.
// These are dissonant wherever they lie in a chord.
static inline bool cq_is_clash(int interval)
{
  return cq_has_class(0xC46U, interval);
}

#endif
