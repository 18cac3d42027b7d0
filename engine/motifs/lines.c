#include "motifs/lines.h"

#include "consequent/base.h"
#include "motifs/repeats.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const float FAULT_BITS = 8;
static const float CHANGE_BITS = 3;   // For an inversion, a retrograde or another pace
static const float STALE_MOVE = 0.4F; // The share of its bits that a move keeps if just made
static const float AFTER_REST = 1.3F; // The weight of a motif that begins after one
static const float OPENING = 2.5F;    // Likewise, if the piece opens with it

enum {
  STALE_MOVES = 4,
  LONGEST_REST = 2 * CQ_QUARTER, // Within a motif
  FIRST_ENTRIES = 8,             // The first notes after rests are tried whether they repeat or not
  MIRRORS = 4,
};

static uint32_t next_in_line(const cq_layout* layout, uint32_t note)
{
  const uint32_t next = layout->links[note].next;
  return next != CQ_NO_NOTE && cq_layout_silence(layout, next) <= LONGEST_REST ? next : CQ_NO_NOTE;
}

// The steps and, unless it is a performance, the time from one note to another.
static uint64_t move_between(const cq_layout* layout, uint32_t from, uint32_t to)
{
  const cq_ticks gap = layout->performed ? 0 : layout->notes[to].onset - layout->notes[from].onset;
  return cq_mix(cq_mix(0, (uint64_t)gap),
                (uint64_t)(layout->notes[to].step - layout->notes[from].step));
}

// `bits[i]` is what the melody tells up to its note i, less what it costs to say where it is.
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

static float change_bits(cq_transformation how)
{
  return CHANGE_BITS *
         (float)(how.mirror.inverse + 2 * how.mirror.reversed + (how.pace != CQ_SAME_PACE));
}

// 0 if the trace's first `count` tones are no occurrence.
static float saving(const cq_model_line* model, const cq_trace* trace, uint32_t count,
                    const float* bits)
{
  if (trace->count < count || trace->faults[count - 1] > cq_trace_allowance(count)) {
    return 0;
  }
  return fmaxf(0,
               bits[count - 1] - FAULT_BITS * trace->faults[count - 1] - change_bits(model->how));
}

