#include "motifs/sections.h"

#include "consequent/base.h"
#include "motifs/repeats.h"

#include <stdlib.h>

static const float NOTE_BITS = 3; // Few, as the notes of a texture go together

enum {
  SEED_CHORDS = 6,
  LONGEST_SEED = 32,
  SHORTEST_SECTION = 6 * CQ_QUARTER,
  LEAST_NOTES = 24,
  MOST_SEEDS = 4096,
  SEEDS_A_SECTION = 64, // Each may be grown through the whole score
  // Notes compared for each note passed, in search of one section. Only a vamp of many minutes
  // comes near it, where trying every bar against every other would take quadratic time
  MOST_COMPARISONS = 512,
  // In points: a note that both passages have earns SHARED, and one that only one has costs 1
  SHARED = 1,
  WORST_SLUMP = 24, // Below the best so far, where the passages have parted for good
};

// From a passage to its repeat.
typedef struct {
  cq_ticks time;
  int semitones;
  int steps;
} shift;

typedef struct {
  int same;     // Notes that the shift takes to a note
  int diatonic; // Those that it only takes to a note on the right step
  int lone;     // The others, on either side
} agreement;

static shift shift_between(const cq_layout* layout, uint32_t from, uint32_t to)
{
  const cq_written* a = &layout->notes[from];
  const cq_written* b = &layout->notes[to];
  return (shift){b->onset - a->onset, b->pitch - a->pitch, b->step - a->step};
}

static int points_of(agreement found)
{
  return SHARED * (found.same + found.diatonic) - found.lone;
}

static void compare_chords(const cq_layout* layout, cq_range a, cq_range b, shift by,
                           agreement* found)
{
  while (a.begin < a.end && b.begin < b.end) {
    const shift own = shift_between(layout, a.begin, b.begin);
    const bool same = own.semitones == by.semitones;
    const bool diatonic = !same && own.steps == by.steps && abs(own.semitones - by.semitones) == 1;
    found->same += same;
    found->diatonic += diatonic;
    found->lone += !same && !diatonic;
    a.begin += same || diatonic || own.semitones > by.semitones;
    b.begin += same || diatonic || own.semitones < by.semitones;
  }
  found->lone += (int)(cq_range_size(a) + cq_range_size(b));
}

// Two passages being compared, chord by chord, in either direction.
typedef struct {
  const cq_layout* layout;
  shift by;
  int direction;
  int64_t at[2];
  agreement found;
} comparison;

// Compares what comes next, unless that lies beyond `limit` in the first passage's time.
static bool advance(comparison* both, cq_ticks limit)
{
  const cq_layout* layout = both->layout;
  cq_ticks times[2];
  for (int side = 0; side < 2; ++side) {
    const int64_t at = both->at[side];
    times[side] = at < 0 || at >= layout->chord_count
                      ? INT64_MAX
                      : both->direction * (layout->chords[at].onset - side * both->by.time);
  }
  const cq_ticks time = CQ_MIN(times[0], times[1]);
  if (time == INT64_MAX || time > both->direction * limit) {
    return false;
  }
  cq_range chords[2] = {0};
  for (int side = 0; side < 2; ++side) {
    if (times[side] == time) {
      chords[side] = layout->chords[both->at[side]].notes;
      both->at[side] += both->direction;
    }
  }
  compare_chords(layout, chords[0], chords[1], both->by, &both->found);
  return true;
}

// A passage that comes again.
typedef struct {
  uint32_t first; // Chords
  uint32_t last;
  uint32_t repeat; // The chord that `first` is shifted to
  shift by;
} passage;

// The farthest chord of the first passage that is worth reaching from a seed.
static uint32_t reach(const cq_layout* layout, const passage* seed, int direction, cq_ticks limit)
{
  comparison both = {layout, seed->by, direction, {seed->first, seed->repeat}, {0}};
  uint32_t farthest = seed->first;
  for (int best = 0; points_of(both.found) > best - WORST_SLUMP && advance(&both, limit);) {
    if (points_of(both.found) > best) {
      best = points_of(both.found);
      farthest = (uint32_t)(both.at[0] - direction);
    }
  }
  return farthest;
}

