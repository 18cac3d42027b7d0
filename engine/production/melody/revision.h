// What a revision keeps of a phrase, as terms of the score. See preferences.h.

#ifndef CQ_PRODUCTION_MELODY_REVISION_H
#define CQ_PRODUCTION_MELODY_REVISION_H

#include "production/melody/steer.h"

typedef struct {
  cq_revision kind;
  int kept;     // Its first tones stay as they are
  int32_t from; // Nothing new comes before this
  cq_tune tune; // Its leading line, on the draft's timeline
} cq_original;

void cq_original_take(cq_original* original, const cq_frame* frame, const cq_draft* draft);

// With a new rhythm, for the cells that leave room for just the pitches that are left.
void cq_original_cell(const cq_original* original, const cq_draft* draft, int beat,
                      cq_choice* choice);

// The pitch that a tone of the draft must have, or -1.
int cq_original_pitch(const cq_original* original, const cq_draft* draft, int tone);

// Against a draft that is the original again, or has lost or gained notes.
float cq_original_draft(const cq_original* original, const cq_draft* draft);

// The nearest pitch to `old` that the steering wants for a tone of the draft.
uint8_t cq_refit_tone(const cq_steer* steer, int32_t at, int tone, int old, cq_choice* choice);

// Changes the pitches of the line in a copy of the original, no further than the steering wants.
void cq_refit(const cq_original* original, const cq_steer* steer, cq_draft* draft,
              cq_choice* choice, cq_phrase* phrase);

#endif
