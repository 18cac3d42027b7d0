// Learns bars from a corpus's own chords, keys and voices, where those are known.
// Each function ends the program with a message if it fails.

#ifndef CQ_TESTS_SUPPORT_LABELLED_BARS_H
#define CQ_TESTS_SUPPORT_LABELLED_BARS_H

#include "memory/cueing/bars.h"
#include "tests/support/corpus.h"

// A piece of `songs`, whose third voice alone counts as accompaniment.
void labelled_learn_song(cq_bars* bars, const cq_corpus* corpus, size_t index);

// A piece of `leadsheets`. One whose key is not plain from its ending is left out.
void labelled_learn_lead_sheet(cq_bars* bars, const cq_corpus* corpus, size_t index);

// The pop charts: all of them, or those that are not held out.
void labelled_learn_charts(cq_bars* bars, bool whole);

#endif
