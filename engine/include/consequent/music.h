// The plain values that music is written in: notes and their expression, and what a musician draws
// or chooses in the window. Time is in timeline.h, and keys and chords are in tonality.h.

#ifndef CQ_MUSIC_H
#define CQ_MUSIC_H

#include "consequent/timeline.h"
#include "consequent/tonality.h"

// Expression: what a player does with pedals, wheels, breath and pressure.

// Journals hold these numbers, so only ever append.
typedef enum {
  CQ_SUSTAIN,
  CQ_BEND,
  CQ_MODULATION,
  CQ_BREATH,
  CQ_EXPRESSION,
  CQ_PRESSURE, // Of the whole channel
  CQ_KEY_PRESSURE,
  CQ_TIMBRE, // CC 74, the third dimension of MPE
  CQ_VOLUME, // The engine is not told of this one or those after it
  CQ_SOSTENUTO,
  CQ_SOFT_PEDAL,
  CQ_CONTROLLER_COUNT,
} cq_controller;

enum {
  CQ_PEDAL_DOWN = 64, // The least value of a pedal that is down
  CQ_BEND_CENTRE = 8192,
};

// A controller's new value.
typedef struct {
  uint8_t controller; // A cq_controller
  uint8_t channel;    // As it was played. Under MPE that is a note's `member` less 1
  uint8_t pitch;      // For key pressure, and otherwise 0
  uint16_t value;     // Up to 16383 for bend, and otherwise up to 127
} cq_expression;

// Where a controller stands until it is first moved.
uint16_t cq_controller_default(cq_controller controller);

static inline uint16_t cq_controller_highest(cq_controller controller)
{
  return controller == CQ_BEND ? 2 * CQ_BEND_CENTRE - 1 : 127;
}

enum {
  CQ_MOST_POINTS = 12, // Of all the curves of one note
  CQ_POINT_END = 255,  // The `at` of a note's end
};

// A corner of a controller's curve. Straight lines join the corners, and the last value stays.
typedef struct {
  uint8_t controller; // From CQ_BEND to CQ_TIMBRE
  uint8_t at;         // In the note's length, from 0 to CQ_POINT_END
  uint16_t value;
} cq_point;

// How a note was played, beyond its time and velocity. All zeros is a plain note.
typedef struct {
  // The sustain pedal's moves from this note until the next, in ticks after this one starts, or 0.
  uint16_t pedal_up;
  uint16_t pedal_down;
  uint8_t keyswitch; // The key that chose its articulation, plus 1, or 0
  uint8_t point_count;
  cq_point points[CQ_MOST_POINTS]; // By `at`. A controller that has none is at its default
} cq_nuance;

// What is known of the instruments on the channels.

// The values of the `input` port.
typedef enum {
  CQ_INPUT_AUTO,
  CQ_INPUT_PITCHED,
  CQ_INPUT_DRUMS,
  CQ_INPUT_MPE,
} cq_input;

// All zeros is General MIDI, with nothing declared. In a set of channels, bit n is channel n.
typedef struct {
  uint16_t drums;        // The channels that were declared to be drums
  uint16_t pitched;      // And those that were declared not to be
  uint8_t lower_members; // How many member channels MPE's zones have
  uint8_t upper_members;
  uint8_t input; // A cq_input, which overrules the rest

  // What the playing has shown, where nothing was declared (see instruments.h)
  uint8_t evident_members; // Of a lower zone
  uint16_t evident_drums;
} cq_setup;

// A note as it is written down, and as it is heard.

enum {
  CQ_CHANNELS = 16,
  CQ_DRUM_CHANNEL = 9, // Channel 10, counted from 0
  CQ_PITCHES = 128,
  CQ_MOST_VOICES = 32,                 // At one time, over all channels
  CQ_LONGEST_NOTE = 256 * CQ_QUARTER,  // A key held longer is written down this long
  CQ_LONGEST_SUSTAIN = 8 * CQ_QUARTER, // By then a note in the pedal has died away
};

