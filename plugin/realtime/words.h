// The two parameters that are text: commands and the gesture line. No locale affects them.

#ifndef CQ_REALTIME_WORDS_H
#define CQ_REALTIME_WORDS_H

#include "consequent/event.h"

enum {
  CQ_LONGEST_TEXT = 1024, // Longer text is no command and no gesture, however it is spaced
  CQ_GESTURE_TEXT_SIZE = 4 * CQ_GESTURE_POINTS + sizeof("for 255")
};

// Each reads text that ends with a NUL within `size` bytes, and returns whether it made sense.

// A command's name, and for some a number, as in "delete-take 3".
bool cq_command_read(const char* text, size_t size, cq_command_id* id, int32_t* value);

// Up to CQ_GESTURE_POINTS pitches, as in "60 72 0 55". Fewer are spread evenly and joined by lines.
// A length in quarter notes may follow, as in "60 72 for 24".
bool cq_gesture_read(const char* text, size_t size, cq_gesture* gesture);

// Every point, or nothing if all are free. Returns the size, with the NUL.
uint32_t cq_gesture_write(const cq_gesture* gesture, char text[CQ_GESTURE_TEXT_SIZE]);

#endif
