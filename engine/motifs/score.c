// Writes heard notes down as a score has them: with plain lengths, fermatas and spelling.

#include "consequent/motifs.h"

#include <math.h>
#include <stdlib.h>

enum {
  SHORTEST_REST = CQ_QUARTER / 8,
  ALWAYS_A_REST = CQ_QUARTER / 2,
  REST_SHARE = 4, // A shorter silence is a rest if it takes a quarter of the time to the next note
  NOTES_BEFORE = 16, // The surroundings of a note. What follows tells the most
  NOTES_AFTER = 24,
  FARTHEST_RESOLUTION = 32, // In notes of all voices
  D_FIFTHS = 2,             // The middle of the white keys, C being 0
};

static const double SHARPWARD = 0.5;    // Keys borrow more sharps than flats
static const double LEADING_BIAS = 1.5; // In fifths, toward the name that makes a minor second

static int compare_notes(const void* one, const void* other)
{
  const cq_written* a = one;
  const cq_written* b = other;
  return CQ_ORDER(a->onset - b->onset, a->pitch - b->pitch, b->voice - a->voice,
                  (int64_t)a->tag - b->tag);
}

cq_score cq_score_of_written(cq_written* notes, size_t count)
{
  const cq_written* above[CQ_MOST_VOICES] = {0};
  qsort(notes, count, sizeof *notes, compare_notes);
  for (size_t i = count; i--;) {
    const cq_written* last = above[notes[i].voice];
    notes[i].depth = last && last->onset == notes[i].onset ? last->depth + 1 : 0;
    above[notes[i].voice] = &notes[i];
  }
  return (cq_score){notes, count};
}

// `room` is the time until the voice's next note.
static int32_t written_length(cq_ticks held, cq_ticks room)
{
  const cq_ticks silence = room - held;
  if (silence < SHORTEST_REST || (silence < ALWAYS_A_REST && silence * REST_SHARE < room)) {
    return (int32_t)room;
  }
  const cq_ticks grid = held % (CQ_QUARTER / 6) ? CQ_QUARTER / 8 : CQ_QUARTER / 6;
  return (int32_t)CQ_MIN(room, CQ_MAX(cq_floor_to(held + grid / 2, grid), grid));
}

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

// Spells on the line of fifths. A note takes the name nearest to the centre of the names around it,
// and where two are about as near, a step of a semitone from it decides. A whole piece may come out
// in D flat for C sharp, which changes none of its intervals.
static void spell(cq_written* notes, size_t count)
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

cq_score cq_score_of_heard(const cq_heard* heard, size_t count, cq_written* notes)
{
  size_t kept = 0;
  for (const cq_heard* at = heard; at < heard + count; ++at) {
    if (!cq_note_is_drum(&at->note)) {
      notes[kept++] = (cq_written){.onset = at->note.onset,
                                   .deviation = at->note.deviation,
                                   .length = at->note.length,
                                   .tag = at->tag,
                                   .pitch = at->note.pitch,
                                   .voice = at->voice,
                                   .fermata = at->phrase_start}; // Moved to the note before, below
    }
  }
  const cq_score score = cq_score_of_written(notes, kept);
  // Going backwards: the top note of each voice's present chord as it was heard, and of its next.
  cq_written chord[CQ_MOST_VOICES] = {0};
  cq_written next[CQ_MOST_VOICES] = {0};
  for (size_t i = kept; i--;) {
    cq_written* note = &notes[i];
    if (!note->depth) {
      next[note->voice] = chord[note->voice];
      chord[note->voice] = *note;
    }
    const cq_written* after = &next[note->voice];
    note->fermata = after->fermata;
    note->length = written_length(note->length,
                                  after->length ? after->onset - note->onset : 2 * CQ_LONGEST_NOTE);
  }
  spell(notes, kept);
  return score;
}