// How clearly something new begins at a chord: by the wait for it.
static cq_ticks break_before(const cq_layout* layout, uint32_t chord)
{
  return chord ? layout->chords[chord].onset - layout->chords[chord - 1].onset : INT64_MAX;
}

static cq_ticks onset_of(const cq_layout* layout, uint32_t chord)
{
  return layout->chords[chord].onset;
}

// A passage that runs into its own repeat is cut to one period, from the clearest break.
static passage cut_to_period(const cq_layout* layout, passage whole)
{
  passage cut = whole;
  const cq_ticks end = onset_of(layout, whole.last);
  for (uint32_t chord = whole.first + 1;
       chord <= whole.last && onset_of(layout, chord - 1) + whole.by.time <= end; ++chord) {
    cut.first = break_before(layout, chord) > break_before(layout, cut.first) ? chord : cut.first;
  }
  while (onset_of(layout, cut.last) >= onset_of(layout, cut.first) + whole.by.time) {
    --cut.last;
  }
  return cut;
}

static cq_range notes_of(const cq_layout* layout, uint32_t first, uint32_t last)
{
  return (cq_range){layout->chords[first].notes.begin, layout->chords[last].notes.end};
}

static cq_transformation transformation_of(shift by, agreement found)
{
  // One note in eight with another accidental is more than an inflection
  const bool diatonic = by.steps && 8 * found.diatonic > found.same;
  const cq_likeness likeness = by.semitones ? CQ_SAME_INTERVALS : CQ_SAME_PITCHES;
  return (cq_transformation){.likeness = diatonic ? CQ_SAME_STEPS : likeness,
                             .varied = found.lone || (found.diatonic && !diatonic)};
}

static void add_notes(cq_patterns* list, cq_range notes, cq_occurrence occurrence)
{
  for (uint32_t note = notes.begin; note < notes.end; ++note) {
    cq_patterns_add_note(list, note);
  }
  cq_patterns_end_occurrence(list, occurrence);
}

// Compares a section with what begins at a chord, shifted as its top note or its bass is.
static comparison compare_at(const cq_layout* layout, const passage* section, uint32_t chord,
                             bool top, int64_t* credit)
{
  const cq_range from = layout->chords[section->first].notes;
  const cq_range to = layout->chords[chord].notes;
  comparison both = {
      layout,
      shift_between(layout, top ? from.end - 1 : from.begin, top ? to.end - 1 : to.begin),
      1,
      {section->first, chord},
      {0}};
  bool parted = false;
  for (int best = 0; !parted && advance(&both, onset_of(layout, section->last));) {
    best = CQ_MAX(best, points_of(both.found));
    parted = points_of(both.found) < best / 2 - WORST_SLUMP;
  }
  *credit -= both.found.same + both.found.diatonic + both.found.lone;
  both.found = parted ? (agreement){0} : both.found;
  return both;
}

