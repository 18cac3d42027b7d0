// The notes of our present turn: the phrase on offer, its alternatives, and the other sections of a
// long turn. Nothing here knows the time, or what has been cued.

#ifndef CQ_PARTNER_OFFER_H
#define CQ_PARTNER_OFFER_H

#include "consequent/counterpoint.h"
#include "partner/answers.h"

// Starts zeroed. Anyone may read it, and only the functions below change it.
typedef struct {
  cq_phrase phrase;
  cq_alternatives* alternatives; // NULL until the first phrase is composed
  size_t alternative_count;
  size_t chosen;
  bool outdated;      // The range, key, chord or gesture has changed since they were composed
  bool refitted;      // The phrase has been fitted to those since
  cq_phrase unfitted; // The phrase before it was fitted. Every fitting starts from this
  cq_answer whole; // A long turn's other sections. The present one's place may be stale or missing
} cq_offer;

void cq_offer_free(cq_offer* offer);

// Copies all but the alternatives into a zeroed offer, which is to be freed even on failure.
cq_status cq_offer_copy(cq_offer* to, const cq_offer* from);

// Where the composer is to write the next alternatives. NULL if memory runs out.
cq_alternatives* cq_offer_room_for_alternatives(cq_offer* offer);
void cq_offer_drop_alternatives(cq_offer* offer);

// Makes an alternative the phrase.
void cq_offer_choose(cq_offer* offer, size_t alternative);

void cq_offer_outdate(cq_offer* offer);

// Offers an earlier answer again, at its first or its last section. False if memory runs out.
bool cq_offer_bring_back(cq_offer* offer, cq_turn* turn, const cq_answer* answer, bool from_top);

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
