// What passes between the audio thread and the engine: events in, and cues out. A cue is a phrase
// that is ready to play. Neither holds a pointer.

#ifndef CQ_EVENT_H
#define CQ_EVENT_H

#include "consequent/music.h"

#include <stddef.h>

// Each is named after its port's symbol, and takes that port's values.
typedef enum {
  CQ_CONTROL_ENABLED,
  CQ_CONTROL_LEARN,
  CQ_CONTROL_GENERATE,
  CQ_CONTROL_THRU,
  CQ_CONTROL_MODE,
  CQ_CONTROL_TEXTURE,
  CQ_CONTROL_BARS,
  CQ_CONTROL_STYLE,
  CQ_CONTROL_CHANNEL,
  CQ_CONTROL_SEED,
  CQ_CONTROL_PAUSE,
  CQ_CONTROL_CLOCK,
  CQ_CONTROL_RITARD,
  CQ_CONTROL_SURPRISE,
  CQ_CONTROL_DENSITY,
  CQ_CONTROL_LOWEST,
  CQ_CONTROL_HIGHEST,
  CQ_CONTROL_FIDELITY,
  CQ_CONTROL_BLEND,
  CQ_CONTROL_KEY,
  CQ_CONTROL_SCALE,
  CQ_CONTROL_HOLD,
  CQ_CONTROL_PITCH_LINK,
  CQ_CONTROL_RHYTHM_LINK,
  CQ_CONTROL_STEER_CHANNEL,
  CQ_CONTROL_SPLIT,
  CQ_CONTROL_TRIGGER_KEY,
  CQ_CONTROL_INTERRUPT_KEY,
  CQ_CONTROL_TRIGGER_CC,
  CQ_CONTROL_INTERRUPT_CC,
  CQ_CONTROL_PROGRAM,
  CQ_CONTROL_SHORT_KEY,
  CQ_CONTROL_LONG_KEY,
  CQ_CONTROL_HORIZON,
  CQ_CONTROL_LEARN_OWN,
  CQ_CONTROL_RECENT,
  CQ_CONTROL_DEVELOPMENT,
  CQ_CONTROL_ACCOMPANIMENT,
  CQ_CONTROL_SEPARATE_CHANNELS,
  CQ_CONTROL_HARMONISE,
  CQ_CONTROL_INSTRUMENTS,
  CQ_CONTROL_MELODY_LEADS,
  CQ_CONTROL_VARIATION,
  CQ_CONTROL_MORPH,
  CQ_CONTROL_USE_CAPTURES,
  CQ_CONTROL_INPUT,
  CQ_CONTROL_CHANGES,
  CQ_CONTROL_COUNT,
} cq_control;

// Things to do once. Those with a trigger port are named after its symbol, and get the value 0.
typedef enum {
  CQ_COMMAND_NEXT,
  CQ_COMMAND_PREVIOUS,
  CQ_COMMAND_NEW_PITCHES,
  CQ_COMMAND_NEW_RHYTHM,
  // These three take an answer: 1 is the latest that sounded, 0 is the one that `recent` names,
  // and CQ_PRESENT_ANSWER is the present suggestion.
  CQ_COMMAND_AGAIN,
  CQ_COMMAND_KEEP,
  CQ_COMMAND_REJECT,
  CQ_COMMAND_MAKE_STYLE,  // The memory becomes the user's own style too
  CQ_COMMAND_TRIGGER,     // Play from the next beat, for so many bars unless 0, and do not yield
  CQ_COMMAND_INTERRUPT,   // Fall silent until the next note or trigger
  CQ_COMMAND_CHOOSE,      // An alternative, from 1
  CQ_COMMAND_PLAY_SKETCH, // From the next bar line, as all the context, and then go on from it
  CQ_COMMAND_CAPTURE_A,   // The last bar, as one end of the ensemble's morph
  CQ_COMMAND_CAPTURE_B,
  // Until the transport next moves, a turn takes the place of those bars in the latest pass over
  // the song.
  CQ_COMMAND_FILL,  // It leads into what follows them
  CQ_COMMAND_VARY,  // It also varies what they held
  CQ_COMMAND_SOUND, // A pitch, briefly and at once. The audio thread does that by itself
  // These must never have ports, which presets and automation would replay.
  CQ_COMMAND_DELETE_TAKE, // From 1, or 0 for the last
  CQ_COMMAND_FORGET,
  CQ_COMMAND_UNDO, // The latest of those two, of CQ_COMMAND_MAKE_STYLE and of the restores
  CQ_COMMAND_FORGET_SET_ASIDE, // The takes that restores and CQ_COMMAND_MAKE_STYLE replaced
  CQ_COMMAND_COUNT,
} cq_command_id;