static void add_section(cq_patterns* list, const cq_layout* layout, const passage* section)
{
  const cq_range own = notes_of(layout, section->first, section->last);
  const cq_ticks length = onset_of(layout, section->last) - onset_of(layout, section->first);
  add_notes(list, own, (cq_occurrence){.bits = NOTE_BITS * (float)cq_range_size(own)});
  comparison best = {0};
  uint32_t best_chord = 0;
  int64_t credit = (int64_t)MOST_COMPARISONS * cq_range_size(own);
  for (uint32_t chord = 0; chord <= layout->chord_count; ++chord) {
    if (best.layout && chord >= best.at[1]) {
      add_notes(list, notes_of(layout, best_chord, (uint32_t)best.at[1] - 1),
                (cq_occurrence){.how = transformation_of(best.by, best.found),
                                .bits = NOTE_BITS * (float)points_of(best.found)});
      best = (comparison){0};
    }
    credit += (int64_t)MOST_COMPARISONS * cq_range_size(layout->chords[chord].notes);
    const bool open = chord < layout->chord_count && credit > 0 &&
                      llabs(onset_of(layout, chord) - onset_of(layout, section->first)) > length;
    for (int top = 0; open && top < 2 && points_of(best.found) < (int)cq_range_size(own); ++top) {
      const comparison trial = compare_at(layout, section, chord, top, &credit);
      if (points_of(trial.found) > points_of(best.found)) {
        best = trial;
        best_chord = chord;
      }
    }
  }
  cq_patterns_end_pattern(list, CQ_PATTERN_SECTION, 1);
}

// The same for chords with the same intervals, and the same way on to the next.
static void write_chords(const cq_layout* layout, uint64_t* tokens)
{
  for (uint32_t chord = 0; chord + 1 < layout->chord_count; ++chord) {
    const cq_range range = layout->chords[chord].notes;
    tokens[chord] = (uint64_t)break_before(layout, chord + 1);
    for (uint32_t note = range.begin + 1; note <= range.end; ++note) {
      tokens[chord] =
          cq_mix(tokens[chord], (uint64_t)shift_between(layout, range.begin, note).semitones);
    }
  }
}

typedef struct {
  passage passages[MOST_SEEDS];
  uint32_t sizes[MOST_SEEDS];
  size_t count;
  size_t most;
} finds;

static void grow_seed(const cq_layout* layout, uint32_t first, uint32_t repeat, finds* known)
{
  passage seed = {
      first, first, repeat,
      shift_between(layout, layout->chords[first].notes.begin, layout->chords[repeat].notes.begin)};
  if (seed.by.time < SHORTEST_SECTION || known->count == known->most) {
    return;
  }
  for (const passage* other = known->passages; other < known->passages + known->count; ++other) {
    if (other->by.time == seed.by.time && other->by.semitones == seed.by.semitones &&
        other->first <= first && first <= other->last) {
      return;
    }
  }
  seed.last = reach(layout, &seed, 1, onset_of(layout, layout->chord_count - 1));
  seed.first = reach(layout, &seed, -1, onset_of(layout, 0));
  known->passages[known->count++] = seed;
}

static int compare_repeats(const void* one, const void* other)
{
  const cq_repeat* a = one;
  const cq_repeat* b = other;
  return CQ_ORDER(CQ_SIGN(b->length, a->length), a->places - b->places);
}

// Pairs each place of a repeat with the next in time, the longest repeats first.
static void grow_seeds(const cq_layout* layout, cq_repeats* found, uint32_t* places, finds* known)
{
  qsort(found->repeats, found->count, sizeof(cq_repeat), compare_repeats);
  for (const cq_repeat* repeat = found->repeats;
       repeat < found->repeats + found->count && repeat->length >= SEED_CHORDS; ++repeat) {
    for (uint32_t i = 0; i < repeat->count; ++i) {
      places[i] = repeat->places[i];
    }
    qsort(places, repeat->count, sizeof *places, cq_compare_indices);
    for (uint32_t i = 1; i < repeat->count; ++i) {
      grow_seed(layout, places[i - 1], places[i], known);
    }
  }
  for (size_t i = 0; i < known->count; ++i) {
    passage* own = &known->passages[i];
    *own = cut_to_period(layout, *own);
    const bool lasts =
        onset_of(layout, own->last) - onset_of(layout, own->first) >= SHORTEST_SECTION;
    known->sizes[i] = lasts ? cq_range_size(notes_of(layout, own->first, own->last)) : 0;
  }
}

