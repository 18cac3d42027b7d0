// Scores taps against the beats that a corpus gives.

#ifndef CQ_TESTS_SUPPORT_BEAT_SCORE_H
#define CQ_TESTS_SUPPORT_BEAT_SCORE_H

#include "consequent/analysis.h"
#include "tests/support/corpus.h"

// Reads PIECE.beats.tsv beside PIECE.mid, or ends the program. The caller frees the beats.
cq_tap* beat_truth(const char* midi_path, size_t* count);

// The F-measure of taps within 70 ms, each matching one beat at most.
double beat_f_measure(const cq_tap* taps, size_t tap_count, const cq_tap* truth, size_t truth_count,
                      bool downbeats_only);

// A piece to tap, and its true beats.
typedef struct {
  cq_midi_file file;
  cq_tap* truth;
  size_t truth_count;
} beat_piece;

// Reads a piece of `performed`.
beat_piece beat_performance(const cq_corpus* corpus, size_t index);

// Reads a piece that lies on its file's grid in one tempo, as `songs` do. Its beats run from its
// first note to the end of its last. The tapper is told only seconds; even so the file gets another
// metre and starts at an odd time, so that neither can give the bar lines away.
beat_piece beat_song(const cq_corpus* corpus, size_t index);

// Keeps so many notes at most, and the beats among them.
void beat_piece_shorten(beat_piece* piece, size_t notes);
void beat_piece_free(beat_piece* piece);

typedef struct {
  double beats;
  double downbeats;
} beat_measures;

// Taps a piece as `consequent beats` does. `tuned` is as in cq_tap_beats.
beat_measures beat_measure(const beat_piece* piece, const float* tuned);

#endif
