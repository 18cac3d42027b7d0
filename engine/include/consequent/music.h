// The plain values that music is written in: time, the host's transport, keys, chords, notes.

#ifndef CQ_MUSIC_H
#define CQ_MUSIC_H

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Musical time and metre.

typedef int64_t cq_ticks;

// Ticks in a quarter note: 64th notes, triplets and quintuplets are all whole numbers.
enum {
  CQ_QUARTER = 960
};

// Tempos are in quarter notes a minute, whatever the metre.
enum {
  CQ_SLOWEST_TEMPO = 4,
  CQ_DEFAULT_TEMPO = 120,
  CQ_FASTEST_TEMPO = 1000
};

// The song position of what is played while no transport rolls.
#define CQ_NOWHERE INT64_MIN

// A time signature. The count is at least 1, and the unit is from 1 to 64.
typedef struct {
  uint8_t count;
  uint8_t unit;
} cq_metre;

static inline cq_ticks cq_floor_to(cq_ticks ticks, cq_ticks step)
{
  return ticks - (ticks % step + step) % step;
}

static inline cq_ticks cq_ceil_to(cq_ticks ticks, cq_ticks step)
{
  return -cq_floor_to(-ticks, step);
}

static inline double cq_seconds_per_tick(double tempo)
{
  return 60.0 / (tempo * CQ_QUARTER);
}

static inline bool cq_metre_equals(cq_metre a, cq_metre b)
{
  return a.count == b.count && a.unit == b.unit;
}

// Whether beats divide in three, as in 6/8.
static inline bool cq_metre_is_compound(cq_metre metre)
{
  return metre.count > 3 && metre.count % 3 == 0;
}

static inline int32_t cq_metre_bar(cq_metre metre)
{
  return metre.count * (4 * CQ_QUARTER / metre.unit);
}

// The beat that one taps: a dotted quarter in 6/8.
static inline int32_t cq_metre_beat(cq_metre metre)
{
  return (cq_metre_is_compound(metre) ? 3 : 1) * (4 * CQ_QUARTER / metre.unit);
}

typedef enum {
  CQ_ACCENT_NONE,
  CQ_ACCENT_SUBDIVISION,
  CQ_ACCENT_DIVISION,
  CQ_ACCENT_BEAT,
  CQ_ACCENT_HALF_BAR,
  CQ_ACCENT_DOWNBEAT,
} cq_accent;

// The metrical weight of a place in the bar.
cq_accent cq_metre_accent(cq_metre metre, int32_t in_bar);

// Chords change on multiples of this from the bar line: the beat, or a quarter of a longer beat.
static inline int32_t cq_metre_chord_step(cq_metre metre)
{
  return metre.unit <= 4 ? CQ_QUARTER : cq_metre_beat(metre);
}

// The host's clock, as the engine is told of it.

// A point in time since the instance began. Neither field ever runs backwards: the clock's ticks
// go on at the host's tempo through loops and locates, and at the last tempo known while stopped.
typedef struct {
  double seconds;
  cq_ticks ticks;
} cq_moment;

typedef enum {
  CQ_TRANSPORT_UPDATE, // A new tempo or metre, or a corrected bar line
  CQ_TRANSPORT_STOP,   // It stopped, or the host's first word is that it stands still
  CQ_TRANSPORT_RESUME, // It rolls on from where it stopped
  CQ_TRANSPORT_LOCATE, // It moved, or starts from a new place. `song` tells whether it rolls
  CQ_TRANSPORT_LOOP,   // It jumped back without stopping
} cq_transport_change;

// Holds from some moment until the next change.
typedef struct {
  cq_transport_change change;
  cq_ticks song;     // The song position at that moment, or CQ_NOWHERE unless rolling
  cq_ticks bar_line; // The clock's ticks at the start of the bar that holds that moment
  float tempo;
  cq_metre metre;
  bool corrects_tempo; // The tempo has not changed: it was misread until now
} cq_transport;

// Where the beats lie from now on, on the timeline of the notes and on the host's clock. On the
// host's grid `stretch` is 1, and the two bar lines are equal unless a player who was followed
// earlier ran ahead of the clock. So always convert through the grid.
typedef struct {
  cq_ticks bar_line;     // A recent bar line
  double clock_bar_line; // The same, in the clock's ticks
  double stretch;        // Ticks of the clock for each tick of the notes
  float tempo;
  cq_metre metre;
} cq_grid;

static inline cq_ticks cq_grid_to_clock(const cq_grid* grid, cq_ticks ticks)
{
  return llround(grid->clock_bar_line + (double)(ticks - grid->bar_line) * grid->stretch);
}

static inline cq_ticks cq_grid_from_clock(const cq_grid* grid, cq_ticks clock)
{
  return grid->bar_line + llround(((double)clock - grid->clock_bar_line) / grid->stretch);
}

// The first line at or after a time, of those `step` apart from the bar line.
static inline cq_ticks cq_grid_next(const cq_grid* grid, cq_ticks ticks, cq_ticks step)
{
  return grid->bar_line + cq_ceil_to(ticks - grid->bar_line, step);
}

static inline int32_t cq_grid_in_bar(const cq_grid* grid, cq_ticks ticks)
{
  const cq_ticks since = ticks - grid->bar_line;
  return (int32_t)(since - cq_floor_to(since, cq_metre_bar(grid->metre)));
}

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
  CQ_NOTE_STRAY,  // Too brief to have been meant, as a MIDI guitar sends between real notes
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
