// The melody of some music, laid out in even bars with its silent bars left out.

#ifndef CQ_MEMORY_HABITS_TUNE_H
#define CQ_MEMORY_HABITS_TUNE_H

#include "consequent/music.h"

#include <stddef.h>

enum {
  CQ_MOST_HEARD = 1024,    // Tones
  CQ_MOST_NEW_TONES = 512, // Composed after them
  CQ_MOST_HEARD_BARS = 64,
  CQ_MOST_HEARD_BEATS = 1024,
};

typedef struct {
  int32_t at;     // From the tune's first bar line
  int32_t length; // As held
  int16_t origin; // The index of the note that was heard. A new tone has the number of a given one,
                  // or -1
  uint8_t pitch;
  bool phrase_start;
  bool own;
} cq_tune_tone;

typedef struct {
  cq_metre metre;
  int32_t bar;
  int32_t beat;
  int beats; // In a bar
  int count;
  cq_tune_tone tones[CQ_MOST_HEARD + CQ_MOST_NEW_TONES];
} cq_tune;

// Takes the notes whose role is the melody, from at most INT16_MAX. Of long music it keeps the
// first bars and the last.
void cq_tune_take(cq_tune* tune, const cq_heard* notes, size_t count, cq_metre metre);

// Where a note falls that comes `gap` after the last tone, at this place in its bar.
int32_t cq_tune_place(const cq_tune* tune, cq_ticks gap, int32_t in_bar);

// The first tone at or after a time, or `count`.
int cq_tune_find(const cq_tune* tune, int32_t at);

#endif
