#include "motifs/spelling.h"

#include "consequent/base.h"

#include <math.h>
#include <stdlib.h>

enum {
  NOTES_BEFORE = 16, // The surroundings of a note. What follows tells the most
  NOTES_AFTER = 24,
  FARTHEST_RESOLUTION = 32, // In notes of all voices
  D_FIFTHS = 2,             // The middle of the white keys, C being 0
};

static const double SHARPWARD = 0.5;    // Keys borrow more sharps than flats
static const double LEADING_BIAS = 1.5; // In fifths, toward the name that makes a minor second

// The pitch's place on the line of fifths that is nearest to `centre`.
static int fifths_near(int pitch, double centre)
{
  const int fifths = pitch * 7 % 12;
  return fifths + 12 * (int)floor((centre - fifths) / 12 + 0.5);
}

// The mean place of the pitch classes, taken around the circle of fifths and then unwound so as to
// lie nearest to the last centre.
static double centre_of(const int counts[12], double last)
{
  double best = last;
  double least = INFINITY;
  for (int trial = (int)floor(last) - 5; trial <= (int)floor(last) + 6; ++trial) {
    double notes = 0;
    double sum = 0;
    double squares = 0;
    for (int pitch = 0; pitch < 12; ++pitch) {
      const int fifths = fifths_near(pitch, trial + 0.5);
      notes += counts[pitch];
      sum += counts[pitch] * fifths;
      squares += counts[pitch] * fifths * fifths;
    }
    const double mean = sum / notes;
    const double cost = squares / notes - mean * mean + (mean - last) * (mean - last) / 8;
    if (cost < least) {
      least = cost;
      best = mean;
    }
  }
  return best;
}

// 1 if the note's voice goes on a semitone up, -1 if down.
static int resolution(const cq_written* notes, size_t count, size_t index)
{
  const cq_written* note = &notes[index];
  for (size_t i = index + 1; i < CQ_MIN(count, index + FARTHEST_RESOLUTION); ++i) {
    const int move = notes[i].pitch - note->pitch;
    if (notes[i].voice == note->voice && notes[i].depth == note->depth && move) {
      return abs(move) == 1 ? move : 0;
    }
  }
  return 0;
}

static int16_t step_of(int pitch, int fifths)
{
  const int letter = (fifths * 4 % 7 + 7) % 7;
  const int sharps = (int)floor((fifths + 1) / 7.0);
  return (int16_t)((int)floor((pitch - sharps) / 12.0) * 7 + letter);
}

void cq_spell(cq_written* notes, size_t count)
{
  int counts[12] = {0};
  double centre = D_FIFTHS;
  for (size_t i = 0, ahead = 0; i < count; ++i) {
    for (; ahead < CQ_MIN(count, i + NOTES_AFTER + 1); ++ahead) {
      ++counts[notes[ahead].pitch % 12];
    }
    if (i > NOTES_BEFORE) {
      --counts[notes[i - NOTES_BEFORE - 1].pitch % 12];
    }
    centre = centre_of(counts, centre);
    if (fabs(centre - D_FIFTHS) > 12) { // Music that has gone right round the circle
      centre -= copysign(12, centre);
    }
    const double biased = centre + SHARPWARD + LEADING_BIAS * resolution(notes, count, i);
    notes[i].step = step_of(notes[i].pitch, fifths_near(notes[i].pitch, biased));
  }
}
