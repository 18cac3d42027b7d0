// The keys and chords that a tune alone implies, by a hidden Markov model of both.
//
// Each note revises the odds of the chord that is sounding. So the next change is foretold from
// what the whole bar implied, and not from the chord that the band happened to play.

#ifndef CQ_BAND_IMPLIED_H
#define CQ_BAND_IMPLIED_H

#include "band/recent_keys.h"

enum {
  // Lead sheets with slow and with quick changes, pop songs, and all in minor
  CQ_IMPLIED_IDIOMS = 4,
  CQ_IMPLIED_CHORDS = 36, // A major, a minor and a dominant one on each degree
  CQ_IMPLIED_TONICS = 16, // Twelve, and zeros to fill a vector
  CQ_TUNE_BEATS = 256,
};

// How a note is heard in its beat.
typedef enum {
  CQ_IMPLIED_STRONG, // Struck on the bar line or in the middle of the bar
  CQ_IMPLIED_WEAK,
  CQ_IMPLIED_HELD,
  CQ_IMPLIED_LATER,
  CQ_IMPLIED_NOTE_KINDS
} cq_implied_note_kind;

// tools/fit_implied.c counts these. A chord's number is its root's degree, plus 12 if it is minor
// or 24 if it is dominant.
typedef struct {
  float first[CQ_IMPLIED_CHORDS];
  float changes[CQ_BAR_PLACES][CQ_IMPLIED_CHORDS]; // The chance that a chord ends there
  float next[CQ_IMPLIED_CHORDS][CQ_IMPLIED_CHORDS];
  float notes[CQ_IMPLIED_NOTE_KINDS][CQ_IMPLIED_CHORDS][12]; // How well each degree suits a chord
} cq_implied_idiom;

typedef union {
  float all[CQ_IMPLIED_IDIOMS * sizeof(cq_implied_idiom) / sizeof(float)];
  cq_implied_idiom idioms[CQ_IMPLIED_IDIOMS];
} cq_implied_model;

extern const cq_implied_model cq_shipped_implied_model;

// What a tune does in one beat.
typedef struct {
  unsigned classes[CQ_IMPLIED_NOTE_KINDS];
  cq_bar_place place;
} cq_tune_beat;

cq_tune_beat cq_tune_beat_of(const cq_beat_keys* keys, cq_bar_place place);

typedef struct {
  float of[CQ_IMPLIED_IDIOMS * CQ_IMPLIED_CHORDS][CQ_IMPLIED_TONICS];
} cq_implied_odds;

// A tune so far, and how likely each key and chord is at its last beat. Starts zeroed.
typedef struct {
  cq_tune_beat beats[CQ_TUNE_BEATS]; // The latest, in a ring
  size_t count;
  cq_implied_odds odds;
} cq_followed_tune;

// Call it as each beat ends.
void cq_implied_hear(cq_followed_tune* tune, const cq_implied_model* model, cq_tune_beat beat);

typedef struct {
  float roots[12];  // The chance of each, at the present beat
  float minor[12];  // And of a minor chord on it
  float tonics[12]; // Of each key
  float before[12]; // Of each root at the last beat, now that all of it has been heard
  float repeats;    // From 0 to 1: how surely the tune is going a way that it has gone before
} cq_implied_guess;

// For a beat that has just begun. Where the tune has gone this way before, in any key, the notes
// that came next then are weighed too.
cq_implied_guess cq_implied_guess_at(const cq_followed_tune* tune, const cq_implied_model* model,
                                     cq_tune_beat beat);

#endif
