// Plays a chord sheet to the composer with two hands, and compares its phrase with the sheet.

#ifndef CQ_TESTS_SUPPORT_TWO_HANDS_H
#define CQ_TESTS_SUPPORT_TWO_HANDS_H

#include "tests/support/chord_sheet.h"
#include "tests/support/composing.h"

enum {
  BEAT = CQ_QUARTER,
  BAR = 4 * BEAT,
  TUNE_FLOOR = 69,
};

// A bass on each half bar, the chord on the second and fourth beats, and a tune in eighths that
// has the same notes whenever the same bar of the sheet comes round.
void play_bars(lesson* l, const chord_sheet* sheet, int from, int until, int shift);

void ask_to_continue(lesson* l, int bar, int bars);

lesson* having_played(const chord_sheet* sheet, int bars);

// Adds the phrase to the context, in place of our older ones.
void go_on(lesson* l);

unsigned classes_under_tune(const cq_phrase* phrase, cq_ticks from, int* lowest);

// How many half bars do not have just the sheet's notes under the tune, with its bass lowest.
int wrong_halves(const lesson* l, const chord_sheet* sheet, int shift);

// The share of the tune's notes that the player had at the same place in the form.
double tune_restated(const lesson* l, const cq_heard* played, size_t count, int bars);

#endif
