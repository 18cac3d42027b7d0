// The notes of our present turn: the phrase on offer, its alternatives, and the other sections of a
// long turn. Nothing here knows the time, or what has been cued.

#ifndef CQ_PARTNER_OFFER_H
#define CQ_PARTNER_OFFER_H

#include "consequent/counterpoint.h"
#include "partner/answers.h"

// Starts zeroed. The performer owns it, with the memory that it points to.
typedef struct {
  cq_phrase phrase;
  cq_alternatives* alternatives; // NULL until the first phrase is composed
  size_t alternative_count;
  size_t chosen;
  bool outdated;      // The range, key, chord or gesture has changed since they were composed
  bool refitted;      // The phrase has been fitted to those since
  cq_phrase unfitted; // What it was before. Each fitting starts from here, so that none piles up
  cq_answer whole; // A long turn's other sections. The present one's place may be stale or missing
} cq_offer;

// Takes a revision of the phrase. One that was only fitted to the steering can be taken back.
void cq_offer_revise(cq_offer* offer, const cq_phrase* revised, bool fitted);

// The composer has written `alternatives` for the turn's section. The first becomes the phrase.
void cq_offer_take_composed(cq_offer* offer, cq_turn* turn);

// Undoes the fitting from some time on, so that the next one starts from the notes as composed.
void cq_offer_unfit_from(cq_offer* offer, cq_ticks from);

// Whether the phrase is within a range and a scale.
bool cq_offer_keeps_to(const cq_offer* offer, cq_voicing_limits limits);

// Takes the turn again with the phrase as it was composed, at the same place in the bar and no
// sooner than `earliest`. The alternatives and the other sections move with it.
void cq_offer_restart(cq_offer* offer, cq_turn* turn, const cq_grid* grid, cq_ticks earliest);

// Puts the phrase in its place in `whole`, before another section becomes the present one.
cq_status cq_offer_shelve(cq_offer* offer, const cq_turn* turn, bool loops);

// Makes another section the present one. `loops` says that Hold is on.
void cq_offer_turn_to(cq_offer* offer, cq_turn* turn, size_t section, bool loops);

// Where the turn comes round again as a loop: after as many whole bars as its notes need.
cq_ticks cq_offer_loop_end(const cq_offer* offer, const cq_turn* turn);

// Makes the phrase begin at a later time, with the notes that would be sounding there, or else the
// last ones struck. False, with no change, unless it has notes both before and from then on.
bool cq_offer_join_at(cq_offer* offer, const cq_grid* grid, cq_ticks start);

#endif
