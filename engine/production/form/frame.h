// What the composer derives from a request: when the phrase enters and ends, what it replies to,
// and which layers of the texture it has.
#ifndef CQ_PRODUCTION_FORM_FRAME_H
#define CQ_PRODUCTION_FORM_FRAME_H

#include "memory/habits/draft.h"
#include "motifs/quotation.h"
#include "production/request.h"

typedef enum {
  CQ_PART_ABSENT,
  CQ_PART_FROM_PIECE,
  CQ_PART_FROM_LAYERS,
} cq_part_origin;

// It points into itself, so it is never copied.
typedef struct {
  const cq_request* request;
  uint64_t seed;

  const cq_heard* notes; // The context, or else `home`; never empty
  size_t count;
  // The notes from `turn` to before `played` are the player's last phrase, or our own if nobody
  // else has played.
  size_t turn;
  size_t played;
  bool imagined; // There is no context
  bool unplayed; // The context has nothing pitched of the player's, so `home` sets our register
  cq_heard home; // See cq_cold_start

  bool tune;
  cq_part_origin figures;
  cq_part_origin drums;
  cq_layers figure_layers; // For parts that come from the layers
  float style_share;       // From playing as the player does, 0, to playing as the style does, 1
  bool restyled;           // The style sets the texture

  cq_key key;
  cq_ticks entry; // The first note comes from here to `latest`
  cq_ticks latest;
  cq_ticks end;
  int32_t in_bar;         // Of `entry`
  cq_close close;         // Of the tune
  cq_quotation quotation; // From `entry`. See quoting.h

  const cq_phrase* original; // If a phrase is being revised
  cq_revision revision;
  cq_ticks from;
} cq_frame;

// False if there is nothing to go on, and then only `end` is set.
bool cq_frame_request(cq_frame* frame, const cq_request* request);

// Writes one note, a bar before the request's start, with the usual register, loudness, key and
// channel of the style or the memory, or the key of the given chord. Returns the layer that it took
// them from, or NULL if neither has learnt anything.
const cq_model* cq_cold_start(const cq_request* request, cq_heard* home);

// Makes it the frame of a revision, which begins and ends as the original does.
void cq_frame_revision(cq_frame* frame, const cq_phrase* original, cq_revision revision,
                       cq_ticks from);

// How many tones of the draft's past come before a note of the context.
int cq_frame_tone(const cq_draft* draft, size_t note);

// A note in the voice and channel that have had most of the player's tune lately.
const cq_heard* cq_frame_singer(const cq_frame* frame, const cq_draft* draft);

// The latest pitched note of the player's, or else of ours, or else `home`.
const cq_heard* cq_frame_latest(const cq_frame* frame);

// Makes a copy of a note our own, at `onset`.
cq_heard cq_frame_note(const cq_frame* frame, const cq_heard* like, cq_ticks onset,
                       cq_ticks length);

// Adds a note, if the phrase has room and it begins before the end.
void cq_phrase_add(cq_phrase* phrase, const cq_heard* note);

#endif
