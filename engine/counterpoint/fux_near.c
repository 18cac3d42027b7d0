// Fux's rules that three notes in a row are enough to judge.

#include "counterpoint/fux.h"
#include "music/sonority.h"

enum {
  FOURTH = 5,
  FIFTH = 7,
  MINOR_SIXTH = 8,
  OCTAVE = 12,
  TENTH = 16,
};

// A note as it sounds against the cantus.
typedef struct {
  const cq_fux_note* note; // NULL before the first
  int pitch;
  int move;     // From the note before, or 0
  int interval; // From the cantus, below 0 if the voices cross
  bool dissonant;
} sound;

// The latest note first.
typedef struct {
  const cq_exercise* exercise;
  sound now;
  sound last;
  sound earlier; // Its move is out of reach
  bool tied;
  bool final;
} window;

static sound sound_of(const cq_exercise* exercise, const uint8_t* pitches, size_t note, size_t back)
{
  if (note < back) {
    return (sound){0};
  }
  const size_t i = note - back;
  const int above = pitches[i] - exercise->notes[i].cantus;
  return (sound){&exercise->notes[i], pitches[i], i && back < 2 ? pitches[i] - pitches[i - 1] : 0,
                 exercise->below ? -above : above, !cq_is_consonant(above)};
}

static int steps_between(cq_key mode, int from, int to)
{
  return abs(cq_key_step(mode, to) - cq_key_step(mode, from));
}

static bool is_singable(cq_key mode, int from, int to)
{
  // The steps that each size must span: 3 semitones in one step are an augmented second.
  static const int steps[OCTAVE + 1] = {0, 1, 1, 2, 2, 3, -1, 4, 5, -1, -1, -1, 7};
  return abs(to - from) <= OCTAVE && steps[abs(to - from)] == steps_between(mode, from, to);
}

static bool falls_by_step(int move)
{
  return move < 0 && cq_is_step(move);
}

static bool falls_a_third(int move)
{
  return move == -3 || move == -4;
}

static cq_faults leap_faults(int before, int move)
{
  const bool onward = before * move > 0;
  const bool unrecovered =
      (abs(before) >= FOURTH && onward) || (abs(before) >= MINOR_SIXTH && abs(move) > 2);
  const int span = abs(before + move);
  const bool outlines_triad = (span >= FIFTH && span <= 9) || span == OCTAVE;
  return cq_fault_if(abs(move) > 2, CQ_FUX_CONJUNCT_MOTION) |
         cq_fault_if(abs(move) >= FIFTH, CQ_FUX_LARGE_LEAP) |
         cq_fault_if(unrecovered, CQ_FUX_LEAP_RECOVERY) |
         cq_fault_if(abs(move) >= FOURTH && onward, CQ_FUX_LEAP_APPROACH) |
         cq_fault_if(onward && abs(before) > 2 && abs(move) > 2 && !outlines_triad,
                     CQ_FUX_COMPOUND_LEAP);
}

static cq_faults horizontal_faults(const window* at)
{
  const cq_exercise* exercise = at->exercise;
  const cq_key mode = exercise->mode;
  const bool before_cadence = at->now.note->bar + 2 < exercise->bars;
  const cq_faults faults =
      cq_fault_if(before_cadence && !cq_key_holds(mode, at->now.pitch), CQ_FUX_ACCIDENTAL);
  if (!at->last.note) {
    return faults;
  }
  const int move = at->now.move;
  const bool restruck = !move && !at->tied;
  const bool may_repeat =
      exercise->species == CQ_FIRST_SPECIES || exercise->species == CQ_FIFTH_SPECIES;
  const bool eighth = at->now.note->length == 1 || at->last.note->length == 1;
  const bool raised = !cq_key_holds(mode, at->last.pitch) &&
                      cq_key_pitch(mode, cq_key_step(mode, at->last.pitch)) < at->last.pitch;
  return faults | leap_faults(at->last.move, move) |
         cq_fault_if(!is_singable(mode, at->last.pitch, at->now.pitch), CQ_FUX_MELODIC_INTERVAL) |
         cq_fault_if(restruck, may_repeat ? CQ_FUX_REPEATED_NOTE : CQ_FUX_RESTRUCK_NOTE) |
         cq_fault_if(eighth && !cq_is_step(move), CQ_FUX_EIGHTHS_BY_STEP) |
         cq_fault_if(at->final && !cq_is_step(move), CQ_FUX_FINAL_BY_STEP) |
         cq_fault_if(raised && !at->tied && !falls_by_step(-move), CQ_FUX_LEADING_NOTE);
}

