// Turn-taking: when to play, for how long, and when to give way.
//
// It follows the rules of cq_cue as the audio thread does, and so knows what has sounded.

#ifndef CQ_PARTNER_TURNS_H
#define CQ_PARTNER_TURNS_H

#include "engine/partner/ear.h"
#include "engine/partner/stage.h"

typedef enum {
  CQ_TURN_NONE,
  CQ_TURN_STANDBY, // Cued for a bar line, in case Generate comes on there
  CQ_TURN_TAKEN,   // Sounding, or about to
} cq_turn_state;

// Our latest phrase. Times are on the notes' timeline.
typedef struct {
  cq_turn_state state;
  cq_grid grid;
  cq_role role;
  cq_ending ending; // Of the whole turn
  cq_ticks start;
  cq_ticks latest_entry;
  cq_ticks length;      // Of this phrase, or 0 for the player's
  cq_ticks left;        // Of a long turn, after this phrase
  cq_ticks yields_from; // On the clock
} cq_turn;

// Composes a turn's phrase.
typedef void (*cq_turn_composer)(void* handle, const cq_turn* turn, const cq_unsettled* unsettled,
                                 cq_phrase* phrase);

// Starts zeroed, but for the first five fields and an infinite `due_seconds`.
typedef struct {
  const cq_stage* stage;
  cq_ear* ear;
  cq_turn_composer compose;
  void (*send)(void* handle, const cq_turn* turn, const cq_phrase* phrase);
  void* handle;

  double due_seconds; // When to call cq_turns_decide
  bool resting;       // Silenced by a stop, until a note or a roll
  bool unanswered;    // The player has played since our last answer
  bool regrid;        // The bars may have moved under the phrase
  bool asked;         // To continue from `asked_from` on the clock, `asked_delay` later
  cq_ticks asked_from;
  cq_ticks asked_delay;
  cq_turn turn;
  cq_phrase phrase;
} cq_turns;

// Something has changed: think again in a moment.
void cq_turns_wake(cq_turns* turns);

// Each of these follows the stage's own change.
void cq_turns_key_down(cq_turns* turns);
void cq_turns_interrupt(cq_turns* turns);
void cq_turns_generate_on(cq_turns* turns);

// As CQ_EVENT_CONTINUE.
void cq_turns_ask(cq_turns* turns, cq_ticks delay);

void cq_turns_decide(cq_turns* turns);

#endif