// With more than these no part of a trace saves anything, and most traces get there at once.
static float most_faults(const cq_model_line* model, const float* bits)
{
  return fminf(cq_trace_allowance(model->count),
               (bits[model->count - 1] - change_bits(model->how)) / FAULT_BITS);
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

// `taken` is for each note, and then for each chord. An occurrence that moves along with another,
// in octaves or thirds, is only a doubling and saves nothing.
static void add_occurrence(cq_patterns* list, const cq_layout* layout, const uint32_t* notes,
                           uint32_t count, cq_occurrence occurrence, bool* taken)
{
  bool* doubled = &taken[layout->count + layout->links[notes[1]].chord];
  occurrence.bits = *doubled ? 0 : occurrence.bits;
  *doubled = true;
  for (uint32_t i = 0; i < count; ++i) {
    if (notes[i] != CQ_NO_NOTE) {
      cq_patterns_add_note(list, notes[i]);
      taken[notes[i]] = true;
    }
  }
  cq_patterns_end_occurrence(list, occurrence);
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

static float weight_of(const cq_layout* layout, uint32_t first)
{
  if (!layout->links[first].chord && first + 1 == layout->chords->notes.end) {
    return OPENING;
  }
  return cq_layout_silence(layout, first) > 0 ? AFTER_REST : 1;
}

static void search_line(cq_patterns* list, const cq_layout* layout, const uint32_t* notes,
                        uint32_t count, sighting* sightings, bool* taken)
{
  cq_model_line models[MIRRORS * CQ_PACES];
  float limits[CQ_COUNT(models)];
  float bits[CQ_LONGEST_LINE];
  cq_trace trace;
  size_t seen = 0;
  count_bits(layout, notes, count, bits);
  for (uint32_t i = 0; i < CQ_COUNT(models); ++i) {
    const cq_transformation how = {.mirror = {i & 1U, i & 2U}, .pace = i / MIRRORS};
    cq_model_line_of(layout, notes, count, how, &models[i]);
    const bool audible = !how.mirror.reversed || how.pace == CQ_SAME_PACE;
    limits[i] = audible ? most_faults(&models[i], bits) : -1;
  }
  for (uint32_t second = 0; second < layout->count; ++second) {
    sightings[seen] = (sighting){second, 0, 0};
    for (uint32_t i = 0; i < CQ_COUNT(models); ++i) {
      if (limits[i] < 0) {
        continue;
      }
      cq_trace_line(layout, &models[i], second, limits[i], &trace);
      const float saved = saving(&models[i], &trace, count, bits);
      sightings[seen] =
          saved > sightings[seen].bits ? (sighting){second, i, saved} : sightings[seen];
    }
    seen += sightings[seen].bits > 0;
  }
  qsort(sightings, seen, sizeof *sightings, compare_sightings);
  add_occurrence(list, layout, notes, count, (cq_occurrence){.bits = bits[count - 1]}, taken);
  for (const sighting* next = sightings; next < sightings + seen; ++next) {
    cq_trace_line(layout, &models[next->model], next->second, limits[next->model], &trace);
    if (is_free(&trace, taken)) {
      const cq_occurrence occurrence = {
          .how = cq_trace_transformation(layout, &models[next->model], &trace), .bits = next->bits};
      add_occurrence(list, layout, trace.notes, count, occurrence, taken);
    }
  }
  cq_patterns_end_pattern(list, CQ_PATTERN_LINE, weight_of(layout, notes[0]));
}

void cq_add_line(cq_patterns* list, const cq_layout* layout, const uint32_t* notes, uint32_t count)
{
  sighting* sightings = calloc(layout->count + 1, sizeof *sightings);
  bool* taken = calloc(layout->count + layout->chord_count, sizeof *taken);
  if (!sightings || !taken) {
    list->status = CQ_NO_MEMORY;
  } else if (count >= CQ_SHORTEST_LINE) {
    search_line(list, layout, notes, CQ_MIN(count, CQ_LONGEST_LINE), sightings, taken);
  }
  free(taken);
  free(sightings);
}

// For each length of a line, what its occurrences come to.
typedef struct {
  float bits[CQ_LONGEST_LINE + 1];
  float occurrences[CQ_LONGEST_LINE + 1];
  uint32_t free_from[CQ_LONGEST_LINE + 1][CQ_MOST_VOICES]; // The last note of each voice's last
  float last_bits[CQ_LONGEST_LINE + 1][CQ_MOST_VOICES];
} tally;

// Of occurrences that overlap in a voice, the better one counts.
static void count_trace(tally* sums, const cq_layout* layout, const cq_model_line* model,
                        const cq_trace* trace, const uint32_t* notes, const float* bits)
{
  const uint32_t second = trace->notes[1];
  const uint8_t voice = layout->notes[second].voice;
  for (uint32_t count = CQ_SHORTEST_LINE, last = second; count <= trace->count; ++count) {
    last = trace->notes[count - 1] == CQ_NO_NOTE ? last : trace->notes[count - 1];
    const bool itself =
        voice == layout->notes[notes[1]].voice && last > notes[0] && second <= notes[count - 1];
    const float saved = itself ? 0 : saving(model, trace, count, bits);
    const bool overlaps =
        second <= sums->free_from[count][voice] && sums->last_bits[count][voice] > 0;
    const float rival = overlaps ? sums->last_bits[count][voice] : 0;
    if (saved > rival) {
      sums->bits[count] += saved - rival;
      sums->occurrences[count] += overlaps ? 0.0F : saved / bits[count - 1];
      sums->free_from[count][voice] = last;
      sums->last_bits[count][voice] = saved;
    }
  }
}

// By bits alone a subject would take in whatever follows half its entries, so their count weighs
// too.
static uint32_t best_length(const cq_layout* layout, const uint32_t* notes, uint32_t most)
{
  cq_model_line models[2];
  float limits[2];
  float bits[CQ_LONGEST_LINE];
  tally sums = {0};
  count_bits(layout, notes, most, bits);
  for (int i = 0; i < 2; ++i) {
    cq_model_line_of(layout, notes, most, (cq_transformation){.mirror.inverse = i}, &models[i]);
    limits[i] = most_faults(&models[i], bits);
  }
  for (uint32_t second = 0; second < layout->count; ++second) {
    for (int i = 0; i < 2; ++i) {
      cq_trace trace;
      cq_trace_line(layout, &models[i], second, limits[i], &trace);
      count_trace(&sums, layout, &models[i], &trace, notes, bits);
    }
  }
  uint32_t best = 0;
  float most_worth = 0;
  for (uint32_t count = CQ_SHORTEST_LINE; count <= most; ++count) {
    const float worth = sums.bits[count] * sqrtf(sums.occurrences[count]);
    best = worth > most_worth ? count : best;
    most_worth = fmaxf(worth, most_worth);
  }
  return best;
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

// A repeat that cannot be lengthened to the left recommends its earliest place.
static void weigh_starts(const cq_layout* layout, const cq_repeats* found, const uint32_t* notes,
                         const uint64_t* tokens, size_t first_entries, start* starts)
{
  for (uint32_t i = 0, entries = 0; i < layout->count; ++i) {
    const bool enters = !layout->notes[i].depth && cq_layout_silence(layout, i) >= CQ_QUARTER;
    starts[i] = (start){i, enters && entries++ < first_entries ? INFINITY : 0};
  }
  for (const cq_repeat* repeat = found->repeats; repeat < found->repeats + found->count; ++repeat) {
    uint32_t earliest = repeat->places[0];
    bool maximal = false;
    for (const uint32_t* place = repeat->places; place < repeat->places + repeat->count; ++place) {
      maximal = maximal || !*place || !repeat->places[0] ||
                tokens[*place - 1] != tokens[repeat->places[0] - 1];
      earliest = notes[*place] < notes[earliest] ? *place : earliest;
    }
    if (maximal && repeat->length + 1 >= CQ_SHORTEST_LINE) {
      float bits[CQ_LONGEST_LINE];
      count_bits(layout, notes + earliest, repeat->length + 1, bits);
      start* first = &starts[notes[earliest]];
      first->promise = fmaxf(first->promise, bits[repeat->length] * (float)(repeat->count - 1));
    }
  }
  qsort(starts, layout->count, sizeof *starts, compare_starts);
}

// What a piece opens with in one voice alone is a theme, however much oftener its first notes come.
static void add_solo_opening(cq_patterns* list, const cq_layout* layout)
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

void cq_add_lines(cq_patterns* list, const cq_layout* layout, size_t most, cq_step_count* steps)
{
  uint32_t* melodies = calloc(layout->count + 1, sizeof *melodies);
  uint64_t* tokens = calloc(layout->count + 1, sizeof *tokens);
  start* starts = calloc(layout->count + most, sizeof *starts);
  cq_repeats found = {0};
  if (melodies && tokens && starts &&
      cq_repeats_find(&found, tokens, write_melodies(layout, melodies, tokens),
                      CQ_LONGEST_LINE - 1) == CQ_OK) {
    weigh_starts(layout, &found, melodies, tokens, CQ_MIN(FIRST_ENTRIES, most / 3), starts);
  } else {
    list->status = CQ_NO_MEMORY;
  }
  for (size_t i = 0; i < most && list->status == CQ_OK; ++i, cq_count_step(steps)) {
    uint32_t notes[CQ_LONGEST_LINE];
    uint32_t count = 0;
    for (uint32_t note = starts[i].note;
         starts[i].promise > 0 && note != CQ_NO_NOTE && count < CQ_LONGEST_LINE;
         note = next_in_line(layout, note)) {
      notes[count++] = note;
    }
    if (count >= CQ_SHORTEST_LINE) {
      cq_add_line(list, layout, notes, best_length(layout, notes, count));
    }
  }
  add_solo_opening(list, layout);
  cq_repeats_free(&found);
  free(starts);
  free(tokens);
  free(melodies);
}
