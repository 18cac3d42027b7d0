// A key that has been struck, while its note is still being written down.

#ifndef CQ_PERCEPTION_PARTS_KEYSTROKE_H
#define CQ_PERCEPTION_PARTS_KEYSTROKE_H

#include "consequent/music.h"

// Until it is finished, its note has the channel that it was played on, and counts the pedal's
// times in the clock's ticks.
typedef struct {
  cq_played played;
  cq_ticks ticks;     // When it was struck, on the clock
  cq_ticks released;  // Likewise, once the key is up
  size_t attack;      // Its number, while the player is followed
  float held_seconds; // Once the key is up
  bool held;
  bool let_go;      // The player ended it, and no flush or second stroke did
  bool in_pedal;    // The key is up, and the pedal still holds it
  bool takes_pedal; // It is its instrument's latest note, so the pedal's moves are written in it
  bool in_chord;
  bool followed; // Written on the player's beat, so its length counts at its own tempo
} cq_keystroke;

// Keystrokes side by side, in no particular order.
typedef struct {
  cq_keystroke* items;
  size_t count;
} cq_keystrokes;

#endif
