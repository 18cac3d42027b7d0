// Makes a phrase's notes what composer.h promises.

#ifndef CQ_PRODUCTION_TIDYING_H
#define CQ_PRODUCTION_TIDYING_H

#include "perception/phrases/segment_finder.h"
#include "production/composer.h"

// The others want the phrase sorted.
void cq_phrase_sort(cq_phrase* phrase);

// Of the notes struck together, keeps the loudest.
void cq_phrase_thin(cq_phrase* phrase);

// Puts the original's notes before `from` in place of the phrase's own.
void cq_phrase_splice(const cq_phrase* original, cq_ticks from, cq_phrase* phrase);

// Parts the notes that overlap, and hears the segments. `segments` is room to work in.
void cq_phrase_tidy(cq_phrase* phrase, bool one_line, cq_segment_finder* segments);

#endif
