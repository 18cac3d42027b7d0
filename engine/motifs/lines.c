#include "motifs/lines.h"

#include "motifs/repeats.h"
#include "motifs/trace.h"

#include <math.h>
#include <stdlib.h>

static const float FAULT_BITS = 8;
static const float CHANGE_BITS = 3;   // For an inversion, a retrograde or another pace
static const float STALE_MOVE = 0.4F; // The share of its bits that a move keeps if it was just made
static const float AFTER_REST = 1.3F; // The prominence of a motif that begins after one
static const float OPENING = 2.5F;    // Likewise, if the piece opens with it

enum {
  SHORTEST_LINE = 4,
  STALE_MOVES = 4,
  LONGEST_REST = 2 * CQ_QUARTER, // Within a motif
  FIRST_ENTRIES = 8,             // The first notes after rests are tried whether they repeat or not
};

static uint32_t next_in_line(const cq_layout* layout, uint32_t note)
{
  const uint32_t next = layout->links[note].next;
  return next != CQ_NO_NOTE && cq_layout_silence(layout, next) <= LONGEST_REST ? next : CQ_NO_NOTE;
}

// A hash of the steps and, unless it is a performance, the time from one note to another.
static uint64_t move_between(const cq_layout* layout, uint32_t from, uint32_t to)
{
  const cq_ticks gap = layout->performed ? 0 : layout->notes[to].onset - layout->notes[from].onset;
  return cq_mix(cq_mix(0, (uint64_t)gap),
                (uint64_t)(layout->notes[to].step - layout->notes[from].step));
}

// Sets `bits[i]` to the bits that it takes to describe the melody up to its note i, less those that
// it takes to say where an occurrence is.
static void count_bits(const cq_layout* layout, const uint32_t* notes, uint32_t count, float* bits)
{
  bits[0] = -layout->place_bits;
  for (uint32_t i = 1; i < count; ++i) {
    bool stale = false;
    for (uint32_t back = 1; back <= STALE_MOVES && back < i; ++back) {
      stale = stale || move_between(layout, notes[i - 1], notes[i]) ==
                           move_between(layout, notes[i - 1 - back], notes[i - back]);
    }
    bits[i] =
        bits[i - 1] + cq_layout_bits(layout, notes[i - 1], notes[i]) * (stale ? STALE_MOVE : 1);
  }
}

// The transformations that a listener can follow. The first is none.
static const cq_transformation TRANSFORMATIONS[] = {
    {false, false, .pace = CQ_SAME_PACE},  {true, false, .pace = CQ_SAME_PACE},
    {false, true, .pace = CQ_SAME_PACE},   {true, true, .pace = CQ_SAME_PACE},
    {false, false, .pace = CQ_AUGMENTED},  {true, false, .pace = CQ_AUGMENTED},
    {false, false, .pace = CQ_DIMINISHED}, {true, false, .pace = CQ_DIMINISHED}};

// A melody that is being sought.
typedef struct {
  cq_layout* layout;
  float bits[CQ_LONGEST_LINE];
  cq_model_line models[CQ_COUNT(TRANSFORMATIONS)];
} melody;

static void make_melody(melody* line, cq_layout* layout, const uint32_t* notes, uint32_t count)
{
  line->layout = layout;
  count_bits(layout, notes, count, line->bits);
  for (size_t i = 0; i < CQ_COUNT(TRANSFORMATIONS); ++i) {
    cq_model_line_of(layout, notes, count, TRANSFORMATIONS[i], &line->models[i]);
  }
}

// What the first `count` tones save in a transformation, if they have no fault.
static float full_saving(const melody* line, size_t model, uint32_t count)
{
  const cq_transformation how = TRANSFORMATIONS[model];
  return line->bits[count - 1] -
         CHANGE_BITS * (float)(how.inverse + 2 * how.reversed + (how.pace != CQ_SAME_PACE));
}

// Gives up where so many faults have come that no part of the trace could save anything.
static void trace_from(const melody* line, size_t model, uint32_t second, cq_trace* trace)
{
  const uint32_t count = line->models[model].count;
  const float most_faults =
      CQ_MIN(cq_trace_allowance(count), full_saving(line, model, count) / FAULT_BITS);
  cq_trace_line(line->layout, &line->models[model], second, most_faults, trace);
  line->layout->budget -= trace->work;
}

// 0 or less if the trace's first `count` tones are no occurrence.
static float saving(const melody* line, size_t model, const cq_trace* trace, uint32_t count)
{
  if (trace->count < count || trace->faults[count - 1] > cq_trace_allowance(count)) {
    return 0;
  }
  return full_saving(line, model, count) - FAULT_BITS * trace->faults[count - 1];
}

typedef struct {
  uint32_t second;
  uint32_t model;
  float bits;
} sighting;

static int compare_sightings(const void* one, const void* other)
{
  const sighting* a = one;
  const sighting* b = other;
  return CQ_ORDER(CQ_SIGN(b->bits, a->bits), CQ_SIGN(a->model, b->model),
                  CQ_SIGN(a->second, b->second));
}