typedef enum {
  CQ_NOTE_PITCHED,
  CQ_NOTE_DRUM,   // Its pitch names a drum
  CQ_NOTE_SWITCH, // A keyswitch, which chooses an articulation and makes no sound
  CQ_NOTE_STRAY,  // Too short to have been meant, as a MIDI guitar sends between real notes
} cq_note_kind;

// A note carries its own metre and tempo, so a list of notes is all that perception needs.
typedef struct {
  cq_ticks onset;    // Quantised, on a timeline that never runs backwards
  int32_t deviation; // The exact onset less the quantised one
  int32_t length;    // From the exact onset until the key came up, whatever the pedal; above 0
  int32_t in_bar;    // From the bar line to the quantised onset
  float tempo;
  cq_metre metre;
  uint8_t channel; // Of its instrument, so under MPE the zone's manager channel
  uint8_t pitch;
  uint8_t velocity;
  uint8_t kind;     // A cq_note_kind
  uint8_t member;   // Under MPE, the channel that it was played on, counted from 1. Otherwise 0
  uint16_t sustain; // How much longer than `length` the pedal holds it, up to CQ_LONGEST_SUSTAIN
  cq_nuance nuance;
} cq_note;

// A note, and when it was played.
typedef struct {
  cq_note note;
  cq_ticks song;  // The exact onset in the host's song, or CQ_NOWHERE
  double seconds; // The exact onset, as in cq_moment
  uint32_t tag;   // The caller's own
} cq_played;

// What a note does in the music.
typedef enum {
  CQ_ROLE_MELODY,
  CQ_ROLE_BASS,
  CQ_ROLE_ACCOMPANIMENT,
  CQ_ROLE_DRUMS,
  CQ_ROLE_SWITCH, // A keyswitch, which chooses an articulation and is no part of the music
  CQ_ROLES
} cq_role;

// A note, and what perception made of it.
typedef struct {
  cq_note note;
  cq_key key;         // In force at this note
  cq_chord chord;     // The one that it belongs to: an anticipation has the next beat's
  int32_t in_chord;   // From that chord's start to the quantised onset, so below 0 if anticipated.
                      // A chord that lasts over a bar line starts again there
  uint32_t tag;       // The caller's own. In our notes, a program from 1 to play them with, or 0
  uint8_t role;       // A cq_role
  uint8_t voice;      // Below CQ_MOST_VOICES. A number is used again after its voice has ended
  bool voice_start;   // The first note of a voice
  bool under_chord;   // Struck with a higher note of its voice, which stands for both in the melody
  bool segment_start; // Never under a chord
  bool phrase_start;  // Also starts a segment
  bool own;           // Consequent played it
} cq_heard;

static inline bool cq_note_is_drum(const cq_note* note)
{
  return note->kind == CQ_NOTE_DRUM;
}

// Keyswitches and stray notes are written down, but neither listened to nor learnt.
static inline bool cq_note_is_music(const cq_note* note)
{
  return note->kind <= CQ_NOTE_DRUM;
}

// The channel of its note-on.
static inline uint8_t cq_note_played_channel(const cq_note* note)
{
  return note->member ? (uint8_t)(note->member - 1) : note->channel;
}

// Under MPE a note has its own bend, pressure and timbre, and shares the rest with its zone.
static inline uint8_t cq_note_controller_channel(const cq_note* note, cq_controller controller)
{
  const bool its_own = controller == CQ_BEND || controller == CQ_PRESSURE ||
                       controller == CQ_KEY_PRESSURE || controller == CQ_TIMBRE;
  return its_own ? cq_note_played_channel(note) : note->channel;
}

