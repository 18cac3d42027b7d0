// Pieces with known chords, as a player would give them to the band, and how well a bass fits them.

#ifndef CQ_TESTS_SUPPORT_LEAD_SHEETS_H
#define CQ_TESTS_SUPPORT_LEAD_SHEETS_H

#include "tests/support/chord_sheet.h"

typedef enum {
  GIVEN_SHEET_TUNE, // Of `leadsheets`
  GIVEN_TWO_HANDS,  // Of `songs`
  GIVEN_SONG_TUNE,
} given_kind;

typedef struct {
  cq_midi_file file; // With only the notes that are given
  chord_sheet sheet;
} given_piece;

cq_corpus given_corpus(given_kind kind);

// Every fourth lead sheet is held out, with all that may not be learnt for shipping. Songs go by
// cq_corpus_is_test.
bool given_is_test(const cq_corpus* corpus, given_kind kind, size_t index);

given_piece given_read(const cq_corpus* corpus, given_kind kind, size_t index);
void given_free(given_piece* piece);

// Sums over pieces. Starts zeroed.
typedef struct {
  double places;      // Bar lines and changes of chord, from the first note to the last
  double right;       // Those at which the bass has the chord's root or bass
  double sheet_roots; // How many different ones each piece has there
  double bass_roots;
} bass_score;

// Gives the bass's pitch at a time, or -1. The times rise.
typedef int bass_source(void* handle, cq_ticks time);

void given_score_bass(const given_piece* piece, bass_source* source, void* handle,
                      bass_score* score);

#endif