// `taken` has a flag for each note that is in an occurrence, and then one for each chord that holds
// an occurrence's second note. An occurrence that moves along with another, in octaves or thirds,
// is only a doubling and saves nothing.
static void add_occurrence(cq_motif_list* list, const cq_layout* layout, const uint32_t* notes,
                           uint32_t count, float bits, cq_transformation how, bool* taken)
{
  bool* doubled = &taken[layout->count + layout->links[notes[1]].chord];
  cq_occurrence* occurrence = cq_add_occurrence(list, count, *doubled ? 0 : bits, how);
  *doubled = true;
  for (uint32_t i = 0; occurrence && i < count; ++i) {
    if (notes[i] != CQ_NO_NOTE) {
      occurrence->notes[occurrence->count++] = notes[i];
      taken[notes[i]] = true;
    }
  }
}

// One occurrence may begin on another's last note.
static bool is_free(const cq_trace* trace, const bool* taken)
{
  uint32_t shared = 0;
  for (uint32_t i = 0; i < trace->count; ++i) {
    shared += trace->notes[i] != CQ_NO_NOTE && taken[trace->notes[i]];
  }
  return shared <= 1;
}

static float prominence_of(const cq_layout* layout, uint32_t first)
{
  if (!layout->links[first].chord && first + 1 == layout->chords->notes.end) {
    return OPENING;
  }
  return cq_layout_silence(layout, first) > 0 ? AFTER_REST : 1;
}

// Lists the notes from which the whole melody can be traced, the best first, and returns how many.
static size_t list_sightings(const melody* line, sighting* sightings)
{
  size_t seen = 0;
  for (uint32_t second = 0; second < line->layout->count && line->layout->budget > 0; ++second) {
    sighting best = {0};
    for (uint32_t model = 0; model < CQ_COUNT(TRANSFORMATIONS); ++model) {
      cq_trace trace;
      trace_from(line, model, second, &trace);
      const float saved = saving(line, model, &trace, line->models->count);
      best = saved > best.bits ? (sighting){second, model, saved} : best;
    }
    sightings[seen] = best;
    seen += best.bits > 0;
  }
  qsort(sightings, seen, sizeof *sightings, compare_sightings);
  return seen;
}

void cq_add_line(cq_motif_list* list, cq_layout* layout, const uint32_t* notes, uint32_t count)
{
  sighting* sightings = calloc(layout->count, sizeof *sightings);
  bool* taken = calloc(layout->count + layout->chord_count, sizeof *taken);
  list->failed = list->failed || !sightings || !taken;
  count = CQ_MIN(count, CQ_LONGEST_LINE);
  if (!list->failed && count >= SHORTEST_LINE) {
    melody line;
    make_melody(&line, layout, notes, count);
    cq_begin_motif(list, CQ_MOTIF_LINE, prominence_of(layout, notes[0]));
    add_occurrence(list, layout, notes, count, line.bits[count - 1], TRANSFORMATIONS[0], taken);
    const size_t seen = list_sightings(&line, sightings);
    for (const sighting* next = sightings; next < sightings + seen; ++next) {
      cq_trace trace;
      trace_from(&line, next->model, next->second, &trace);
      if (is_free(&trace, taken)) {
        add_occurrence(list, layout, trace.notes, count, next->bits,
                       cq_trace_transformation(layout, &line.models[next->model], &trace), taken);
      }
    }
    cq_end_motif(list);
  }
  free(taken);
  free(sightings);
}

// Chooses how many of a melody's notes make the motif. By bits alone a subject would take in
// whatever follows half its entries, so their count weighs too.
static uint32_t best_length(cq_layout* layout, const uint32_t* notes, uint32_t most)
{
  melody line;
  make_melody(&line, layout, notes, most);
  // What the untransformed occurrences of each length come to, and the last one in each voice
  struct {
    float bits;
    float occurrences;
    uint32_t last_notes[CQ_MOST_VOICES];
    float last_bits[CQ_MOST_VOICES];
  } sums[CQ_LONGEST_LINE + 1] = {0};
  for (uint32_t second = 0; second < layout->count && layout->budget > 0; ++second) {
    const uint8_t voice = layout->notes[second].voice;
    cq_trace trace;
    trace_from(&line, 0, second, &trace);
    for (uint32_t count = SHORTEST_LINE, last = second; count <= trace.count; ++count) {
      last = trace.notes[count - 1] == CQ_NO_NOTE ? last : trace.notes[count - 1];
      const bool itself =
          voice == layout->notes[notes[1]].voice && last > notes[0] && second <= notes[count - 1];
      const float saved = itself ? 0 : saving(&line, 0, &trace, count);
      // Of occurrences that overlap in a voice, the better one counts.
      const float rival =
          second <= sums[count].last_notes[voice] ? sums[count].last_bits[voice] : 0;
      if (saved > rival) {
        sums[count].bits += saved - rival;
        sums[count].occurrences += rival > 0 ? 0.0F : saved / line.bits[count - 1];
        sums[count].last_notes[voice] = last;
        sums[count].last_bits[voice] = saved;
      }
    }
  }
  uint32_t best = 0;
  float most_worth = 0;
  for (uint32_t count = SHORTEST_LINE; count <= most; ++count) {
    const float worth = sums[count].bits * sqrtf(sums[count].occurrences);
    best = worth > most_worth ? count : best;
    most_worth = fmaxf(worth, most_worth);
  }
  return best;
}

