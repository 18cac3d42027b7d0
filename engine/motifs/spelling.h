// Pitch spelling, on the line of fifths. A note takes the name nearest to the centre of the names
// around it, and where two are about as near, a step of a semitone from it decides.

#ifndef CQ_MOTIFS_SPELLING_H
#define CQ_MOTIFS_SPELLING_H

#include "consequent/motifs.h"

// Sets the steps of a score's notes. A whole piece may come out enharmonically, in D flat for
// C sharp, which changes none of its intervals.
void cq_spell(cq_written* notes, size_t count);

#endif
