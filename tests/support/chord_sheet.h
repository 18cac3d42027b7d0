// Chords in time, typed or from a corpus: the truth that heard chords and forms are measured by.
// Each function here ends the program with a message if a file or a symbol is wrong.

#ifndef CQ_TESTS_SUPPORT_CHORD_SHEET_H
#define CQ_TESTS_SUPPORT_CHORD_SHEET_H

#include "music/chart.h"
#include "tests/support/corpus.h"

typedef struct {
  cq_ticks start;
  cq_ticks end;
  cq_chord chord;
  int section; // Its number from 1, or 0 if unknown
  char letter; // Sections with one letter are returns of each other
} sheet_chord;

// The first bar starts at 0.
typedef struct {
  sheet_chord* chords; // In order
  size_t count;
  cq_metre metre;
  int tonic; // A pitch class, or -1 if unknown
} chord_sheet;

// Reads bars as cq_progression_read does.
chord_sheet sheet_typed(const char* text, cq_metre metre);

// The chords of a piece of `songs` or `leadsheets`, which has the given metre.
chord_sheet sheet_of_piece(const cq_corpus* corpus, size_t index, cq_metre metre);

// Adds a chord, which starts where the last one ends.
void sheet_add(chord_sheet* sheet, cq_chord chord, cq_ticks length);

// A new sheet, which goes so many times through the whole bars of another.
chord_sheet sheet_repeated(const chord_sheet* sheet, int times);

void sheet_free(chord_sheet* sheet);

int sheet_bars(const chord_sheet* sheet);

// The one in force at a time, or NULL.
const sheet_chord* sheet_at(const chord_sheet* sheet, cq_ticks time);

// Writes the chart that a faultless listener would, from one bass note for each chord and bar.
void sheet_chart(const chord_sheet* sheet, cq_chart* chart);

// All the pieces of `charts` in one style, by name.
typedef struct {
  chord_sheet* sheets;
  size_t count;
} sheet_book;

// `style` is "pop" or "jazz".
sheet_book sheet_book_read(const char* style);
void sheet_book_free(sheet_book* book);

// Whether a piece is held out for testing, as with cq_corpus_is_test.
bool sheet_book_is_test(const sheet_book* book, size_t index);

#endif
