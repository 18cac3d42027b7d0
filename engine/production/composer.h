// Composes one phrase. The result depends on the request alone, never on earlier calls.

#ifndef CQ_PRODUCTION_COMPOSER_H
#define CQ_PRODUCTION_COMPOSER_H

#include "memory/model.h"
#include "motifs/catalogue.h"
#include "production/steering.h"

enum {
  CQ_MOST_PHRASE_NOTES = 1024,
  CQ_MOST_PHRASE_BARS = 8, // A longer turn is asked for in parts
  CQ_MOST_CONTEXT_NOTES = 512,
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

// How much each term of the score counts. See preferences.h.
typedef struct {
  float temperature; // Of each decision: 0 would take the likeliest, 1 follows the habits' odds
  float restating;   // Nats for a bar that takes up an earlier one
  float motifs;      // Nats for a note or a beat that the Cueing Model proposed
  float critic;      // Expectation's share of the say in a pitch, beside the habits
  float agreement;   // For a draft that has the notes of the other drafts
  float surprise;    // Against a draft that strays from the style's usual surprise
  float outliers;    // Against each bit by which single notes are far beyond it
} cq_term_weights;

extern const cq_term_weights cq_usual_term_weights;

typedef struct cq_ensemble cq_ensemble;

typedef struct {
  cq_layers layers;

  // The music so far, oldest first, with onsets before `start`. The player's notes outstay our
  // own, so there may be a gap after them. With no notes, the layers alone give the material.
  const cq_heard* context;
  size_t context_count;

  const cq_catalogue* motifs; // The player's, from before the context too. May be NULL

  cq_purpose purpose;
  cq_ending ending;
  cq_ticks start;        // On the context's timeline, on a beat or the end of our last phrase
  cq_ticks latest_entry; // The first note comes between `start` and this, inclusive
  cq_ticks length;       // From `start`, or 0 to be as long as the player's phrase
  int32_t in_bar;        // From the bar line to `start`
  cq_metre metre;
  float tempo;

  uint64_t seed;
  uint64_t lasting_seed; // For what should stay the same from phrase to phrase
  cq_texture texture;
  cq_ensemble* ensemble; // Writes the parts, unless it is NULL. See ensemble.h
  float ritard;          // From 0 (none) to 1: how much a full close slows down
  cq_steering steering;
  const cq_term_weights* term_weights; // NULL for the usual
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

// The phrase is empty only if the context and the layers are, and no chord is held.
cq_status cq_compose(cq_composer* composer, const cq_request* request, cq_phrase* phrase);

typedef struct {
  size_t count;
  cq_phrase phrases[CQ_MOST_ALTERNATIVES];
} cq_alternatives;

// A few phrases that really differ, best first, all with one `end`. The first is cq_compose's, and
// there always is one.
cq_status cq_compose_alternatives(cq_composer* composer, const cq_request* request,
                                  cq_alternatives* alternatives);

typedef enum {
  CQ_REVISE_PITCHES, // Other pitches on the same rhythm
  CQ_REVISE_RHYTHM,  // Another rhythm on the same pitches
  CQ_REVISE_TO_FIT,  // The same rhythm, with pitches changed only as far as the steering wants
} cq_revision;

// Revises a phrase that was composed for this request, or for one with other steering or seed.
// Its `end` stays, and so do its notes before `from`. `revised` is another phrase than `original`.
cq_status cq_revise(cq_composer* composer, const cq_request* request, const cq_phrase* original,
                    cq_revision revision, cq_ticks from, cq_phrase* revised);

// The same two in short steps, with the same results. Each copies the request. What that points
// to, and the phrases, must stay as they are until the last step.
void cq_begin_alternatives(cq_composer* composer, const cq_request* request,
                           cq_alternatives* alternatives);
void cq_begin_revision(cq_composer* composer, const cq_request* request, const cq_phrase* original,
                       cq_revision revision, cq_ticks from, cq_phrase* revised);

// True while work remains. The last step sets the status.
bool cq_composer_step(cq_composer* composer, cq_status* status);

#endif
