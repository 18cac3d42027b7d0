// ManuScore's gesture line: a contour for a phrase to follow.

#ifndef CQ_MUSIC_GESTURE_H
#define CQ_MUSIC_GESTURE_H

#include <stdint.h>

enum {
  CQ_GESTURE_POINTS = 32
};

// MIDI pitches at even steps from the phrase's start to its end. 0 leaves a place free.
typedef struct {
  uint8_t pitches[CQ_GESTURE_POINTS];
} cq_gesture;

#endif
