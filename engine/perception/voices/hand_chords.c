#include "perception/voices/hand_chords.h"

#include "consequent/base.h"

#include <stdlib.h>

enum {
  HAND_SPAN = 14,  // Semitones: a ninth
  LEAST_NOTES = 3, // Two notes together are as likely two voices in thirds
  // Two fingers that have moved independently must be struck together this often before they count
  // as one chord again. A chorale's voices go about so long without a passing note.
  INDEPENDENCE = 16,
  DETACHED = 4, // The same, after a line has moved over notes that were not held
  RAGGED = 80,  // Milliseconds that the fingers of a lifting hand may differ by, at least
};

static bool has(uint16_t bits, unsigned finger)
{
  return bits >> finger & 1U;
}

// Whether a note and the one below it could be under one hand, and lift together.
static bool together(const cq_strike* upper)
{
  const cq_strike* lower = upper + 1;
  const int32_t length = cq_since(upper->onset, upper->end);
  return upper->pitch - lower->pitch <= HAND_SPAN &&
         abs(cq_since(upper->end, lower->end)) <= CQ_MAX(RAGGED, length / 4);
}

void cq_hand_chords_hear(cq_hand_chords* chords, const cq_onset_group* group,
                         const uint8_t* fingers)
{
  uint16_t struck = 0;
  for (unsigned i = 0; i < group->count; ++i) {
    struck |= (uint16_t)(1U << fingers[i]);
    chords->releases[fingers[i]] = group->strikes[i].release;
    chords->pitches[fingers[i]] = group->strikes[i].pitch;
  }
  chords->in_use |= struck;
  const bool leads = group->count == 1 || !together(group->strikes);
  for (unsigned other = 0; other < CQ_STRANDS; ++other) {
    const bool held = has(chords->in_use, other) &&
                      cq_since(chords->releases[other], group->strikes[0].onset) < 0;
    uint8_t* from_top = &chords->apart[fingers[0]][other];
    if (leads && has(chords->in_use & (uint16_t)~struck, other) &&
        chords->pitches[other] < group->strikes[0].pitch && *from_top < DETACHED) {
      *from_top = DETACHED;
    }
    for (unsigned i = 0; held && i < group->count; ++i) {
      uint8_t* apart = &chords->apart[fingers[i]][other];
      if (has(struck, other)) {
        *apart = *apart ? *apart - 1 : 0;
      } else {
        *apart = chords->apart[other][fingers[i]] = INDEPENDENCE;
      }
    }
  }
}

bool cq_hand_chords_possible(const cq_hand_chords* chords, const cq_onset_group* group)
{
  for (const cq_strike* top = group->strikes; top + 2 < group->strikes + group->count; ++top) {
    if (top[0].pitch - top[2].pitch <= HAND_SPAN && together(top) && together(top + 1)) {
      return true;
    }
  }
  return chords->in_chord && group->count > 1;
}

// Shares the notes from `first` to `last` among hands, parting them at their widest gap.
static void share(const cq_hand_chords* chords, const cq_strike* strikes, const uint8_t* fingers,
                  unsigned first, unsigned last, uint8_t* tops)
{
  if (strikes[first].pitch - strikes[last].pitch > HAND_SPAN) {
    unsigned widest = first;
    for (unsigned i = first; i < last; ++i) {
      if (strikes[i].pitch - strikes[i + 1].pitch >=
          strikes[widest].pitch - strikes[widest + 1].pitch) {
        widest = i;
      }
    }
    share(chords, strikes, fingers, first, widest, tops);
    share(chords, strikes, fingers, widest + 1, last, tops);
    return;
  }
  const bool is_chord = last - first + 1 >= LEAST_NOTES || (has(chords->in_chord, fingers[first]) &&
                                                            has(chords->in_chord, fingers[last]));
  for (unsigned i = first; i <= last; ++i) {
    tops[i] = (uint8_t)(is_chord ? first : i);
  }
}

void cq_hand_chords_find(cq_hand_chords* chords, const cq_hand_chords* ahead,
                         const cq_onset_group* group, const uint8_t* fingers, uint8_t* tops)
{
  for (unsigned first = 0, i = 0; i < group->count; ++i) {
    if (i + 1 == group->count || !together(&group->strikes[i]) ||
        chords->apart[fingers[i]][fingers[i + 1]] || ahead->apart[fingers[i]][fingers[i + 1]]) {
      share(chords, group->strikes, fingers, first, i, tops);
      first = i + 1;
    }
  }
  for (unsigned i = 0; i < group->count; ++i) {
    const bool in_chord = tops[i] != i || (i + 1 < group->count && tops[i + 1] == i);
    const unsigned bit = 1U << fingers[i];
    chords->in_chord = (uint16_t)(in_chord ? chords->in_chord | bit : chords->in_chord & ~bit);
  }
}