enum {
  CQ_PRESENT_ANSWER = -1,
  CQ_MOST_ANSWERS = 16
};
enum {
  CQ_STYLE_NONE,
  CQ_STYLE_OWN,
  CQ_STYLE_FIRST_FACTORY
};

typedef enum {
  CQ_MODE_ANSWER,
  CQ_MODE_CONTINUE,
  CQ_MODE_ACCOMPANY,
  CQ_MODE_TRADE
} cq_mode;
typedef enum {
  CQ_CLOCK_AUTO,
  CQ_CLOCK_HOST,
  CQ_CLOCK_PLAYER
} cq_clock_source;

typedef enum {
  CQ_EVENT_TIME,      // Every event before this moment has been told
  CQ_EVENT_KEY_DOWN,  // `key`
  CQ_EVENT_KEY_UP,    // `key`
  CQ_EVENT_SILENCE,   // CC 120 or 123, or reactivation: every key is up, and cues are void
  CQ_EVENT_RESTORED,  // A memory was replaced: cues are void
  CQ_EVENT_TRANSPORT, // `transport`. See cq_move_lifts_keys
  CQ_EVENT_STANDING,  // `roll`: follows each CQ_EVENT_TRANSPORT of a song that stands still
  CQ_EVENT_CONTROL,   // `control`: each one first of all, and then on change. Always in range
  CQ_EVENT_CONTINUE,  // Continue from this moment for `bars` bars and close, sounding `delay` later
  CQ_EVENT_COMMAND,   // `command`
  CQ_EVENT_CHORD,     // `chord`. The keys that steer make no key events
  CQ_EVENT_GESTURE,   // `gesture`
  CQ_EVENT_SKETCH,    // `sketch`: sets the note of this number, from 1, and drops all after it
  CQ_EVENT_CHOSEN_CHORD, // `chosen`, in place of any of its kind that it overlaps
  CQ_EVENT_EXPRESSION,   // `expression`
  CQ_EVENT_SETUP,        // `setup`, whenever it changes
} cq_event_type;

// The latest chord of the keys that steer. It lasts until the next, even once they are up.
typedef struct {
  uint16_t classes; // Or 0 for none
  uint8_t lowest;
  bool held; // They are still down, or at least two of them
} cq_steering_keys;

static inline cq_chord cq_chord_of_steering(cq_steering_keys keys)
{
  return keys.classes ? cq_chord_of_keys(keys.classes, keys.lowest) : (cq_chord){0};
}

// What the next CQ_EVENT_TRANSPORT will say, if the song starts from where it now stands.
typedef struct {
  cq_transport_change change; // CQ_TRANSPORT_RESUME or CQ_TRANSPORT_LOCATE
  cq_ticks song;
} cq_roll;

typedef struct {
  cq_moment at;
  cq_event_type type;
  union {
    struct {
      uint8_t channel;
      uint8_t pitch;
      uint8_t velocity;
      float ago_seconds; // For a key whose note-off was lost: how long ago its note ended
    } key;
    struct {
      cq_control id;
      float value;
    } control;
    struct {
      cq_command_id id;
      int32_t value;
    } command;
    struct {
      uint8_t number;
      cq_placed_note note;
    } sketch;
    cq_steering_keys chord;
    cq_gesture gesture;
    cq_chosen_chord chosen;
    cq_transport transport;
    cq_roll roll;
    cq_ticks delay;
    cq_expression expression;
    cq_setup setup;
  };
} cq_event;

// Whether every key counts as up after a move of the transport. Not every host sends note-offs when
// it stops or leaves a place. Over any other move, a hand may really be holding a key.
static inline bool cq_move_lifts_keys(cq_transport_change change, bool rolled)
{
  return rolled && (change == CQ_TRANSPORT_STOP || change == CQ_TRANSPORT_LOCATE);
}

