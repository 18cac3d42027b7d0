// Chooses one of a style's figures (memory/idiom/idiom.h), and writes out a bar of it.

#ifndef CQ_PRODUCTION_BACKING_H
#define CQ_PRODUCTION_BACKING_H

#include "consequent/base.h"
#include "memory/idiom/idiom.h"
#include "production/form/cold_start.h"

// Draws one of the most typical grooves, or accompaniments, that suit a metre. NULL if none does.
const cq_learnt_figure* cq_choose_backing(const cq_idiom_counts* counts, bool groove,
                                          cq_metre metre, cq_random* random);

// Writes a bar that begins at `top`, by onset, and returns how many notes it has. An accompaniment
// is the tonic chord under that note, on its channel.
size_t cq_backing_bar(const cq_learnt_figure* backing, const cq_heard* top,
                      cq_heard notes[CQ_MOST_STAND_INS]);

// An accompaniment is a little softer than its line.
static inline uint8_t cq_backing_velocity(int line)
{
  return (uint8_t)(line - line / 7);
}

// The tone of the tonic chord that is nearest to a pitch.
int cq_tonic_tone_near(cq_key key, int pitch);

#endif
