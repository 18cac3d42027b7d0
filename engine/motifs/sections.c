#include "motifs/sections.h"

#include "motifs/repeats.h"

#include <stdlib.h>

static const float NOTE_BITS = 3; // Few, as the notes of a texture go together

enum {
  SEED_CHORDS = 6,
  LONGEST_SEED = 32,
  SHORTEST_SECTION = 6 * CQ_QUARTER,
  LEAST_NOTES = 24,
  SEEDS_A_SECTION = 64, // Each may be grown through the whole score
  // Notes compared for each note passed, in search of one section. Only a vamp of many minutes
  // comes near it, where trying every bar against every other would take quadratic time
  MOST_COMPARISONS = 512,
  WORST_SLUMP = 24, // In points below the best so far, where two passages have parted for good
};

// From a passage to its repeat.
typedef struct {
  cq_ticks time;
  int semitones;
  int steps;
} shift;

// Two passages being compared, chord by chord, in either direction.
typedef struct {
  shift by;
  int direction;
  int64_t at[2]; // The next chord of each
  int same;      // Notes that the shift takes to a note
  int diatonic;  // Those that it only takes to a note on the right step
  int lone;      // The others, on either side
} comparison;

static shift shift_between(const cq_layout* layout, uint32_t from, uint32_t to)
{
  const cq_written* a = &layout->notes[from];
  const cq_written* b = &layout->notes[to];
  return (shift){b->onset - a->onset, b->pitch - a->pitch, b->step - a->step};
}

static cq_ticks onset_of(const cq_layout* layout, uint32_t chord)
{
  return layout->chords[chord].onset;
}

static cq_range notes_of(const cq_layout* layout, cq_range chords)
{
  return (cq_range){layout->chords[chords.begin].notes.begin,
                    layout->chords[chords.end - 1].notes.end};
}

static int points_of(const comparison* both)
{
  return both->same + both->diatonic - both->lone;
}

static void compare_chords(const cq_layout* layout, cq_range a, cq_range b, comparison* both)
{
  const shift by = both->by;
  while (a.begin < a.end && b.begin < b.end) {
    const shift own = shift_between(layout, a.begin, b.begin);
    const bool same = own.semitones == by.semitones;
    const bool diatonic = own.steps == by.steps && abs(own.semitones - by.semitones) == 1;
    both->same += same;
    both->diatonic += diatonic;
    both->lone += !same && !diatonic;
    a.begin += diatonic || own.semitones >= by.semitones;
    b.begin += diatonic || own.semitones <= by.semitones;
  }
  both->lone += (int)(cq_range_size(a) + cq_range_size(b));
}

// Compares what comes next, unless that lies beyond the first passage's chord `limit`.
static bool advance(const cq_layout* layout, comparison* both, uint32_t limit)
{
  cq_ticks times[2];
  for (int side = 0; side < 2; ++side) {
    const int64_t at = both->at[side];
    times[side] = at < 0 || at >= layout->chord_count
                      ? INT64_MAX
                      : both->direction * (layout->chords[at].onset - side * both->by.time);
  }
  const cq_ticks time = CQ_MIN(times[0], times[1]);
  if (time > both->direction * onset_of(layout, limit)) {
    return false;
  }
  cq_range chords[2] = {0};
  for (int side = 0; side < 2; ++side) {
    if (times[side] == time) {
      chords[side] = layout->chords[both->at[side]].notes;
      both->at[side] += both->direction;
    }
  }
  compare_chords(layout, chords[0], chords[1], both);
  return true;
}

static cq_transformation transformation_of(const comparison* both)
{
  // One note in eight with another accidental is more than an inflection
  const bool diatonic = both->by.steps && 8 * both->diatonic > both->same;
  const cq_likeness likeness = both->by.semitones ? CQ_SAME_INTERVALS : CQ_SAME_PITCHES;
  return (cq_transformation){.likeness = diatonic ? CQ_SAME_STEPS : likeness,
                             .varied = both->lone || (both->diatonic && !diatonic)};
}

static void add_occurrence(cq_motif_list* list, cq_range notes, const comparison* both)
{
  cq_occurrence* occurrence = cq_add_occurrence(
      list, cq_range_size(notes), NOTE_BITS * (float)points_of(both), transformation_of(both));
  for (uint32_t note = notes.begin; occurrence && note < notes.end; ++note) {
    occurrence->notes[occurrence->count++] = note;
  }
}

