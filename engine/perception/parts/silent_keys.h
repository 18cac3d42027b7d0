// Finds the keys that are no part of the music: keyswitches, which lie far outside an instrument's
// range, and the stray notes that a MIDI guitar sends when a finger brushes a string.

#ifndef CQ_PERCEPTION_PARTS_SILENT_KEYS_H
#define CQ_PERCEPTION_PARTS_SILENT_KEYS_H

#include "perception/parts/keystroke.h"

enum {
  CQ_RANGE_NOTES = 32,
  CQ_TOUCH_NOTES = 16,
};

// One instrument's latest notes, in ring buffers. Starts zeroed.
typedef struct {
  uint8_t pitches[CQ_RANGE_NOTES]; // Only those within the piano's middle, where no switch is
  size_t struck;
  float held_seconds[CQ_TOUCH_NOTES];
  uint8_t velocities[CQ_TOUCH_NOTES];
  size_t released;
  uint8_t last_pitches[3]; // Of the music that has been judged, the latest first
  uint8_t keyswitch;       // As in cq_nuance
} cq_silent_keys;

// Whether a key lies where instruments have their keyswitches.
bool cq_may_be_keyswitch(const cq_silent_keys* self, uint8_t pitch);

void cq_silent_keys_strike(cq_silent_keys* self, uint8_t pitch);
void cq_silent_keys_release(cq_silent_keys* self, const cq_keystroke* key);

// Whether a key that has come up cannot be judged until more has been played.
bool cq_silent_keys_in_doubt(const cq_silent_keys* self, const cq_keystroke* key);

// Gives a pitched note its kind and its keyswitch. Notes come in their order.
void cq_silent_keys_judge(cq_silent_keys* self, cq_keystroke* key, bool is_pedalled);

#endif
