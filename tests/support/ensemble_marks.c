#include "tests/support/ensemble_marks.h"

#include "music/sonority.h"

static void judge_beat(const int* pitches, const int* before, cq_part_writing* sums)
{
  int sounding = 0;
  for (size_t a = 0; a < CQ_CHANNELS; ++a) {
    sounding += pitches[a] != 0;
    for (size_t b = 0; pitches[a] && b < a; ++b) {
      const bool moves = pitches[b] && before[a] && before[b];
      sums->pairs += pitches[b] != 0;
      sums->consonant += pitches[b] && !cq_is_clash(pitches[a] - pitches[b]);
      sums->fourths += pitches[b] && abs(pitches[a] - pitches[b]) % 12 == 5;
      sums->moves += moves;
      sums->consecutives +=
          moves && cq_are_consecutive(before[a], before[b], pitches[a], pitches[b]);
    }
  }
  ++sums->beats;
  sums->full_beats += sounding >= 3;
}

void cq_judge_parts(const cq_note* notes, size_t count, cq_key key, cq_ticks start, cq_ticks end,
                    cq_ticks beat, cq_part_writing* sums)
{
  static const int ranges[4][2] = {{60, 81}, {53, 74}, {48, 69}, {40, 62}};
  for (const cq_note* note = notes; note < notes + count; ++note) {
    const int* range = ranges[note->channel % 4];
    ++sums->notes;
    sums->in_key += cq_key_holds(key, note->pitch) || (note->pitch + 1) % 12 == key.tonic;
    sums->in_range += note->pitch >= range[0] && note->pitch <= range[1];
  }
  int pitches[2][CQ_CHANNELS] = {{0}};
  size_t turn = 0;
  // A little after each beat, as playing is never quite on it.
  for (cq_ticks at = start + beat / 8; at < end; at += beat, turn ^= 1U) {
    for (size_t channel = 0; channel < CQ_CHANNELS; ++channel) {
      pitches[turn][channel] = 0;
    }
    for (const cq_note* note = notes; note < notes + count && note->onset <= at; ++note) {
      if (note->onset + note->length > at) {
        pitches[turn][note->channel] = note->pitch;
      }
    }
    judge_beat(pitches[turn], pitches[turn ^ 1U], sums);
  }
}
