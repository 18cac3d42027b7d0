// Part-writing: the ways to voice a chord under a note of the tune, and the cost of going from one
// to the next. These are the states and transitions of the chorale model, and live voices use them
// too, so nothing here allocates. Costs are in nats.

#ifndef CQ_COUNTERPOINT_VOICER_H
#define CQ_COUNTERPOINT_VOICER_H

#include "counterpoint/other_parts.h"

// The pitches that sound with one note of the tune. A counter-melody is a bass alone, and all zeros
// is silence.
typedef struct {
  uint8_t pitches[CQ_LOWER_VOICES]; // 0 for a voice that is silent
  cq_chord chord;
} cq_voiced_chord;

// How the tune moves from one voicing to the next.
typedef struct {
  uint8_t from;    // Its pitch when the present voicing was struck
  uint8_t through; // Its last pitch before `to`
  uint8_t to;
} cq_tune_move;

typedef struct {
  const cq_voice_costs* costs;
  const cq_voicing_limits* limits;
  int tune;
  cq_dissonances dissonances; // With the piece's other parts
} cq_voicing_task;

typedef struct {
  cq_voiced_chord voiced;
  uint8_t sonority; // For the chorale model: its number for the chord,
  uint8_t before;   // and the place of the state that leads here in the last list
  float cost;
} cq_candidate;

enum {
  CQ_MOST_CANDIDATES = 96
};

// The cheapest candidates so far, in order of cost. It starts with a count of 0.
typedef struct {
  cq_candidate items[CQ_MOST_CANDIDATES];
  size_t count;
} cq_shortlist;

void cq_shortlist_offer(cq_shortlist* list, cq_candidate candidate);

// Offers a list each voicing of `bare`, which has a chord and a cost but no pitches. Where the
// limits leave no room for three parts it offers counter-melodies, and failing those silence.
void cq_offer_voicings(const cq_voicing_task* task, cq_candidate bare, cq_shortlist* list);

// It is never negative, and is 0 to or from silence. It stops counting once it is over `most`.
float cq_leading_cost(const cq_voice_costs* costs, cq_tune_move tune, const cq_voiced_chord* from,
                      const cq_voiced_chord* to, float most);

#endif
