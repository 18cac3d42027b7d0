// Finds the phrase's leading line. Many drafts are drawn, each by its own plan: form first, then
// rhythm, then pitches. The one is taken that has most in common with the others, and the amount of
// surprise that the style itself has.

#ifndef CQ_PRODUCTION_MELODY_SEARCH_H
#define CQ_PRODUCTION_MELODY_SEARCH_H

#include "production/melody/critic.h"
#include "production/melody/given.h"
#include "production/melody/harmony.h"
#include "production/melody/proposal.h"
#include "production/melody/steer.h"

enum {
  CQ_MOST_DRAFTS = 64,
  CQ_SEARCH_STEPS = 2400, // Decisions in all drafts together: one a tone or a beat, three a bar
};

typedef struct {
  cq_form form;
  int first; // In the search's tones
  int count;
  float score;
  bool taken;
  const cq_given* given;
} cq_candidate;

// Room to search in.
typedef struct {
  cq_draft draft;
  cq_weights weights;
  cq_choice choice;
  cq_proposer proposer;
  cq_proposal proposal;
  cq_melody_task task;
  cq_critic critic;
  cq_steer steer;
  cq_harmony harmony;
  cq_given givens[2];    // For the drafts that may be the phrase, and for the loose ones
  const cq_given* given; // The present draft's
  int theme;             // The bar that the phrase would like to open with, or -1
  cq_random random;
  int count;
  cq_candidate candidates[CQ_MOST_DRAFTS];
  int used;
  cq_tune_tone tones[CQ_SEARCH_STEPS + CQ_MOST_NEW_TONES];
} cq_search;

// Takes the context's tune, and sets out what the drafts will be drawn under. `parts` has the
// accompaniment.
void cq_search_begin(cq_search* search, const cq_frame* frame, const cq_sheet* sheet,
                     const cq_phrase* parts);

// Gets ready to draw. `recent` has learnt the context.
void cq_search_prepare(cq_search* search, const cq_model* recent);

// Draws and scores a few more drafts. False when those were the last.
bool cq_search_draw(cq_search* search);

// Adds to a phrase the best draft that really differs from those taken before. False if there is
// none, which never happens the first time.
bool cq_search_take(cq_search* search, cq_phrase* phrase);

#endif
