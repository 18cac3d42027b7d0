// The lead sheet of a phrase: its bars and their chords. Each bar "takes up" an earlier one, its
// model, whose notes it reuses more or less closely.
#ifndef CQ_PRODUCTION_FORM_SHEET_H
#define CQ_PRODUCTION_FORM_SHEET_H

#include "memory/habits/draft.h"
#include "memory/recall.h"
#include "memory/working/piece.h"

// What a bar does with the tune of the bar that it takes up.
typedef enum {
  CQ_TUNE_NEW,
  CQ_TUNE_REPITCHED, // It has that rhythm
  CQ_TUNE_KEPT,      // And those pitches, as far as the chords and the steering allow
} cq_tune_use;

typedef struct {
  cq_chart_bar chart; // Its start, key and chords. Under a line that is left to itself it has none
  cq_piece_bar model; // The notes that it takes up, in its own key. There may be none
  cq_piece_bar motif; // Those that give it its tune: the model's, or another bar's on its chords
  cq_chord led_to;    // The chord that followed the model
  int32_t source;     // The number of the model's bar in the piece, or -1
  cq_tune_use tune;
  float variation; // From 0 to 1: the chance that half a bar of its accompaniment is exchanged
  float reworking; // From 0 to 1: how far its figure becomes a new pattern
  float intensity; // From 0 to 1: how far it builds above the player's level
  bool departs;    // Its pitches must be other than its model's
  bool moves_on;   // The piece is likelier to go somewhere new here than back, so its chords change
} cq_sheet_bar;

// It points into itself, so it is never copied.
typedef struct {
  int count;
  cq_sheet_bar bars[CQ_MOST_PLAN_BARS];
  cq_chord next; // The chord after the last bar, or none
  cq_ticks stop; // Where the accompaniment stops on its last chord, or else the phrase's end
  cq_tune_use closest_use; // The most of an old tune that the steering lets a bar keep
  bool harmonised;         // The chords come first. Otherwise the tune will imply them
  bool remembered;         // The bars come from memory, and not from the piece
  bool finished;           // The models are a phrase under revision, with its fills and close
  cq_bar_notes copies[CQ_MOST_PLAN_BARS]; // Holds models that were recalled or transposed
} cq_sheet;

// The index of the bar that holds a time, or of the nearest.
int cq_sheet_find(const cq_sheet* sheet, cq_ticks time);

// The chord in force at a time, and when it began in its bar. Past the last bar it is `next`.
cq_chart_chord cq_sheet_chord(const cq_sheet* sheet, cq_ticks time);

// Puts a chord in place of whatever lies from `start` to `end`.
void cq_sheet_write(cq_sheet* sheet, cq_ticks start, cq_ticks end, cq_chord chord);

// Gives a bar the key and the chords of another, moved up by some semitones.
void cq_sheet_copy_chords(cq_sheet_bar* bar, const cq_chart_bar* from, int shift);

#endif
