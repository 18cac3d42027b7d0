// What a request comes to: when the phrase enters and ends, how it closes, and what it replies to.

#ifndef CQ_PRODUCTION_FORM_FRAME_H
#define CQ_PRODUCTION_FORM_FRAME_H

#include "memory/habits/draft.h"
#include "memory/idiom/idiom.h"
#include "motifs/quotation.h"
#include "production/form/cold_start.h"

// How much a preference counts, in nats. A rule gives way only to other rules.
#define CQ_MILD 1.5F
#define CQ_STRONG 4.0F
#define CQ_RULE 100.0F

typedef struct {
  const cq_request* request;
  const cq_term_weights* term_weights;
  const cq_heard* notes; // The context, or what stands in for it; never empty
  size_t count;
  bool imagined; // The notes only show where the layers' music lies

  // The player's last phrase, or our own if nobody else has played: notes from `turn` up to
  // `played`
  size_t turn;
  size_t played;
  cq_note home; // If nobody has played, the layers' usual pitch and velocity; else all zeros
  bool pitched; // What is in it
  bool drums;
  cq_key key;

  cq_ticks entry; // The first note comes from here to `latest`
  cq_ticks latest;
  cq_ticks end;
  int32_t in_bar; // Of `entry`
  cq_close close;
  uint64_t seed;
  float style_share; // From the player's manner, 0, to the style's, 1. See styling.h
  bool restyled; // The line has `backing` under it, or nothing, in place of the context's figures
  const cq_learnt_figure* backing;

  cq_quotation quotation; // From `entry`. See quoting.h

  const cq_phrase* original; // If a phrase is being revised
  cq_revision revision;
  cq_ticks from;
} cq_frame;

// With no context, writes a few notes from the layers into `imagined`. False if there is nothing to
// go on, and then only `end` is set.
bool cq_frame_request(cq_frame* frame, const cq_request* request,
                      cq_heard imagined[CQ_MOST_STAND_INS]);

// Makes it the frame of a revision, which begins and ends as the original does.
void cq_frame_revision(cq_frame* frame, const cq_phrase* original, cq_revision revision,
                       cq_ticks from);

// How many tones of the draft's past come before a note of the context.
int cq_frame_tone(const cq_draft* draft, size_t note);

// A note in the voice and channel that have had most of the player's line lately.
const cq_heard* cq_frame_singer(const cq_frame* frame, const cq_draft* draft);

// A note of ours at `onset`, with the pitch, channel and voice of `like` and no expression.
cq_heard cq_frame_note(const cq_frame* frame, const cq_heard* like, cq_ticks onset,
                       cq_ticks length);

// Adds a note, if the phrase has room and it begins before the end.
void cq_phrase_add(cq_phrase* phrase, const cq_heard* note);

#endif
