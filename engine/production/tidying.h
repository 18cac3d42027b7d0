// Brings a phrase's notes into the form that cq_phrase promises.

#ifndef CQ_PRODUCTION_TIDYING_H
#define CQ_PRODUCTION_TIDYING_H

#include "perception/chords/chord_finder.h"
#include "perception/phrases/segment_finder.h"
#include "production/request.h"

// The other functions need the phrase to be sorted.
void cq_phrase_sort(cq_phrase* phrase);

// Of the notes struck together, keeps the loudest.
void cq_phrase_thin(cq_phrase* phrase);

// Puts the original's notes before `from` in place of the phrase's own.
void cq_phrase_splice(const cq_phrase* original, cq_ticks from, cq_phrase* phrase);

// Sees to it that something is struck from `entry` to `latest`, if there is a note at all.
void cq_phrase_enter(cq_phrase* phrase, cq_ticks entry, int32_t in_bar, cq_ticks latest);

// For notes that were not written to a chord: gives them the ones that perception hears in them.
// `finder` is room to work in.
void cq_phrase_hear_chords(cq_phrase* phrase, cq_chord_finder* finder);

// Shortens each note that would overlap the next on its key, and marks where segments start.
// `segments` is room to work in.
void cq_phrase_tidy(cq_phrase* phrase, bool one_line, cq_segment_finder* segments);

#endif