// Compares a section with what begins at a chord, shifted as its top note is. The result has no
// points if the two part on the way.
static comparison compare_at(const cq_layout* layout, cq_range section, uint32_t chord,
                             int64_t* credit)
{
  const shift by = shift_between(layout, layout->chords[section.begin].notes.end - 1,
                                 layout->chords[chord].notes.end - 1);
  comparison both = {by, 1, .at = {section.begin, chord}};
  bool parted = false;
  for (int best = 0; !parted && advance(layout, &both, section.end - 1);) {
    best = CQ_MAX(best, points_of(&both));
    parted = points_of(&both) < best / 2 - WORST_SLUMP;
  }
  *credit -= both.same + both.diatonic + both.lone;
  return parted ? (comparison){0} : both;
}

void cq_add_section(cq_motif_list* list, const cq_layout* layout, cq_range chords)
{
  const int size = (int)cq_range_size(notes_of(layout, chords));
  const cq_ticks start = onset_of(layout, chords.begin);
  const cq_ticks length = onset_of(layout, chords.end - 1) - start;
  cq_begin_motif(list, CQ_MOTIF_SECTION, 1);
  add_occurrence(list, notes_of(layout, chords), &(comparison){.same = size});
  // Of repeats that overlap, the best is kept. It is added once the search has passed its end.
  comparison best = {0};
  uint32_t best_chord = 0;
  int64_t credit = (int64_t)MOST_COMPARISONS * size;
  for (uint32_t chord = 0; chord < layout->chord_count; ++chord) {
    credit += (int64_t)MOST_COMPARISONS * cq_range_size(layout->chords[chord].notes);
    if (credit > 0 && llabs(onset_of(layout, chord) - start) > length && points_of(&best) < size) {
      const comparison trial = compare_at(layout, chords, chord, &credit);
      if (points_of(&trial) > points_of(&best)) {
        best = trial;
        best_chord = chord;
      }
    }
    if (chord + 1 == best.at[1]) {
      add_occurrence(list, notes_of(layout, (cq_range){best_chord, chord + 1}), &best);
      best = (comparison){0};
    }
  }
  cq_end_motif(list);
}

// Chords that come again.
typedef struct {
  cq_range chords;
  shift by;
  uint32_t size; // In notes, or 0 if it is too short to be a section
} passage;

// Compares two passages until they part, and returns the chord of the first at which they had most
// points.
static uint32_t reach(const cq_layout* layout, comparison both, uint32_t limit)
{
  int64_t farthest = both.at[0];
  for (int best = 0; points_of(&both) > best - WORST_SLUMP && advance(layout, &both, limit);) {
    if (points_of(&both) > best) {
      best = points_of(&both);
      farthest = both.at[0] - both.direction;
    }
  }
  return (uint32_t)farthest;
}

// Grows a passage both ways from two chords, unless one of the `count` that are known has them.
// Returns the new count.
static size_t grow_seed(const cq_layout* layout, uint32_t first, uint32_t repeat, passage* known,
                        size_t count)
{
  const shift by =
      shift_between(layout, layout->chords[first].notes.begin, layout->chords[repeat].notes.begin);
  bool wanted = by.time >= SHORTEST_SECTION;
  for (const passage* other = known; wanted && other < known + count; ++other) {
    wanted = other->by.time != by.time || other->by.semitones != by.semitones ||
             first < other->chords.begin || first >= other->chords.end;
  }
  if (wanted) {
    const uint32_t begin = reach(layout, (comparison){by, -1, .at = {first, repeat}}, 0);
    const uint32_t last =
        reach(layout, (comparison){by, 1, .at = {first, repeat}}, layout->chord_count - 1);
    known[count] = (passage){{begin, last + 1}, .by = by};
  }
  return count + wanted;
}

// How clearly something new begins at a chord: by the wait for it.
static cq_ticks break_before(const cq_layout* layout, uint32_t chord)
{
  return chord ? onset_of(layout, chord) - onset_of(layout, chord - 1) : INT64_MAX;
}

// A passage that runs into its own repeat is cut to one period, from the clearest break.
static void cut_to_period(const cq_layout* layout, passage* whole)
{
  cq_range* cut = &whole->chords;
  const cq_ticks latest = onset_of(layout, cut->end - 1) - whole->by.time;
  for (uint32_t chord = cut->begin + 1; chord < cut->end && onset_of(layout, chord - 1) <= latest;
       ++chord) {
    cut->begin =
        break_before(layout, chord) > break_before(layout, cut->begin) ? chord : cut->begin;
  }
  while (onset_of(layout, cut->end - 1) >= onset_of(layout, cut->begin) + whole->by.time) {
    --cut->end;
  }
  const bool lasts =
      onset_of(layout, cut->end - 1) - onset_of(layout, cut->begin) >= SHORTEST_SECTION;
  whole->size = lasts ? cq_range_size(notes_of(layout, *cut)) : 0;
}

// Chords get the same token if they have the same intervals, and the same time and interval to the
// next chord. The last chord's token stays 0, so that no repeat runs past it.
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

