// Writes a phrase for several parts, bar by bar, each bar being the network's context for the next.
//
// A bar's z comes from one of the last bars played, in turn, or from between two captured ones.
// `variation` then moves it along the sphere toward a draw from the prior. The network reads bars
// of a quarter to eight quarters: shorter ones are joined, and longer ones cut.

#ifndef CQ_ENSEMBLE_ARRANGER_H
#define CQ_ENSEMBLE_ARRANGER_H

#include "consequent/base.h"
#include "ensemble/conductor.h"

typedef struct {
  const cq_heard* notes; // By onset
  size_t count;
} cq_passage;

enum {
  CQ_MOST_ARRANGED = 1024
};

// Onsets are on one timeline. Drums are passed over wherever they are.
typedef struct {
  cq_passage context; // With at least one note that is no drum
  cq_passage line;    // A melody for the phrase, not empty. It gives the entry and the dynamics
  bool leads;         // The top part plays it
  cq_ticks bar_line;  // Any one
  cq_ticks end;
  bool closes;   // With a held chord under the line's last note
  bool on_tonic; // Which is the key's own, after its dominant

  // In a revision the notes before `from` stand, and the later ones may keep their rhythm.
  cq_passage original;
  cq_ticks from;
  bool keeps_rhythm;

  cq_key key;
  uint16_t allowed; // Pitch classes
  uint16_t chord;
  int lowest;
  int highest;
  float density; // From -1 to 1
  float variation;
  cq_band band;
  cq_passage captured[2]; // Each a bar, or empty
  float morph;

  uint64_t seed;
  size_t effort; // How many events it may draw in all. Every bar is drawn once, whatever it costs
} cq_arrangement;

// Room to work in. Starts zeroed.
typedef struct {
  struct cq_arranging* work;
  cq_tape tape;
  cq_net_bars bars;
  size_t count;
  // The new notes, by onset, with no expression in their timing. With a band, each `tag` is its
  // part's program plus one.
  cq_heard notes[CQ_MOST_ARRANGED];
} cq_arranger;

void cq_arranger_free(cq_arranger* arranger);

// NULL, or why a network cannot be used here.
const char* cq_arranger_objection(const cq_net* net);

// Listens back. It copies `wanted`, but the passages must stay as they are until the last bar.
cq_status cq_arrange_begin(cq_arranger* arranger, const cq_net* net, const cq_arrangement* wanted);

// Writes the next bar. False when that was the last, or memory has run out, as `status` tells.
bool cq_arrange_bar(cq_arranger* arranger, cq_status* status);

#endif
