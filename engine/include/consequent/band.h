// Accompanies a player: with a band of keys, bass and drums, or with voices that move with the
// tune. docs/internals/band.md describes it.
//
// A band must have a chord on its beat, which is sooner than the engine can hear it and send a cue.
// So the engine cues its best guess, and the audio thread has a follower name the chord as the keys
// go down, and moves the cued notes to that.

#ifndef CQ_BAND_H
#define CQ_BAND_H

#include "consequent/counterpoint.h"

// 1. Following chords. Apart from `new` and `free`, this part and the next are for the audio
// thread: their work is bounded, and they allocate nothing.

// Names the chord of each beat from the keys up to its attack: the chord that the player gives, or
// under a tune alone a likely one. Its times are on the clock.
typedef struct cq_chord_follower cq_chord_follower;

// NULL if memory runs out.
cq_chord_follower* cq_chord_follower_new(void);
void cq_chord_follower_free(cq_chord_follower* self);

// Tell it every event, though keys that go down matter only while the player is accompanied. A
// locate makes it forget the music. Times never run backwards, here or below.
void cq_chord_follower_hear(cq_chord_follower* self, const cq_event* event);

// Until it has a forecast with a grid it knows no beats, and names no chord but one that steers.
void cq_chord_follower_expect(cq_chord_follower* self, cq_ticks now,
                              const cq_chord_forecast* forecast);

cq_chord cq_chord_follower_chord(cq_chord_follower* self, cq_ticks now);

// The chord that it would name at a later time, if no key moved before then.
cq_chord cq_chord_follower_guess(const cq_chord_follower* self, cq_ticks time);

// The beat that the last call's time belongs to, or one so many after it. CQ_NEVER with no grid.
cq_ticks cq_chord_follower_beat(const cq_chord_follower* self, int ahead);

// If the player struck more keys on this beat of the last bar than they have so far, they may only
// be late. Returns until when it is worth waiting for them, or INT64_MIN.
cq_ticks cq_chord_follower_wait(cq_chord_follower* self, cq_ticks now);

// 2. Counter-melody and Three parts

// Finds the tune among a player's keys, and voices the follower's chords under it.
typedef struct cq_live_voices cq_live_voices;

// NULL if memory runs out.
cq_live_voices* cq_live_voices_new(void);
void cq_live_voices_free(cq_live_voices* self);

// Makes it as new, with no key held.
void cq_live_voices_forget(cq_live_voices* self);

// The event is a key that goes down or up.
void cq_live_voices_hear(cq_live_voices* self, const cq_event* event);

int cq_live_voices_keys_held(const cq_live_voices* self);

typedef struct {
  cq_chord_follower* follower; // It has heard the same keys
  const cq_voice_costs* costs;
  cq_voicing_limits limits;
  double tempo;
  const cq_transport* host; // NULL unless the host keeps the beat
} cq_live_setting;

typedef enum {
  CQ_VOICES_IGNORE,   // None of the new keys is in the tune
  CQ_VOICES_HOLD,     // They keep their pitches, and are struck only if they have fallen silent
  CQ_VOICES_MOVE,     // They are struck anew
  CQ_VOICES_GIVE_WAY, // Those that clash with the tune's note end, and the others go on
} cq_voices_action;

typedef struct {
  cq_voices_action action;
  cq_note tune;                     // Only its channel, pitch and velocity are set
  uint8_t pitches[CQ_LOWER_VOICES]; // 0 for a silent voice. A counter-melody is the bass alone
} cq_voices_reply;

// Call it once all the keys of one moment have been heard.
cq_voices_reply cq_live_voices_reply(cq_live_voices* self, const cq_live_setting* setting);

// 3. The band

// The values of the `accompaniment` port after those of cq_accompaniment.
typedef enum {
  CQ_LINEUP_KEYS = 2,
  CQ_LINEUP_BASS,
  CQ_LINEUP_BAND,
} cq_lineup;

// Each has a channel of its own.
typedef enum {
  CQ_BAND_FIRST = 16, // The keys, or a bass that plays alone
  CQ_BAND_SECOND,     // The bass under keys
  CQ_BAND_DRUMS,
} cq_band_part;

typedef struct {
  cq_lineup lineup;
  cq_layers layers; // It plays their figures, or plain ones if they have none
  float density;    // From 0 through 0.5 (the usual) to 1
  int lowest;       // No pitch lies outside these two
  int highest;
  cq_key key; // Nor outside its scale, unless that is empty
  uint64_t seed;
} cq_band_settings;

// The General MIDI program, from 1, that suits a bass: an upright one if the music swings.
enum {
  CQ_UPRIGHT_BASS = 33,
  CQ_ELECTRIC_BASS = 34
};

// Accompanies a whole piece, with hindsight, from the bar of its first note to that of its last. A
// note's voice is its cq_band_part less CQ_BAND_FIRST. It allocates.
cq_status cq_band_accompany(const cq_heard_piece* piece, const cq_band_settings* settings,
                            cq_parts* parts, bool* swings);

#endif
