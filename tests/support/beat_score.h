// Scores taps against the beats that a corpus gives.

#ifndef CQ_TESTS_SUPPORT_BEAT_SCORE_H
#define CQ_TESTS_SUPPORT_BEAT_SCORE_H

#include "consequent/analysis.h"

#include <stddef.h>

// Reads PIECE.beats.tsv beside PIECE.mid, or ends the program. The caller frees the beats.
cq_tap* beat_truth(const char* midi_path, size_t* count);

// The F-measure of taps within 70 ms, each matching one beat at most.
double beat_f_measure(const cq_tap* taps, size_t tap_count, const cq_tap* truth, size_t truth_count,
                      bool downbeats_only);

#endif