// Takes the largest passage out of those known, with its doubles. NULL if only slight ones are
// left.
static const passage* take_largest(finds* known)
{
  size_t best = 0;
  for (size_t i = 1; i < known->count; ++i) {
    best = known->sizes[i] > known->sizes[best] ? i : best;
  }
  if (known->sizes[best] < LEAST_NOTES) {
    return NULL;
  }
  const passage* taken = &known->passages[best];
  for (size_t i = 0; i < known->count; ++i) {
    if (known->passages[i].first == taken->first && known->passages[i].last == taken->last) {
      known->sizes[i] = 0;
    }
  }
  return taken;
}

void cq_add_sections(cq_patterns* list, const cq_layout* layout, size_t most, cq_step_count* steps)
{
  uint64_t* tokens = calloc(layout->chord_count + 1, sizeof *tokens);
  uint32_t* places = calloc(layout->chord_count + 1, sizeof *places);
  finds* known = calloc(1, sizeof *known);
  cq_repeats found = {0};
  if (tokens) {
    write_chords(layout, tokens);
  }
  if (tokens && places && known &&
      cq_repeats_find(&found, tokens, layout->chord_count, LONGEST_SEED) == CQ_OK) {
    known->most = CQ_MIN(most * SEEDS_A_SECTION, MOST_SEEDS);
    grow_seeds(layout, &found, places, known);
  } else {
    list->status = CQ_NO_MEMORY;
  }
  for (size_t i = 0; i < most && list->status == CQ_OK; ++i, cq_count_step(steps)) {
    const passage* section = take_largest(known);
    if (section) {
      add_section(list, layout, section);
    }
  }
  cq_repeats_free(&found);
  free(known);
  free(places);
  free(tokens);
}

// Of one chord's notes, the first that is no lower than a pitch.
static uint32_t first_from_pitch(const cq_layout* layout, cq_range range, int pitch)
{
  while (range.begin < range.end) {
    const uint32_t middle = range.begin + cq_range_size(range) / 2;
    if (layout->notes[middle].pitch < pitch) {
      range.begin = middle + 1;
    } else {
      range.end = middle;
    }
  }
  return range.begin;
}

// Fills `found` with the notes that a shift takes `notes` to. False if one is missing.
static bool find_shifted(const cq_layout* layout, const uint32_t* notes, uint32_t count,
                         uint32_t first, uint32_t* found)
{
  const shift by = shift_between(layout, notes[0], first);
  found[0] = first;
  for (uint32_t i = 1; i < count; ++i) {
    cq_range range = cq_layout_notes_at(layout, layout->links[found[i - 1]].chord,
                                        layout->notes[notes[i]].onset + by.time, 0);
    range.begin = CQ_MAX(range.begin, found[i - 1] + 1);
    const int pitch = layout->notes[notes[i]].pitch + by.semitones;
    range.begin = first_from_pitch(layout, range, pitch);
    if (range.begin >= range.end || layout->notes[range.begin].pitch != pitch) {
      return false;
    }
    found[i] = range.begin;
  }
  return true;
}

void cq_add_chords(cq_patterns* list, const cq_layout* layout, const uint32_t* notes,
                   uint32_t count)
{
  // It takes about as much to say which notes of the chords are meant as to say where
  const float bits = NOTE_BITS * (float)count - 2 * layout->place_bits;
  uint32_t original = CQ_NO_NOTE;
  for (uint32_t first = 0; count && bits > 0 && first < layout->count; ++first) {
    uint32_t found[CQ_LARGEST_SUBGRAPH];
    if (find_shifted(layout, notes, count, first, found)) {
      original = CQ_MIN(original, first);
      for (uint32_t i = 0; i < count; ++i) {
        cq_patterns_add_note(list, found[i]);
      }
      const cq_transformation how =
          transformation_of(shift_between(layout, original, first), (agreement){0});
      cq_patterns_end_occurrence(list, (cq_occurrence){.how = how, .bits = bits});
      first = found[count - 1];
    }
  }
  cq_patterns_end_pattern(list, CQ_PATTERN_CHORDS, 1);
}