// Puts a note on a channel as General MIDI would, where channel 10 is the drums' and no other is.
static inline void cq_note_set_gm_channel(cq_note* note, uint8_t channel)
{
  note->channel = channel;
  note->kind = channel == CQ_DRUM_CHANNEL ? CQ_NOTE_DRUM : CQ_NOTE_PITCHED;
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

// When it stopped sounding, with the pedal counted.
static inline cq_ticks cq_note_sound_end(const cq_note* note)
{
  return cq_note_end(note) + note->sustain;
}

// Orders notes for qsort by onset, pitch and channel, and then the longer and the louder first. The
// items may be cq_note, cq_played or cq_heard, since each begins with its note.
int cq_compare_notes(const void* one, const void* other);

// Transposes a pitched note with its chord and key. One that would leave MIDI's range changes
// octave.
cq_heard cq_heard_moved(cq_heard heard, int shift);

// A set of MIDI pitches, which is empty when zeroed.

typedef struct {
  uint64_t words[CQ_PITCHES / 64];
} cq_pitch_set;

// A number outside MIDI's range is in no set.
static inline bool cq_pitch_set_has(const cq_pitch_set* set, int pitch)
{
  return pitch >= 0 && pitch < CQ_PITCHES && (set->words[pitch / 64] >> (pitch % 64) & 1U);
}

static inline void cq_pitch_set_add(cq_pitch_set* set, int pitch)
{
  set->words[pitch / 64 % 2] |= UINT64_C(1) << (pitch % 64);
}

static inline void cq_pitch_set_remove(cq_pitch_set* set, int pitch)
{
  set->words[pitch / 64 % 2] &= ~(UINT64_C(1) << (pitch % 64));
}

static inline int cq_pitch_set_count(const cq_pitch_set* set)
{
  return __builtin_popcountll(set->words[0]) + __builtin_popcountll(set->words[1]);
}

// Removes the highest pitch and returns it, or returns -1 if the set is empty.
static inline int cq_pitch_set_take_highest(cq_pitch_set* set)
{
  const int word = set->words[1] != 0;
  if (!set->words[word]) {
    return -1;
  }
  const int pitch = 64 * word + 63 - __builtin_clzll(set->words[word]);
  cq_pitch_set_remove(set, pitch);
  return pitch;
}

// ManuScore's gesture line: a contour for a phrase to follow.

enum {
  CQ_GESTURE_POINTS = 32
};

// MIDI pitches at even steps from the phrase's start to its end. 0 leaves a place free.
typedef struct {
  uint8_t pitches[CQ_GESTURE_POINTS];
  uint8_t quarters; // Unless 0, the line is this long whatever the phrase, and lengthens one that
                    // is shorter
} cq_gesture;

// Chords that were chosen in the window or typed. They prevail over what the composer would play.

enum {
  CQ_MOST_CHOSEN_CHORDS = 256
};

typedef struct {
  cq_ticks start; // In the host's song, or else in every turn of ours, from cq_turn_bar_line
  int32_t length;
  cq_chord chord;
  bool in_song; // It then counts only while the song rolls, and prevails over the other kind
  bool clears;  // It is no chord to play, and only takes those away that it would replace
} cq_chosen_chord;

typedef struct {
  size_t count;
  cq_chosen_chord chords[CQ_MOST_CHOSEN_CHORDS]; // The oldest first
} cq_chosen_chords;

// The start of a turn's first bar. An upbeat in the last quarter of a bar leads into the next.
static inline cq_ticks cq_turn_bar_line(cq_ticks start, int32_t in_bar, cq_metre metre)
{
  return start - in_bar + (4 * in_bar >= 3 * cq_metre_bar(metre) ? cq_metre_bar(metre) : 0);
}

// A sketch: notes placed by hand on a grid of sixteenths, from a bar line.

enum {
  CQ_SKETCH_STEP = CQ_QUARTER / 4,
  CQ_MOST_PLACED_NOTES = 128
};

typedef struct {
  uint8_t step;
  uint8_t steps; // Its length. With none it is no note
  uint8_t pitch;
} cq_placed_note;

typedef struct {
  uint8_t count;
  cq_placed_note notes[CQ_MOST_PLACED_NOTES]; // In any order
} cq_placed_notes;

#endif
