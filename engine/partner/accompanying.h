// Harmony for our own phrases.

#ifndef CQ_PARTNER_ACCOMPANYING_H
#define CQ_PARTNER_ACCOMPANYING_H

#include "counterpoint/chorale.h"
#include "partner/composing.h"

// Begins the voices that `harmonise` adds to a phrase. NULL if it is off, or if the phrase has
// voices of its own.
cq_harmoniser* cq_accompany_phrase(const cq_live* live, cq_composing* composing,
                                   const cq_turn* turn, const cq_phrase* phrase);

#endif
