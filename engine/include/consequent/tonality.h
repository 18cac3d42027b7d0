// Pitch classes, keys and chords, and their names.

#ifndef CQ_TONALITY_H
#define CQ_TONALITY_H

#include "consequent/timeline.h"

#include <stddef.h>

// Pitches and pitch classes. In a set of pitch classes, bit n stands for pitch class n.

enum {
  CQ_ALL_CLASSES = 0xFFF
};

static inline int cq_pitch_class(int semitones)
{
  return (semitones % 12 + 12) % 12;
}

// The set that holds only this pitch's class.
static inline unsigned cq_class_bit(int pitch)
{
  return 1U << (unsigned)cq_pitch_class(pitch);
}

static inline bool cq_has_class(unsigned classes, int pitch)
{
  return (classes >> (unsigned)cq_pitch_class(pitch)) & 1U;
}

// A set moved up by 0 to 12 semitones.
static inline unsigned cq_classes_moved(unsigned classes, unsigned semitones)
{
  return (classes << semitones | classes >> (12 - semitones)) & CQ_ALL_CLASSES;
}

// A set counted from any pitch instead of from C, so that bit n is n semitones above that pitch.
static inline unsigned cq_classes_above(unsigned classes, int pitch)
{
  return cq_classes_moved(classes, (unsigned)cq_pitch_class(-pitch));
}

// The smallest interval that leads to the same pitch class as any other, from -5 to 6.
static inline int cq_nearest_shift(int semitones)
{
  return cq_pitch_class(semitones + 5) - 5;
}

// The nearest pitch of a set of classes, the lower on a tie. With an empty set, the pitch itself.
int cq_nearest_of(unsigned classes, int pitch);

// Moves a pitch into a range by the fewest octaves. If the range lacks its class, the result is the
// first such pitch above the range.
int cq_octave_within(int pitch, int lowest, int highest);

// Keys, scales and degrees.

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

// Transposed by any number of semitones.
cq_key cq_key_moved(cq_key key, int shift);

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

static inline bool cq_is_chord(cq_chord chord)
{
  return chord.quality != CQ_NO_CHORD;
}

// In root position, with just its quality's tones. The root may be any pitch.
cq_chord cq_chord_of(int root, cq_quality quality);

// The major or minor triad on a key's tonic.
cq_chord cq_tonic_chord(cq_key key);

// The chord that keys held together spell, given their pitch classes and the lowest key.
cq_chord cq_chord_of_keys(unsigned classes, int lowest);

// The pitch classes that its root and quality stand for, played or not.
unsigned cq_chord_classes(cq_chord chord);

// Those together with its bass and the colours that were played. No chord has none.
unsigned cq_chord_tones(cq_chord chord);

// Whether a pitch is one of the chord's tones.
bool cq_chord_holds(cq_chord chord, int pitch);

// The seven or so pitch classes that go with a chord in a key: its own, and the key's between them.
unsigned cq_chord_scale(cq_chord chord, cq_key key);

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

typedef enum {
  CQ_ROOT,
  CQ_THIRD,
  CQ_FIFTH,
  CQ_SEVENTH,
  CQ_MEMBERS,
} cq_chord_member;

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
