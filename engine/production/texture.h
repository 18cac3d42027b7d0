// Answers a texture in kind: chords with chords, an accompaniment or a second voice with its like.
//
// The player's figures (figures.h) are laid under the new line, the line is given chords
// (chords.h), and each note moves from the chord that it had to the chord that it has now. What
// the Cueing Model associates with the line's notes counts in the choice of chords.

#ifndef CQ_PRODUCTION_TEXTURE_H
#define CQ_PRODUCTION_TEXTURE_H

#include "production/chords.h"
#include "production/figures.h"
#include "production/melody/planner/planner.h"

// Room to work in.
typedef struct {
  cq_figures figures;
  cq_span old_spans[CQ_MOST_CONTEXT_NOTES];
  int16_t old_span_of[CQ_MOST_CONTEXT_NOTES]; // For each under-note
  cq_span spans[CQ_MOST_PHRASE_NOTES];
  int16_t span_of[CQ_MOST_PHRASE_NOTES]; // For each stroke
} cq_texture_room;

// The phrase holds the draft's new tones, and nothing else yet.
void cq_add_accompaniment(cq_texture_room* room, const cq_frame* frame, const cq_sources* sources,
                          const cq_draft* draft, cq_phrase* phrase);

#endif
