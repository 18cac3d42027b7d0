// Sorts one player's notes into strands by a beam search, in place of the greedy choice of
// Maxwell (2014, section 4.2.1).
//
// For each onset group call `begin`; then for each of its notes `propose` and `advance`. A strand
// takes a note only once its last has been released, and a line that sounds alone stays one strand.

#ifndef CQ_PERCEPTION_VOICES_STRAND_SEARCH_H
#define CQ_PERCEPTION_VOICES_STRAND_SEARCH_H

#include "perception/voices/strand.h"
#include "support/perceptron.h"

enum {
  CQ_STRAND_UNITS = 48,
  CQ_STRAND_WEIGHTS = CQ_PERCEPTRON_WEIGHTS(CQ_STRAND_CUES, CQ_STRAND_UNITS, 1),
};

// Scores giving a note to a strand. Higher is better, and 1 is worth about one right link.
static inline cq_perceptron cq_strand_network(const float* weights)
{
  return (cq_perceptron){weights, CQ_STRAND_CUES, CQ_STRAND_UNITS, 1};
}

// Fitted by tools/fit_voices.
extern const float cq_strand_weights[CQ_STRAND_WEIGHTS];

#include <stddef.h>

enum {
  CQ_READINGS = 12,
  CQ_MOST_STRAND_MOVES = CQ_READINGS * CQ_STRANDS,
  CQ_OPEN_CHOICES = 64, // The most notes that may be unsettled
};

typedef struct {
  uint8_t strand : 7;
  uint8_t starts : 1;
} cq_strand_choice;

// One way to hear the notes so far.
typedef struct {
  cq_strand strands[CQ_STRANDS];
  cq_strand_choice choices[CQ_OPEN_CHOICES]; // A ring, by the notes' numbers
  uint32_t ends;                             // A hash of the notes that the strands end on
  float score;
} cq_reading;

typedef struct {
  cq_reading readings[CQ_READINGS]; // Best first
  unsigned count;
  uint32_t notes;      // The number of the next note
  uint32_t last_onset; // Of the group before this one
  uint32_t onset;
  unsigned alone; // How many notes in a row have been struck with nothing else sounding
} cq_strand_search;

// A reading, with the note given to one of its strands.
typedef struct {
  float score;
  uint32_t ends;
  uint8_t reading;
  uint8_t strand;
} cq_strand_move;

void cq_strand_search_init(cq_strand_search* search);
void cq_strand_search_begin(cq_strand_search* search, const cq_onset_group* group);

// Returns how many moves there are: at least one.
size_t cq_strand_search_propose(const cq_strand_search* search, const cq_onset_group* group,
                                const cq_figures* figures, const float* weights,
                                cq_strand_move moves[CQ_MOST_STRAND_MOVES]);

// Makes the best moves, and leaves them at the front of `moves`, one for each reading.
// The best teaches `figures`, unless that is NULL.
void cq_strand_search_advance(cq_strand_search* search, const cq_onset_group* group,
                              cq_figures* figures, cq_strand_move* moves, size_t count);

// The best reading's choice for an unsettled note.
static inline cq_strand_choice cq_strand_search_choice(const cq_strand_search* search,
                                                       uint32_t number)
{
  return search->readings[0].choices[number % CQ_OPEN_CHOICES];
}

// Drops the readings that disagree with the best on the oldest unsettled note.
void cq_strand_search_settle(cq_strand_search* search, uint32_t number);

#endif
