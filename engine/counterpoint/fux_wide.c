// Fux's rules that look further than three notes.

#include "counterpoint/fux.h"
#include "music/sonority.h"

#include <string.h>

static bool is_tied(const cq_exercise* exercise, const uint8_t* pitches, size_t note)
{
  return note && exercise->notes[note].ties && pitches[note] == pitches[note - 1];
}

static bool in_whole_notes(const cq_exercise* exercise)
{
  return exercise->species <= CQ_FIRST_SPECIES || exercise->species == CQ_FOURTH_SPECIES;
}

static void find_contour_faults(const cq_exercise* exercise, const uint8_t* pitches,
                                cq_faults* faults)
{
  const int longest_run = in_whole_notes(exercise) ? 5 : 9;
  int leaps = 0;
  int run = 1;
  int way = 0;
  int turn = pitches[0];
  uint64_t latest = pitches[0] + 1U; // A byte for each note struck
  for (size_t i = 1; i < exercise->count; ++i) {
    if (is_tied(exercise, pitches, i)) {
      continue;
    }
    const int move = pitches[i] - pitches[i - 1];
    if (move * way < 0) {
      const int span = abs(pitches[i - 1] - turn);
      faults[i - 1] |=
          cq_fault_if(span == 6 || span == 10 || span == 11, CQ_FUX_OUTLINED_DISSONANCE);
      turn = pitches[i - 1];
      run = 1;
    }
    way = move ? move : way;
    run += move != 0;
    leaps = abs(move) > 2 ? leaps + 1 : 0;
    latest = latest << 8U | (pitches[i] + 1U);
    bool repeats = false;
    for (unsigned bits = 16; bits <= 32; bits += 8) {
      repeats |= !((latest ^ latest >> bits) << (64 - bits));
    }
    faults[i] |= cq_fault_if(leaps > 2, CQ_FUX_CHAIN_OF_LEAPS) |
                 cq_fault_if(run > longest_run, CQ_FUX_LONG_RUN) |
                 cq_fault_if(repeats, CQ_FUX_REPEATED_FIGURE);
  }
}

static void find_register_faults(const cq_exercise* exercise, const uint8_t* pitches,
                                 cq_faults* faults)
{
  const int range = in_whole_notes(exercise) ? 16 : 19;
  const size_t most_uses = 1 + exercise->count / (in_whole_notes(exercise) ? 4 : 6);
  int highest = 0;
  for (size_t i = 0; i < exercise->count; ++i) {
    highest = CQ_MAX(highest, pitches[i]);
  }
  uint8_t uses[CQ_PITCHES] = {0};
  for (size_t i = 0; i < exercise->count; ++i) {
    if (!is_tied(exercise, pitches, i)) {
      const size_t used = ++uses[pitches[i]];
      faults[i] |= cq_fault_if(used > most_uses, CQ_FUX_OVERUSED_PITCH) |
                   cq_fault_if(highest - pitches[i] > range, CQ_FUX_RANGE) |
                   cq_fault_if(pitches[i] == highest && used > 1, CQ_FUX_SINGLE_CLIMAX);
    }
  }
}

// From bar to bar a listener follows the downbeats. Where one is tied over, the next note counts.
static void find_bar_faults(const cq_exercise* exercise, const uint8_t* pitches, cq_faults* faults)
{
  const cq_fux_note* notes = exercise->notes;
  size_t last = 0;
  int last_kind = 0;
  int chain = 0;
  for (size_t i = 0; i < exercise->count; ++i) {
    const bool put_off = i && is_tied(exercise, pitches, i - 1);
    if (!put_off && (notes[i].start || is_tied(exercise, pitches, i))) {
      continue;
    }
    const int size = abs(pitches[i] - notes[i].cantus) % 12;
    const int kind = size == 3 || size == 4 ? 3 : size == 8 || size == 9 ? 6 : 0;
    chain = kind == last_kind && !put_off ? chain + 1 : 1;
    const bool hidden =
        i > last + 1 && notes[i].start == notes[last].start &&
        cq_are_consecutive(pitches[last], notes[last].cantus, pitches[i], notes[i].cantus);
    faults[i] |= cq_fault_if(hidden, CQ_FUX_HIDDEN_PARALLELS) |
                 cq_fault_if(kind && chain > 3, CQ_FUX_CHAIN_OF_IMPERFECTS);
    last = i;
    last_kind = kind;
  }
}

void cq_fux_wide_faults(const cq_exercise* exercise, const uint8_t* pitches, cq_faults* faults)
{
  memset(faults, 0, exercise->count * sizeof(cq_faults));
  find_contour_faults(exercise, pitches, faults);
  find_register_faults(exercise, pitches, faults);
  if (exercise->species != CQ_CANTUS_FIRMUS) {
    find_bar_faults(exercise, pitches, faults);
  }
}