void cq_add_line_from(cq_motif_list* list, cq_layout* layout, uint32_t first)
{
  uint32_t notes[CQ_LONGEST_LINE];
  uint32_t count = 0;
  for (uint32_t note = first; note != CQ_NO_NOTE && count < CQ_LONGEST_LINE;
       note = next_in_line(layout, note)) {
    notes[count++] = note;
  }
  if (count >= SHORTEST_LINE) {
    cq_add_line(list, layout, notes, best_length(layout, notes, count));
  }
}

typedef struct {
  uint32_t note;
  float promise;
} start;

static int compare_starts(const void* one, const void* other)
{
  const start* a = one;
  const start* b = other;
  return CQ_ORDER(CQ_SIGN(b->promise, a->promise), CQ_SIGN(a->note, b->note));
}

// The voices' melodies one after another, as steps and gaps. Returns how many notes they have.
static uint32_t write_melodies(const cq_layout* layout, uint32_t* notes, uint64_t* tokens)
{
  uint32_t count = 0;
  for (uint32_t first = 0; first < layout->count; ++first) {
    const bool begins =
        !layout->notes[first].depth && cq_layout_silence(layout, first) > LONGEST_REST;
    for (uint32_t note = begins ? first : CQ_NO_NOTE, next = 0; note != CQ_NO_NOTE;
         note = next, ++count) {
      next = next_in_line(layout, note);
      notes[count] = note;
      tokens[count] = next == CQ_NO_NOTE ? cq_barrier(count) : move_between(layout, note, next);
    }
  }
  return count;
}

// Each repeat recommends its earliest place, by the bits that it would save.
static void weigh_starts(const cq_layout* layout, const cq_repeats* found, const uint32_t* notes,
                         size_t first_entries, start* starts)
{
  for (uint32_t i = 0, entries = 0; i < layout->count; ++i) {
    const bool enters = !layout->notes[i].depth && cq_layout_silence(layout, i) >= CQ_QUARTER;
    starts[i] = (start){i, enters && entries++ < first_entries ? INFINITY : 0};
  }
  for (const cq_repeat* repeat = found->repeats; repeat < found->repeats + found->count; ++repeat) {
    uint32_t earliest = repeat->suffixes->place;
    for (uint32_t i = 1; i < repeat->count; ++i) {
      const uint32_t place = repeat->suffixes[i].place;
      earliest = notes[place] < notes[earliest] ? place : earliest;
    }
    if (repeat->length + 1 >= SHORTEST_LINE) {
      float bits[CQ_LONGEST_LINE];
      count_bits(layout, notes + earliest, repeat->length + 1, bits);
      start* first = &starts[notes[earliest]];
      first->promise = fmaxf(first->promise, bits[repeat->length] * (float)(repeat->count - 1));
    }
  }
  qsort(starts, layout->count, sizeof *starts, compare_starts);
}

// A solo that opens the piece is tried whole, even if only its first notes come again often.
void cq_add_solo_opening(cq_motif_list* list, cq_layout* layout)
{
  uint32_t notes[CQ_LONGEST_LINE];
  uint32_t count = 0;
  for (; count < CQ_MIN(layout->count, CQ_LONGEST_LINE) &&
         layout->notes[count].voice == layout->notes->voice &&
         cq_range_size(layout->chords[count].notes) == 1;
       ++count) {
    notes[count] = count;
  }
  if (count < CQ_MIN(layout->count, CQ_LONGEST_LINE)) {
    cq_add_line(list, layout, notes, count);
  }
}

size_t cq_find_line_starts(cq_motif_list* list, const cq_layout* layout, uint32_t* notes,
                           size_t most)
{
  uint32_t* melodies = calloc(layout->count, sizeof *melodies);
  uint64_t* tokens = calloc(layout->count, sizeof *tokens);
  start* starts = calloc(layout->count + 1, sizeof *starts);
  cq_repeats found = {0};
  size_t count = 0;
  if (melodies && tokens && starts &&
      cq_repeats_find(&found, tokens, write_melodies(layout, melodies, tokens),
                      CQ_LONGEST_LINE - 1)) {
    weigh_starts(layout, &found, melodies, CQ_MIN(FIRST_ENTRIES, most / 3), starts);
    for (; count < most && starts[count].promise > 0; ++count) {
      notes[count] = starts[count].note;
    }
  } else {
    list->failed = true;
  }
  cq_repeats_free(&found);
  free(starts);
  free(tokens);
  free(melodies);
  return count;
}