static int compare_repeats(const void* one, const void* other)
{
  const cq_repeat* a = one;
  const cq_repeat* b = other;
  return CQ_ORDER(CQ_SIGN(b->length, a->length), a->suffixes - b->suffixes);
}

static int compare_passages(const void* one, const void* other)
{
  const passage* a = one;
  const passage* b = other;
  return CQ_ORDER(CQ_SIGN(b->size, a->size), CQ_SIGN(a->chords.begin, b->chords.begin));
}

// Pairs each place of a repeat with the next in time, the longest repeats first. Returns how many
// passages grow from those.
static size_t grow_seeds(const cq_layout* layout, cq_repeats* found, uint32_t* places,
                         passage* known, size_t most)
{
  size_t count = 0;
  qsort(found->repeats, found->count, sizeof(cq_repeat), compare_repeats);
  for (const cq_repeat* repeat = found->repeats;
       repeat < found->repeats + found->count && repeat->length >= SEED_CHORDS; ++repeat) {
    for (uint32_t i = 0; i < repeat->count; ++i) {
      places[i] = repeat->suffixes[i].place;
    }
    qsort(places, repeat->count, sizeof *places, cq_compare_indices);
    for (uint32_t i = 1; i < repeat->count && count < most; ++i) {
      count = grow_seed(layout, places[i - 1], places[i], known, count);
    }
  }
  for (size_t i = 0; i < count; ++i) {
    cut_to_period(layout, &known[i]);
  }
  qsort(known, count, sizeof *known, compare_passages);
  return count;
}

size_t cq_find_sections(cq_motif_list* list, const cq_layout* layout, cq_range* sections,
                        size_t most)
{
  uint64_t* tokens = calloc(layout->chord_count, sizeof *tokens);
  uint32_t* places = calloc(layout->chord_count, sizeof *places);
  passage* known = calloc(most * SEEDS_A_SECTION, sizeof *known);
  cq_repeats found = {0};
  if (tokens) {
    write_chords(layout, tokens);
  }
  const bool made = tokens && places && known &&
                    cq_repeats_find(&found, tokens, layout->chord_count, LONGEST_SEED);
  const size_t grown = made ? grow_seeds(layout, &found, places, known, most * SEEDS_A_SECTION) : 0;
  size_t count = 0;
  for (size_t i = 0; i < grown && count < most && known[i].size >= LEAST_NOTES; ++i) {
    if (!i || compare_passages(&known[i - 1], &known[i])) {
      sections[count++] = known[i].chords;
    }
  }
  list->failed = list->failed || !made;
  cq_repeats_free(&found);
  free(known);
  free(places);
  free(tokens);
  return count;
}

// Fills `found` with the notes that a shift takes `notes` to. False if one is missing.
static bool find_shifted(const cq_layout* layout, const uint32_t* notes, uint32_t count,
                         uint32_t first, uint32_t* found)
{
  const shift by = shift_between(layout, notes[0], first);
  found[0] = first;
  for (uint32_t i = 1; i < count; ++i) {
    const cq_ticks onset = layout->notes[notes[i]].onset + by.time;
    const int pitch = layout->notes[notes[i]].pitch + by.semitones;
    cq_range range = {found[i - 1] + 1, layout->count};
    while (range.begin < range.end) {
      const uint32_t middle = range.begin + cq_range_size(range) / 2;
      if (CQ_ORDER(layout->notes[middle].onset - onset, layout->notes[middle].pitch - pitch) < 0) {
        range.begin = middle + 1;
      } else {
        range.end = middle;
      }
    }
    found[i] = range.begin;
    if (found[i] == layout->count || layout->notes[found[i]].onset != onset ||
        layout->notes[found[i]].pitch != pitch) {
      return false;
    }
  }
  return true;
}

void cq_add_chords(cq_motif_list* list, const cq_layout* layout, const uint32_t* notes,
                   uint32_t count)
{
  // Saying which notes of the chords are meant costs about as much as saying where they are.
  const float bits = NOTE_BITS * (float)count - 2 * layout->place_bits;
  uint32_t original = CQ_NO_NOTE;
  cq_begin_motif(list, CQ_MOTIF_CHORDS, 1);
  for (uint32_t first = 0; count && bits > 0 && first < layout->count; ++first) {
    uint32_t found[CQ_LARGEST_SUBGRAPH];
    if (find_shifted(layout, notes, count, first, found)) {
      original = CQ_MIN(original, first);
      const comparison both = {.by = shift_between(layout, original, first)};
      cq_occurrence* occurrence = cq_add_occurrence(list, count, bits, transformation_of(&both));
      for (uint32_t i = 0; occurrence && i < count; ++i) {
        occurrence->notes[occurrence->count++] = found[i];
      }
      first = found[count - 1];
    }
  }
  cq_end_motif(list);
}
