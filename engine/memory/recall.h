// What long-term memory offers to whoever composes: the bars that may come next, and figures to
// accompany them with. Both come from a style and a memory, as their blend has it.
//
// Queries allocate nothing, change nothing, and do bounded work however much has been learnt.

#ifndef CQ_MEMORY_RECALL_H
#define CQ_MEMORY_RECALL_H

#include "consequent/memory.h"
#include "memory/figures/figures.h"

enum {
  CQ_MOST_RECALLED_BARS = 16,
  CQ_VOTED_HALVES = 4, // Half bars. Further on, the piece's own form is the better guide
};

// Progressions, sections and their tunes, from the Cueing Model.

// From this familiarity on, the recalled bars are from the very song that is being played.
#define CQ_FAMILIAR 0.5F

typedef struct {
  cq_layers layers;
  const cq_chart* chart; // Its bars before number `end` are the cue. With none, a piece opens
  int32_t end;
  cq_key key;
  cq_metre metre;
  int bars;              // How many are wanted, from 1 to CQ_MOST_RECALLED_BARS
  bool new_section;      // They should open a section that contrasts with the cue
  cq_chord leads_to;     // The chord that should follow them, or none
  bool must_be_familiar; // The piece knows its own way on, so only this very song is a better guide
  uint64_t seed;
} cq_recall_request;

typedef struct {
  cq_chart_bar bar;      // Transposed to follow the cue, and ready to be added to the chart
  const cq_model* model; // cq_bars_notes gives its notes from these three. A factory style has none
  uint32_t number;
  int shift; // Semitones above what was heard there
} cq_recalled_bar;

typedef struct {
  cq_recalled_bar bars[CQ_MOST_RECALLED_BARS];
  float familiarity; // From 0 to 1: how surely the cue is this very music, and not just like it
} cq_recalled;

// Gives all the bars that were asked for. Returns false if the layers know no chords, or none that
// are familiar or that contrast, where the request asks for that.
bool cq_recall_bars(const cq_recall_request* request, cq_recalled* recalled);

// For a request that must be familiar and was not: the songs that are only like the cue vote on the
// chord of each half bar after it. `chords` holds the piece's own guesses, and each that clearly
// loses is replaced by the winning triad. A factory style has no vote.
void cq_vote_on_chords(const cq_recall_request* request, cq_chord chords[CQ_VOTED_HALVES]);

// Figures: bars of accompaniment, to be moved from the chords that they have to any others.

typedef struct {
  cq_layers layers;
  cq_figure_role kind;
  cq_metre metre;
  float tempo;   // Or 0 for any
  float swing;   // As from cq_swing_of. At 0, the layers' own
  float density; // From 0 (the sparsest) through 0.5 (the usual) to 1
  int chords;    // How many the bar has that it is for
  uint64_t seed; // Chooses the pattern, so keep it for as long as the groove should last
  uint64_t bar;  // 0 for the pattern itself. Any other number may give a variant of it
} cq_figure_request;

// Returns false if the layers know no figure of that kind. One of another metre is cut or repeated
// to fit. Drums are on their General MIDI keys.
bool cq_recall_figure(const cq_figure_request* request, cq_bar_notes* figure);

// Where in the beat these notes put an off-beat eighth: 0.5 if straight, and about 0.67 if swung.
// 0 if they have too few to tell.
float cq_swing_of(const cq_heard* notes, size_t count);

#endif
