// Hears what is being played, and how: for each note its instrument, its kind, its pedal and its
// curves. The transcriber owns the keystrokes that are not yet finished, and lends them to it.

#ifndef CQ_PERCEPTION_PARTS_PART_FINDER_H
#define CQ_PERCEPTION_PARTS_PART_FINDER_H

#include "consequent/instruments.h"
#include "perception/parts/curves.h"
#include "perception/parts/silent_keys.h"

typedef struct {
  bool is_down;
  bool written_down; // As far as the notes so far tell
  bool is_used;
} cq_pedal;

// Starts zeroed. The arrays go by instrument.
typedef struct {
  cq_instruments instruments;
  cq_curves curves;
  cq_pedal pedals[CQ_CHANNELS];
  cq_silent_keys silent_keys[CQ_CHANNELS];
} cq_part_finder;

// The last of the keystrokes is the new one.
void cq_part_finder_strike(cq_part_finder* self, cq_keystrokes keys);

// For a key whose `released`, `held_seconds` and `let_go` have been set.
void cq_part_finder_release(cq_part_finder* self, cq_keystroke* key);

void cq_part_finder_express(cq_part_finder* self, cq_keystrokes keys, cq_moment now,
                            cq_expression move);

// Whether a note whose key is up should wait, for the pedal or for more evidence.
bool cq_part_finder_holds_back(const cq_part_finder* self, const cq_keystroke* key, cq_moment now);

// Fills in the rest of a note as things stand. Notes come in their order. `stretch` is the note's
// ticks for each of the clock's.
void cq_part_finder_finish(cq_part_finder* self, cq_keystroke* key, cq_moment now, float stretch);

// The next note starts a take, so it must tell of a pedal that is already down.
void cq_part_finder_end_take(cq_part_finder* self);

#endif
