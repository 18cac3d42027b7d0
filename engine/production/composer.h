// Composes one phrase. The result depends on the request alone, never on earlier calls.

#ifndef CQ_PRODUCTION_COMPOSER_H
#define CQ_PRODUCTION_COMPOSER_H

#include "engine/memory/model.h"

enum {
  CQ_MOST_PHRASE_NOTES = 1024,
  CQ_MOST_PHRASE_BARS = 8, // A longer turn is asked for in parts
  CQ_MOST_CONTEXT_NOTES = 512,
};

typedef enum {
  CQ_TEXTURE_AS_PLAYED,
  CQ_TEXTURE_MELODY,
  CQ_TEXTURE_ENSEMBLE
} cq_texture;

typedef enum {
  CQ_ROLE_ANSWER,   // A new phrase, in reply to the one that the player has ended
  CQ_ROLE_CONTINUE, // Goes on from where the music stands, in mid-phrase if need be
} cq_role;

typedef enum {
  CQ_ENDING_FREE,   // Open or closed, as the period wants
  CQ_ENDING_OPEN,   // More follows at once
  CQ_ENDING_CLOSED, // A full close
} cq_ending;

typedef struct {
  cq_layers layers;

  // The music so far, oldest first, with onsets before `start`. The player's notes outstay our
  // own, so there may be a gap after them. With no notes, the layers alone give the material.
  const cq_heard* context;
  size_t context_count;

  cq_role role;
  cq_ending ending;
  cq_ticks start;        // On the context's timeline, on a beat or the end of our last phrase
  cq_ticks latest_entry; // The first note comes between `start` and this, inclusive
  cq_ticks length;       // From `start`, or 0 to be as long as the player's phrase
  int32_t in_bar;        // From the bar line to `start`
  cq_metre metre;
  float tempo;

  uint64_t seed;
  cq_texture texture;
  float ritard; // From 0 (none) to 1: how much a full close slows down
} cq_request;

typedef struct {
  cq_ticks end; // Where the next phrase may start. No note sounds past it
  size_t count;
  // By onset, then pitch, as we hear them ourselves: `own` is set, and `deviation`, `length` and
  // `velocity` hold the expression. Notes of one pitch and channel never overlap.
  cq_heard notes[CQ_MOST_PHRASE_NOTES];
} cq_phrase;

// Holds the short-term layer and the room to search in.
typedef struct cq_composer cq_composer;

cq_composer* cq_composer_new(void);
void cq_composer_free(cq_composer* composer);

// The phrase is empty only if the context and the layers are.
cq_status cq_compose(cq_composer* composer, const cq_request* request, cq_phrase* phrase);

#endif
