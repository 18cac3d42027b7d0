// The band: keys, bass and drums that follow the player. docs/internals/band.md describes it.
//
// A band must have a chord on its beat, which is sooner than the engine can hear it and send a cue.
// So the engine cues its best guess, and the audio thread has a follower name the chord as the keys
// go down, and moves the cued notes to that.

#ifndef CQ_BAND_H
#define CQ_BAND_H

#include "consequent/counterpoint.h"

// 1. Following chords. This is for the audio thread too: it is quick, and allocates nothing.

enum {
  CQ_FOLLOWED_KEYS = 64,
  CQ_TUNE_BEATS = 256,
  CQ_IMPLIED_IDIOMS =
      4, // Lead sheets with slow and with quick changes, pop songs, and all in minor
  CQ_IMPLIED_CHORDS = 36, // A major, a minor and a dominant one on each degree
  CQ_IMPLIED_TONICS = 16, // Twelve, and zeros to fill a vector
};

// What a tune does in one beat. The first three are sets of pitch classes.
typedef struct {
  uint16_t struck; // On the beat
  uint16_t held;   // Over it
  uint16_t later;  // Struck after it
  uint8_t place;   // 0 on the bar line, 1 in the middle of the bar, and otherwise 2
} cq_tune_beat;

typedef struct {
  float of[CQ_IMPLIED_IDIOMS][CQ_IMPLIED_CHORDS][CQ_IMPLIED_TONICS];
} cq_implied_odds;

// A tune so far, and how likely each key and chord is at its last beat. Starts zeroed.
typedef struct {
  cq_tune_beat beats[CQ_TUNE_BEATS]; // The latest, in a ring
  size_t count;
  cq_implied_odds odds;
} cq_followed_tune;

typedef struct {
  cq_ticks down; // On the clock
  cq_ticks up;   // Or CQ_NEVER
  uint8_t channel;
  uint8_t pitch;
} cq_followed_key;

// Names the chord of each beat from the keys up to its attack: the chord that the player gives, or
// under a tune alone a likely one. All zeros has heard nothing. Only the engine reads its fields.
typedef struct {
  cq_setup setup;
  cq_chord steering;
  cq_chord_forecast forecast;
  cq_followed_key keys[CQ_FOLLOWED_KEYS]; // The latest, in a ring
  size_t key_count;                       // Of all so far

  double beat; // Where the present one starts, on the clock
  bool decided;
  cq_chord chord;    // For the present beat, once decided
  cq_chord before;   // For the last beat
  cq_chord earlier;  // The last one with another root than that
  int beats_held;    // Since `before` began
  float classes[12]; // How long each pitch class has sounded: lately, and in the whole piece
  float all_classes[12];
  float roots[12];   // And each root
  float accompanied; // The share of the latest beats with more than a tune in them
  double looseness;  // By how many ticks the player's keys have lately missed the beat
  cq_followed_tune tune;
} cq_chord_follower;

// Tell it every event, though keys that go down matter only while the player is accompanied. A
// locate makes it forget the music. Times never run backwards, here or below.
void cq_chord_follower_hear(cq_chord_follower* self, const cq_event* event);

// Until it has a forecast with a grid it knows no beats, and names no chord but one that steers.
void cq_chord_follower_expect(cq_chord_follower* self, cq_ticks now,
                              const cq_chord_forecast* forecast);

cq_chord cq_chord_follower_chord(cq_chord_follower* self, cq_ticks now);

// The beat that the last call's time belongs to, and the next, on the clock. CQ_NEVER with no grid.
cq_ticks cq_chord_follower_beat(const cq_chord_follower* self);
cq_ticks cq_chord_follower_next_beat(const cq_chord_follower* self);

// A player who struck more keys a bar before this beat than so far on this one may only be late.
// Returns until when on the clock it is worth waiting for them.
cq_ticks cq_chord_follower_wait(const cq_chord_follower* self);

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
