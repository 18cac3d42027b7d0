// Sorts one player's notes into strands by a beam search, in place of the greedy choice of
// Maxwell (2014, section 4.2.1).
//
// A strand takes a note only once its last has been released, and a line that sounds alone stays
// one strand. The readings in the beam mostly have the same strands, so they share them in a pool,
// and a network scores each strand only once for each note.

#ifndef CQ_PERCEPTION_VOICES_STRAND_SEARCH_H
#define CQ_PERCEPTION_VOICES_STRAND_SEARCH_H

#include "perception/voices/strand.h"
#include "support/perceptron.h"

enum {
  CQ_STRAND_UNITS = 32,
  CQ_STRAND_WEIGHTS = CQ_PERCEPTRON_WEIGHTS(CQ_STRAND_CUES, CQ_STRAND_UNITS, 1),
  CQ_READINGS = 8,
  CQ_STRAND_POOL = 64,  // A set of strands has a bit for each
  CQ_OPEN_CHOICES = 64, // The most notes that may be unsettled
};

// Scores giving a note to a strand. Higher is better, and 1 is worth about one right link.
static inline cq_perceptron cq_strand_network(const float* weights)
{
  return (cq_perceptron){weights, CQ_STRAND_CUES, CQ_STRAND_UNITS, 1};
}

typedef struct {
  uint8_t finger : 7; // Below CQ_STRANDS. A strand keeps its finger from its first note to its last
  uint8_t starts : 1;
} cq_strand_choice;

// One way to hear the notes so far.
typedef struct {
  uint64_t strands;
  uint8_t fingers[CQ_STRANDS]; // Where each finger's strand is in the pool, or 0
  uint8_t parent;              // The reading that the last note was added to
  uint8_t extended;            // Where the strand that took that note was in the pool
  float score;
  cq_strand_choice choices[CQ_OPEN_CHOICES]; // A ring, by the notes' numbers
} cq_reading;

// All zeros is the start.
typedef struct {
  cq_strand pool[CQ_STRAND_POOL];   // The first stays empty, and stands for a new strand
  cq_reading readings[CQ_READINGS]; // Best first
  unsigned count;
  uint32_t notes; // The number of the next note
  uint32_t onset;
  unsigned alone; // How many notes in a row have been struck with nothing else sounding
} cq_strand_search;

// The strands that may take a note.
typedef struct {
  uint64_t open;
  float scores[CQ_STRAND_POOL];
  cq_note_texture texture;
} cq_strand_scores;

// For each onset group call `begin`, and then for each of its notes `score` and `advance`. The best
// reading teaches `figures`, unless that is NULL.
void cq_strand_search_begin(cq_strand_search* search, const cq_onset_group* group);
void cq_strand_search_score(const cq_strand_search* search, const cq_onset_group* group,
                            const cq_figures* figures, const float* weights,
                            cq_strand_scores* scores);
void cq_strand_search_advance(cq_strand_search* search, const cq_onset_group* group,
                              cq_figures* figures, const cq_strand_scores* scores);

// The best reading's choice for an unsettled note.
static inline cq_strand_choice cq_strand_search_choice(const cq_strand_search* search,
                                                       uint32_t number)
{
  return search->readings[0].choices[number % CQ_OPEN_CHOICES];
}

// Drops the readings that disagree with the best on the oldest unsettled note.
void cq_strand_search_settle(cq_strand_search* search, uint32_t number);

#endif
