// Excerpts to fit voice separation on: parts of a score, merged as one pair of hands would play
// them.

#ifndef CQ_TOOLS_FIT_VOICES_EXCERPTS_H
#define CQ_TOOLS_FIT_VOICES_EXCERPTS_H

#include "consequent/base.h"
#include "perception/voices/strand.h"

enum {
  EXCERPT_NOTES = 500,
  NO_NOTE = -1,
  ACCOMPANIMENT = -1,
};

typedef struct {
  cq_strike strikes[EXCERPT_NOTES]; // By onset, then from the top down
  int parts[EXCERPT_NOTES];         // ACCOMPANIMENT where the lines within it are not known
  int previous[EXCERPT_NOTES];      // The note before each in its part
  size_t count;
} excerpt;

// Reads the scores, all from sets whose licences let what is learnt from them be shipped.
void excerpts_open(void);
void excerpts_close(void);

void excerpts_draw(cq_random* random, excerpt* drawn);

#endif
