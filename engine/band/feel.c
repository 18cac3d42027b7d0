#include "band/feel.h"

#include "memory/recall.h"

#include <stdlib.h>

enum {
  HEARD_BARS = 8,
  LOWEST_CHORDS = 48, // Lower ones are muddy
  BEST_CHORDS = 52,
  HIGHEST_CHORDS = 72,
};

// Sharing the tune's register is worse than sharing the left hand's.
static const float tune_weight = 3;

// The cost of lying an octave from the best register. Overlapping all the player's notes costs 1.
static const float octave_cost = 0.3F;

static int find_room(const float used[CQ_PITCHES])
{
  float total = 1;
  for (int pitch = 0; pitch < CQ_PITCHES; ++pitch) {
    total += used[pitch];
  }
  int best = BEST_CHORDS;
  float least = INFINITY;
  // Steps of a third keep it from creeping about from bar to bar.
  for (int lowest = LOWEST_CHORDS; lowest <= HIGHEST_CHORDS; lowest += 4) {
    float cost = octave_cost * (float)abs(lowest - BEST_CHORDS) / 12;
    for (int pitch = lowest; pitch <= lowest + CQ_CHORD_SPAN; ++pitch) {
      cost += used[pitch] / total;
    }
    best = cost < least ? lowest : best;
    least = fminf(cost, least);
  }
  return best;
}

cq_feel cq_feel_at(const cq_heard* notes, size_t count, cq_ticks time, cq_metre metre)
{
  const cq_ticks bar = cq_metre_bar(metre);
  while (count && notes[count - 1].note.onset >= time) {
    --count;
  }
  // The bars are counted back from the last note, so that a rest does not change the feel.
  const cq_ticks last = count ? notes[count - 1].note.onset : 0;
  size_t first = count;
  while (first && notes[first - 1].note.onset > last - HEARD_BARS * bar) {
    --first;
  }
  cq_feel feel = {.swing = cq_swing_of(notes + first, count - first),
                  .tempo = count ? notes[count - 1].note.tempo : CQ_DEFAULT_TEMPO};
  float used[CQ_PITCHES] = {0};
  float recent = 0;
  for (const cq_heard* heard = notes + first; heard < notes + count; ++heard) {
    const cq_note* note = &heard->note;
    const bool in_tune = heard->role == CQ_ROLE_MELODY;
    if (note->onset > last - 2 * bar) {
      feel.velocity += (float)note->velocity;
      ++recent;
    }
    if (!cq_note_is_drum(note)) {
      used[note->pitch] += in_tune ? tune_weight : 1;
      feel.busyness +=
          in_tune && note->onset >= time - bar ? (float)cq_metre_beat(metre) / (float)bar : 0;
      feel.channel = note->channel;
    }
  }
  feel.velocity = recent > 0 ? feel.velocity / recent : CQ_USUAL_VELOCITY;
  feel.lowest = find_room(used);
  return feel;
}
