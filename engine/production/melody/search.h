// Finds the phrase's leading line. Many drafts are drawn, each by its own plan: form first, then
// rhythm, then pitches. The one is taken that has most in common with the others, and the amount of
// surprise that the style itself has.

#ifndef CQ_PRODUCTION_MELODY_SEARCH_H
#define CQ_PRODUCTION_MELODY_SEARCH_H

#include "production/melody/critic.h"
#include "production/melody/preferences.h"
#include "production/melody/revision.h"

enum {
  CQ_MOST_DRAFTS = 40,
  CQ_SEARCH_STEPS = 1400, // Decisions in all drafts together: one a tone or a beat, three a bar
};

typedef struct {
  cq_form form;
  int first; // In the search's tones
  int count;
  float score;
  bool taken;
  bool quotes;
} cq_candidate;

// Room to search in.
typedef struct {
  cq_weights weights;
  cq_choice choice;
  cq_proposer proposer;
  cq_proposal proposal;
  cq_melody_task task;
  cq_critic critic;
  cq_steer steer;
  cq_original original; // If the frame has one
  cq_random random;
  int count;
  cq_candidate candidates[CQ_MOST_DRAFTS];
  int used;
  cq_tune_tone tones[CQ_SEARCH_STEPS + CQ_MOST_NEW_TONES];
} cq_search;

// Gives the draft the context's tune, and sets out what the drafts will be drawn under.
void cq_search_begin(cq_search* search, const cq_frame* frame, cq_draft* draft);

// Gets ready to draw. `recent` has learnt the context.
void cq_search_prepare(cq_search* search, const cq_model* recent, const cq_draft* draft);

// Draws and scores a few more drafts. False when those were the last.
bool cq_search_draw(cq_search* search, cq_draft* draft);

// Puts the best draft that really differs from those taken before into `draft`: at least one new
// tone, and their plan. False if there is none, which never happens the first time.
bool cq_search_take(cq_search* search, cq_draft* draft);

#endif