static cq_faults interval_faults(const window* at)
{
  const sound* now = &at->now;
  const bool opens = !at->last.note && !now->note->bar;
  const bool downbeat = !now->note->start;
  const bool inner_downbeat = downbeat && !opens && !at->final && !at->tied;
  const bool cadence_ties = now->note->ties && now->note->bar + 2 == at->exercise->bars;
  const bool octave = now->interval % OCTAVE == 0;
  const bool fifth_above =
      cq_pitch_class(now->pitch - now->note->cantus) == FIFTH && now->pitch > now->note->cantus;
  const int steps = steps_between(at->exercise->mode, now->note->cantus, now->pitch) % 7;
  const bool spelt_dissonant = steps == 1 || steps == 3 || steps == 6 || (!steps && !octave) ||
                               (steps == 4 && !cq_is_perfect(now->interval));
  return cq_fault_if(downbeat && now->dissonant && !at->tied, CQ_FUX_ACCENTED_DISSONANCE) |
         cq_fault_if(opens && !octave && !fifth_above, CQ_FUX_OPENING) |
         cq_fault_if(at->final && !octave, CQ_FUX_CLOSING) |
         cq_fault_if(now->note->ties && !at->tied, CQ_FUX_BROKEN_SYNCOPATION) |
         cq_fault_if(at->tied && !now->dissonant, CQ_FUX_CONSONANT_TIE) |
         cq_fault_if(cadence_ties && !(at->tied && now->dissonant), CQ_FUX_CADENTIAL_SUSPENSION) |
         cq_fault_if(spelt_dissonant && !now->dissonant, CQ_FUX_FALSE_CONSONANCE) |
         cq_fault_if(now->interval < 0, CQ_FUX_CROSSING) |
         cq_fault_if(abs(now->interval) > TENTH, CQ_FUX_SPACING) |
         cq_fault_if(inner_downbeat && !now->interval, CQ_FUX_UNISON) |
         cq_fault_if(inner_downbeat && cq_is_perfect(now->interval), CQ_FUX_EMPTY_DOWNBEAT);
}

static cq_faults motion_faults(const window* at)
{
  const sound* now = &at->now;
  const int cantus_move = now->note->cantus - at->last.note->cantus;
  const bool similar = now->move * cantus_move > 0;
  const bool consecutive =
      cq_are_consecutive(at->last.pitch, at->last.note->cantus, now->pitch, now->note->cantus);
  const bool cadence =
      cq_is_step(cantus_move) && cq_is_step(now->move) && abs(now->move - cantus_move) == 3;
  return cq_fault_if(consecutive,
                     now->interval % OCTAVE ? CQ_FUX_PARALLEL_FIFTHS : CQ_FUX_PARALLEL_OCTAVES) |
         cq_fault_if(similar && !consecutive && cq_is_perfect(now->interval),
                     CQ_FUX_DIRECT_PERFECT) |
         cq_fault_if(at->final && !(cadence && !similar), CQ_FUX_CADENCE) |
         cq_fault_if(similar, CQ_FUX_SIMILAR_MOTION) |
         cq_fault_if(similar && abs(now->move) >= FOURTH && abs(cantus_move) > 2,
                     CQ_FUX_LEAPING_TOGETHER);
}

// A dissonance is judged by how it is left, so these are faults of the note after it.
static cq_faults dissonance_faults(const window* at)
{
  const sound* now = &at->now;
  const sound* last = &at->last;
  const sound* earlier = &at->earlier;
  cq_faults faults = 0;
  if (last->dissonant && last->note->start) {
    const bool is_short = last->note->length <= 2;
    const bool by_step =
        cq_is_step(last->move) && cq_is_step(now->move) && (is_short || last->move * now->move > 0);
    const bool cambiata = is_short && falls_by_step(last->move) && falls_a_third(now->move) &&
                          now->note->start && !now->dissonant;
    faults |= cq_fault_if(!by_step && !cambiata, CQ_FUX_PASSING_DISSONANCE);
  } else if (last->dissonant && last->note->ties && !last->move) {
    const bool ornament = last->note->length == 2 && now->note->length == 2;
    const bool resolves = falls_by_step(now->move);
    const bool empty = !now->interval || (at->exercise->below && now->interval % OCTAVE == 0);
    faults |= cq_fault_if(now->dissonant || !(resolves || ornament), CQ_FUX_SUSPENSION) |
              cq_fault_if(resolves && empty, CQ_FUX_HARSH_SUSPENSION);
  }
  if (earlier->dissonant && earlier->note->start) {
    faults |= cq_fault_if(falls_a_third(last->move) && !falls_by_step(-now->move), CQ_FUX_CAMBIATA);
  } else if (earlier->dissonant && earlier->note->ties && earlier->note->length == 2 &&
             !falls_by_step(last->move)) {
    faults |= cq_fault_if(now->dissonant || !falls_by_step(now->pitch - earlier->pitch),
                          CQ_FUX_SUSPENSION);
  }
  return faults;
}

cq_faults cq_fux_near_faults(const cq_exercise* exercise, const uint8_t* pitches, size_t note)
{
  window at = {.exercise = exercise,
               .now = sound_of(exercise, pitches, note, 0),
               .last = sound_of(exercise, pitches, note, 1),
               .earlier = sound_of(exercise, pitches, note, 2),
               .final = exercise->notes[note].bar + 1 == exercise->bars};
  at.tied = at.last.note && at.now.note->ties && !at.now.move;
  const cq_faults faults = horizontal_faults(&at);
  if (exercise->species == CQ_CANTUS_FIRMUS) {
    return faults;
  }
  return faults | interval_faults(&at) |
         (at.last.note ? motion_faults(&at) | dissonance_faults(&at) : 0);
}