// Input reaches a cue this much later, however soon the worker runs.
#define CQ_LEAD_SECONDS 0.15

// A switch that comes this late is still on time, since frames and ticks are rounded differently.
#define CQ_ON_TIME_SECONDS 0.002

// A note waits this long for the player's last key to come up.
#define CQ_LEGATO_SECONDS 0.03

// No note of ours is shorter: it would sound like a fault.
#define CQ_SHORTEST_NOTE_SECONDS 0.0503

enum {
  CQ_ROUNDING = 4, // Rounding may put a time on the beat this many ticks after it
  CQ_MOST_CUE_NOTES = 1024,
};

typedef struct {
  cq_ticks onset;    // On the clock
  int32_t deviation; // How much later that is than the note is written
  int32_t length;
  uint8_t channel;
  uint8_t pitch;
  uint8_t velocity;
  uint8_t part;    // As cq_controls_channel takes it
  uint8_t program; // From 1, in place of the `program` control, or 0
  uint8_t kind;    // These four are as in cq_note, but in the clock's ticks
  uint8_t member;
  uint16_t sustain;
  cq_nuance nuance;

  // What it was written for, so that the audio thread can move it to another chord.
  cq_chord chord;
  cq_key key;
  uint8_t role;   // A cq_role
  uint16_t ahead; // It comes so many ticks before its chord does
} cq_cue_note;

enum {
  CQ_FORECAST_STEPS = 16
};

// What the engine expects of the player's next chords. All zeros expects nothing. See band.h.
typedef struct {
  cq_grid grid;                       // Or with no `stretch`, none is known
  cq_ticks start;                     // On the notes' timeline
  cq_chord chords[CQ_FORECAST_STEPS]; // One for each chord step from `start`, or none
  uint16_t
      struck[CQ_FORECAST_STEPS]; // The pitch classes that the player is likely to strike in each
  int32_t bar;                   // That `start` begins, from 0 for the first whole one
  cq_key heard_key;
  float certainty; // Of those, from 0 to 1
  float pace;      // The style's chords in a bar, or 0 if unknown
  bool sevenths;   // The style prefers them to triads
  bool from_style; // The chords are how the style would go on
  bool consonant;  // The tune's note belongs in the chord, unless it passes by step
  cq_key key;      // With a scale, chords keep to it if they can
  uint32_t seed;   // Any but 0 tips the choice between chords that are about as likely
  uint16_t chosen; // Bit n: the musician has chosen the chord of step n, so it is no guess
} cq_chord_forecast;

enum {
  CQ_WIDEST_MOTION = 12,
  CQ_MOTIONS = 2 * CQ_WIDEST_MOTION + 1,
  CQ_SPACINGS = 25,
};

// For a step of two voices: by the upper one's interval, the lower's, and the one between them.
typedef struct {
  float nats[12][12][12];
} cq_dyad_model;

// How unusual each choice of part-writing is, in nats. With all zeros only the rules count.
typedef struct {
  cq_key key;
  float doubled[CQ_MEMBERS];
  float spacing[CQ_LOWER_VOICES][CQ_SPACINGS]; // By semitones under the voice above
  float motion[CQ_LOWER_VOICES][CQ_MOTIONS];   // By semitones, from an octave down
  cq_dyad_model dyads;
} cq_voice_costs;

// A phrase that is ready to play. cues.h has the rules for which of its notes sound.
typedef struct {
  double made_seconds;        // It knows of every event before this, and of none at or after it
  cq_ticks start;             // On the clock. No note is earlier
  cq_ticks end;               // No note sounds later
  cq_ticks yields_from;       // On the clock, or CQ_NEVER
  cq_transport_change awaits; // As in cq_roll, or CQ_TRANSPORT_UPDATE for a cue that does not wait
  bool of_band;               // Such cues and all others leave each other alone
  cq_chord_forecast forecast; // Any other cue than the band's has only its grid
  cq_voice_costs voice_costs; // For Counter-melody and Three parts, in the band's cues
  size_t count;
  cq_cue_note notes[CQ_MOST_CUE_NOTES]; // By onset, on the input's channels
} cq_cue;

#define CQ_NEVER INT64_MAX

#endif
