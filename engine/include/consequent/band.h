// The band: keys, bass and drums that follow the player. docs/internals/band.md describes it.
//
// A band must have a chord on its beat, which is sooner than the engine can hear it and send a cue.
// So the engine cues its best guess, and the audio thread has a follower name the chord as the keys
// go down, and moves the cued notes to that.

#ifndef CQ_BAND_H
#define CQ_BAND_H

#include "consequent/counterpoint.h"

// 1. Following chords. But for `new` and `free` this is quick, and allocates nothing.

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

// A player who struck more keys a bar before this beat than so far on this one may only be late.
// Returns until when it is worth waiting for them, or INT64_MIN.
cq_ticks cq_chord_follower_wait(cq_chord_follower* self, cq_ticks now);

// 2. The band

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
  cq_layers layers; // Their figures are played, or with none plain ones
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
