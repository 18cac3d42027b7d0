// Runs the phrase stage alone, and scores phrase starts against a piece's truth.

#ifndef CQ_TESTS_SUPPORT_PHRASE_SCORE_H
#define CQ_TESTS_SUPPORT_PHRASE_SCORE_H

#include "perception/phrases/phrase_finder.h"
#include "tests/support/heard_piece.h"

// Passes `notes` through a finder that has been set up. `found` may be `notes`.
void phrases_find(cq_phrase_finder* finder, const cq_heard* notes, size_t count, cq_heard* found);

// The F1 of the starts marked in `found`, one for each of the piece's notes. The notes at the first
// onset are left out. 1 if there is no other start, and none was found.
double phrases_f1(const heard_piece* piece, const cq_heard* found);

#endif
