#include "production/expression/pedal.h"

#include "consequent/base.h"

enum {
  PLACE = CQ_QUARTER / 4, // Places in the bar are told apart by sixteenths
  PLACES = 32,
  EARLY = CQ_QUARTER / 8,      // A press this long before an attack is meant for that attack
  LEAST_LIFT = CQ_QUARTER / 8, // The dampers need this long to stop the strings
  LATEST_PRESS = CQ_QUARTER / 2,
  LEAST_STROKE = 3 * CQ_QUARTER / 4, // From one change of pedal to the next within a chord
};

typedef struct {
  unsigned attacks;
  unsigned presses;
} tally;

typedef struct {
  tally at_places[PLACES];
  tally within_chords[PLACES];
  unsigned sustained; // Of the models
  cq_ticks delays;    // The sum of each press's distance from its attack
  unsigned presses;
} pedal_habit;

static size_t place_of(const cq_note* note)
{
  return (size_t)(note->in_bar / PLACE) % PLACES;
}

// A tune that anticipates a chord does not yet change it.
static bool changes_chord(const cq_heard* heard, cq_chord* chord)
{
  const bool arrives = heard->in_chord >= 0 || heard->role != CQ_ROLE_MELODY;
  const bool changes = arrives && !cq_chord_equals(heard->chord, *chord);
  *chord = changes ? heard->chord : *chord;
  return changes;
}

// Counts the player's attacks, and those of them at which the pedal was pressed.
static pedal_habit study(const cq_played_part* part)
{
  const cq_heard* stop = part->models + part->model_count;
  pedal_habit habit = {0};
  cq_chord chord = {0};
  cq_ticks press = CQ_NOWHERE; // One that no attack has claimed yet
  for (const cq_heard* heard = part->models; heard < stop;) {
    const cq_note* first = &heard->note;
    bool changes = false;
    for (; heard < stop && heard->note.onset == first->onset; ++heard) {
      const cq_note* note = &heard->note;
      changes |= changes_chord(heard, &chord);
      habit.sustained += note->sustain > 0;
      press = note->nuance.pedal_down ? cq_note_start(note) + note->nuance.pedal_down : press;
    }
    const bool pressed =
        press != CQ_NOWHERE && (heard == stop || press + EARLY < cq_note_start(&heard->note));
    const size_t place = place_of(first);
    ++habit.at_places[place].attacks;
    habit.within_chords[place].attacks += !changes;
    if (pressed) {
      ++habit.presses;
      ++habit.at_places[place].presses;
      habit.within_chords[place].presses += !changes;
      habit.delays += CQ_CLAMP(press - cq_note_start(first), 0, LATEST_PRESS);
      press = CQ_NOWHERE;
    }
  }
  return habit;
}

// Whether the pedal is changed though the chord stays. Where the player has seldom stayed on a
// chord, what they do at that place in any bar stands in, with the weight of two attacks.
static bool renews(const pedal_habit* habit, const cq_note* note, cq_ticks held)
{
  const tally any = habit->at_places[place_of(note)];
  const tally staying = habit->within_chords[place_of(note)];
  const float usually = (float)any.presses / (float)(any.attacks + 1);
  return held >= LEAST_STROKE &&
         (2 * ((float)staying.presses + 2 * usually) >= (float)staying.attacks + 2 ||
          (note->in_bar == 0 && held > cq_metre_bar(note->metre)));
}

// Where the stroke of the pedal that starts with a note ends, as an index.
static size_t stroke_end(const cq_played_part* part, const pedal_habit* habit, size_t first,
                         cq_chord* chord)
{
  const cq_ticks onset = part->notes[first]->note.onset;
  for (size_t i = first, attack_first = first; i < part->count; ++i) {
    const cq_note* note = &part->notes[i]->note;
    attack_first = note->onset == part->notes[attack_first]->note.onset ? attack_first : i;
    const bool changes = changes_chord(part->notes[i], chord);
    if (note->onset > onset && (changes || renews(habit, note, note->onset - onset))) {
      return attack_first;
    }
  }
  return part->count;
}

// If the player pedals only here and there, a stroke is pedalled only where the notes that it
// descends from were.
static bool is_pedalled(const cq_played_part* part, const pedal_habit* habit, size_t first,
                        size_t end)
{
  size_t sustained = 0;
  for (size_t i = first; i < end; ++i) {
    sustained += part->notes[i]->note.sustain > 0;
  }
  return 3 * habit->sustained >= 2 * part->model_count ||
         (habit->sustained && 3 * sustained >= end - first);
}

// The pedal comes up as the first keys go down, and is down again before the bass is let go.
static void write_stroke(cq_played_part* part, const pedal_habit* habit, size_t first, size_t end,
                         bool pedalled)
{
  cq_note* bass = &part->notes[first]->note;
  const cq_ticks until = end < part->count ? cq_note_start(&part->notes[end]->note) : part->end;
  const cq_ticks usual = habit->presses ? habit->delays / habit->presses : 0;
  const cq_ticks delay = CQ_MAX(CQ_MIN(usual, bass->length - 1), LEAST_LIFT);
  const cq_ticks press = cq_note_start(bass) + delay;
  pedalled = pedalled && press + LEAST_LIFT < until;
  for (size_t i = first; i < end; ++i) {
    cq_note* note = &part->notes[i]->note;
    const cq_ticks held = pedalled && cq_note_end(note) > press ? until - cq_note_end(note) : 0;
    note->sustain = (uint16_t)CQ_CLAMP(held, 0, CQ_LONGEST_SUSTAIN);
    note->nuance.pedal_up = note->nuance.pedal_down = 0;
  }
  bass->nuance.pedal_up = habit->sustained > 0;
  bass->nuance.pedal_down = (uint16_t)(pedalled ? delay : 0);
}

void cq_add_pedal(cq_played_part* part)
{
  const pedal_habit habit = study(part);
  cq_chord chord = {0};
  for (size_t first = 0, end = 0; first < part->count; first = end) {
    end = stroke_end(part, &habit, first, &chord);
    write_stroke(part, &habit, first, end, is_pedalled(part, &habit, first, end));
  }
  // The pedal is handed back to the player when our last key comes up, so that key is held for as
  // long as the notes should ring.
  cq_note* last = &part->notes[part->count - 1]->note;
  last->length += last->sustain;
  last->sustain = 0;
}
