// Intervals between voices, and the triads and seventh chords of common practice.

#ifndef CQ_MUSIC_SONORITY_H
#define CQ_MUSIC_SONORITY_H

#include "consequent/music.h"

#include <stdlib.h>

// Each of these takes an interval in semitones, of either sign and any size.

// Unisons, fifths and octaves.
static inline bool cq_is_perfect(int interval)
{
  return (0x081U >> (unsigned)(abs(interval) % 12)) & 1U;
}

// Those, thirds and sixths. Between two voices the fourth is a dissonance.
static inline bool cq_is_consonant(int interval)
{
  return (0x399U >> (unsigned)(abs(interval) % 12)) & 1U;
}

static inline bool cq_is_step(int interval)
{
  return interval && abs(interval) <= 2;
}

// Whether two voices both move, from a fifth to a fifth or from an octave to an octave.
static inline bool cq_are_consecutive(int first, int second, int next_first, int next_second)
{
  return cq_is_perfect(first - second) && first != next_first && second != next_second &&
         abs(first - second) % 12 == abs(next_first - next_second) % 12;
}

// Part-writing counts and searches only these of the qualities, in this order.
enum {
  CQ_MAJOR_TRIAD,
  CQ_MINOR_TRIAD,
  CQ_DIMINISHED_TRIAD,
  CQ_DOMINANT_SEVENTH,
  CQ_MINOR_SEVENTH,
  CQ_HALF_DIMINISHED_SEVENTH,
  CQ_MAJOR_SEVENTH,
  CQ_SONORITY_KINDS,
};

// A sonority is a number: 12 times its kind, plus its root's pitch class.
enum {
  CQ_SONORITIES = 12 * CQ_SONORITY_KINDS,
  CQ_NO_SONORITY = CQ_SONORITIES,
};

static inline int cq_sonority_moved(int sonority, int semitones)
{
  return sonority / 12 * 12 + cq_pitch_class(sonority + semitones);
}

// In root position.
cq_chord cq_sonority_chord(int sonority);

// Bit n: it has pitch class n.
unsigned cq_sonority_classes(int sonority);

// CQ_MEMBERS for a pitch that is not in it.
cq_chord_member cq_sonority_member(int sonority, int pitch);

// The one with just these pitch classes, but perhaps for its fifth, or CQ_NO_SONORITY.
int cq_sonority_of(unsigned classes, int bass);

#endif
