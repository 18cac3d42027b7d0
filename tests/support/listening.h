// Typed music, and what a listener makes of it.

#ifndef CQ_TESTS_SUPPORT_LISTENING_H
#define CQ_TESTS_SUPPORT_LISTENING_H

#include "perception/listener.h"

enum {
  MOST_NOTES = 1000,
  MILLISECOND = 2 // In ticks, near enough, at the default tempo
};

typedef struct {
  cq_note notes[MOST_NOTES];
  cq_heard heard[MOST_NOTES];
  size_t count;
} music;

// A part is known again by its velocity.
void music_add(music* piece, uint8_t part, uint8_t channel, const char* text);

// By onset, then pitch, as a listener takes them.
void music_sort(music* piece);

// Plays the notes from `from` until `to`, where one past the last is the flush.
size_t music_play(cq_listener* listener, music* piece, size_t from, size_t to, size_t taken,
                  const cq_predictability* memory);

void music_hear(music* piece, const cq_predictability* memory);

// One of three signs for each note: plain, the start of a segment, or under a chord.
const char* music_marks(const music* piece, const char* signs);

#endif
