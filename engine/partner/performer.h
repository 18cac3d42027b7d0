// Holds our present phrase, and cues it in good time.
//
// It follows the rules of cq_cue as the audio thread does, and so knows what has sounded.

#ifndef CQ_PARTNER_PERFORMER_H
#define CQ_PARTNER_PERFORMER_H

#include "counterpoint/chorale.h"
#include "partner/answers.h"
#include "partner/muse.h"

// These times are odd so that music never falls exactly on them: rounding could then tip an export
// one way and playback the other.

// Events at one frame are all heard before anything is decided.
#define CQ_MOMENT_SECONDS 0.00101

// When it can be, a phrase is prepared this much before it must, so that it shows before it sounds.
#define CQ_PREVIEW_SECONDS 0.2371

// Hands are this early or late without meaning to be.
#define CQ_HUMAN_SECONDS 0.0613

typedef struct cq_performer cq_performer;

// Starts zeroed, but for the first five fields and an infinite `due_seconds`.
struct cq_performer {
  const cq_stage* stage;
  cq_ear* ear;
  cq_muse* muse;
  cq_cue_sink sink;
  void* handle;

  double due_seconds; // When to decide again
  bool resting;       // Silenced, until a note or a roll
  bool unanswered;    // The player has played since our last phrase was cued
  bool from_roll;     // This decision may start from the roll itself. See opening.h
  uint64_t last_id;
  cq_turn turn;
  cq_phrase phrase;
  cq_alternatives alternatives;
  size_t chosen;
  bool outdated;      // The range, key, chord or gesture has changed since they were composed
  bool refitted;      // The phrase has been fitted to those, and was this before:
  cq_phrase unfitted; // Each pass of a loop starts from here, so that chords do not wear it away
  cq_answer whole; // A long turn's other sections. The present one's place may be stale or missing
  cq_answers answers;
  cq_parts harmony;    // As last cued, for a window to show. It owns the notes
  uint64_t harmonised; // The id of their phrase
  cq_cue cue;

  // Work that has been begun.
  void (*composed)(cq_performer* performer); // Takes up the muse's result, once there is one
  cq_turn coming;                            // The turn being composed
  struct {
    cq_phrase phrase;
    cq_ticks from;
  } revised;
  struct {
    cq_harmoniser* harmoniser; // The cue waits for it
    cq_turn turn;
    cq_ticks from;
  } unsent;
};

void cq_performer_free(cq_performer* performer);

// Between decisions. The copy shares the first five fields, and is to be freed even on failure.
cq_status cq_performer_copy(cq_performer* to, const cq_performer* from);

// Composing and cueing only begin their work, and it must be done before anything else is decided.
// This takes one short step of it. False if there was none to take.
bool cq_performer_work(cq_performer* performer);

void cq_performer_wake_at(cq_performer* performer, double seconds);

// Something has changed: decide again in a moment.
void cq_performer_wake(cq_performer* performer);

double cq_performer_seconds_at(const cq_performer* performer, const cq_grid* grid, cq_ticks ticks);

// The first line of the grid that is at or after `seconds`, and that a cue can still be ready for.
cq_ticks cq_performer_next_line(const cq_performer* performer, const cq_grid* grid, double seconds,
                                cq_ticks step);

// Whether it is time to prepare what starts then. If not, we will be woken when it is.
bool cq_performer_is_time_for(cq_performer* performer, double start_seconds);

// Whether a phrase follows straight on from the last, and is too new to be what a button means.
bool cq_performer_has_just_moved_on(const cq_performer* performer);

// A turn as the mode and `bars` have it, that enters at once.
cq_turn cq_performer_new_turn(const cq_performer* performer, const cq_grid* grid, cq_ticks start);

// Composes and cues the first phrase of a turn that lasts `length` and `left` together.
void cq_performer_play(cq_performer* performer, cq_turn turn);

// Puts the present phrase in its place in `whole`, before another section becomes the present one.
cq_status cq_performer_shelve(cq_performer* performer);

// Cues the present phrase from some time on, in place of all that was cued from then.
void cq_performer_cue(cq_performer* performer, cq_ticks from);

// The phrase on standby is to sound, as it was cued.
void cq_performer_take_turn(cq_performer* performer);

// The audio thread has ended the turn, now.
void cq_performer_drop(cq_performer* performer);

// The same, for a key. A note that we struck all but together with it counts as never played.
void cq_performer_yield(cq_performer* performer);

// Ends the turn as soon as a cue can.
void cq_performer_withdraw(cq_performer* performer);

#endif
