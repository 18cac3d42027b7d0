// What the composer is asked for, and the phrase that it gives.
#ifndef CQ_PRODUCTION_REQUEST_H
#define CQ_PRODUCTION_REQUEST_H

#include "memory/model.h"
#include "motifs/catalogue.h"
#include "production/steering.h"

enum {
  CQ_MOST_PHRASE_NOTES = 1024,
  CQ_MOST_PHRASE_BARS = 8, // A longer turn is asked for in parts
  CQ_MOST_CONTEXT_NOTES = 3072,
  CQ_MOST_ALTERNATIVES = 4,
};

typedef enum {
  CQ_TEXTURE_AS_PLAYED,
  CQ_TEXTURE_MELODY,
  CQ_TEXTURE_ENSEMBLE
} cq_texture;

typedef enum {
  CQ_PURPOSE_ANSWER,   // A new phrase, in reply to the one that the player has ended
  CQ_PURPOSE_CONTINUE, // Goes on from where the music stands, in mid-phrase if need be
} cq_purpose;

typedef enum {
  CQ_ENDING_FREE,   // Open or closed, as the period wants
  CQ_ENDING_OPEN,   // More follows at once
  CQ_ENDING_CLOSED, // A full close
} cq_ending;

typedef struct cq_ensemble cq_ensemble;

// A chord that was typed or chosen, on the context's timeline.
typedef struct {
  cq_ticks start;
  cq_ticks end;
  cq_chord chord;
} cq_chord_span;

typedef struct {
  cq_layers layers;

  // The piece so far, the player's notes and ours, with onsets before `start`. Our older notes may
  // have been left out. With no notes, the layers alone give the material.
  const cq_heard* context;
  size_t context_count;

  const cq_catalogue* motifs; // The player's, from before the context too. May be NULL

  const cq_chord_span* chords; // They prevail over all others, and need not cover the phrase
  size_t chord_count;

  // What is known of the music from `start` on, by onset. Its notes after the turn's end are led
  // into. Those before that are a passage to vary if `varies`, and are otherwise passed over.
  const cq_heard* ahead;
  size_t ahead_count;
  bool varies;

  // Parts that will sound with the phrase, by onset. It takes their chords and keeps clear of them.
  const cq_heard* others;
  size_t others_count;

  cq_purpose purpose;
  cq_ending ending;
  cq_ticks start;        // On the context's timeline, on a beat or the end of our last phrase
  cq_ticks latest_entry; // The first note comes between `start` and this, inclusive
  cq_ticks length;       // From `start`, or 0 to be as long as the player's phrase
  cq_ticks left;         // Of a long turn, after this phrase
  int32_t in_bar;        // From the bar line to `start`
  cq_metre metre;
  float tempo;

  uint64_t seed;
  uint64_t lasting_seed; // For what should stay the same from phrase to phrase
  cq_texture texture;
  cq_ensemble* ensemble; // Writes the parts, unless it is NULL. See ensemble.h
  float ritard;          // From 0 (none) to 1: how much a full close slows down
  cq_steering steering;
} cq_request;

// The held chord, or else the first that was typed, or none.
static inline cq_chord cq_given_chord(const cq_request* request)
{
  const bool typed = !cq_is_chord(request->steering.chord) && request->chord_count;
  return typed ? request->chords->chord : request->steering.chord;
}

typedef struct {
  cq_ticks end; // Where the next phrase may start. No note sounds past it
  size_t count;
  // By onset, then pitch, as we hear them ourselves: `own` is set, and `deviation`, `length` and
  // `velocity` hold the expression, and each has its role and chord. Notes of one pitch and channel
  // never overlap.
  cq_heard notes[CQ_MOST_PHRASE_NOTES];
} cq_phrase;

typedef enum {
  CQ_REVISE_PITCHES, // Other pitches on the same rhythm
  CQ_REVISE_RHYTHM,  // Another rhythm on the same pitches
  CQ_REVISE_TO_FIT,  // The same rhythm, with pitches changed only as far as the steering wants
} cq_revision;

#endif
