// What the player set under the leading line, bar by bar, laid under the new line.

#ifndef CQ_PRODUCTION_FIGURES_H
#define CQ_PRODUCTION_FIGURES_H

#include "production/form/frame.h"

// A note of the context that is not in its tune.
typedef struct {
  const cq_heard* heard;
  int32_t at; // On the tune's timeline
  int pitch;  // Moved by the octaves that the tune was
  int over;   // The pitch of the line that sounds above it, or was last struck
  bool with_line;
} cq_under;

// Such a note at its new place, still with its old pitch.
typedef struct {
  const cq_under* model;
  int32_t at;
  int32_t length;
  bool chordal;  // Struck with a tone of the line, whatever its rhythm
  bool restated; // The line's bar has the notes that it had over the model
} cq_stroke;

typedef struct {
  int under_count;
  cq_under unders[CQ_MOST_CONTEXT_NOTES];
  cq_heard backing[CQ_MOST_STAND_INS]; // What the unders are, if the style gives them
  int count;
  cq_stroke strokes[CQ_MOST_PHRASE_NOTES]; // By time, then pitch
} cq_figures;

// Lays none if the player's last phrase was a single line, unless the style brings its own.
void cq_lay_figures(cq_figures* figures, const cq_frame* frame, const cq_draft* draft);

#endif
