#include "motifs/chart.h"

#include "consequent/base.h"

#include <math.h>
#include <stdlib.h>

enum {
  OFF_THE_GRID = CQ_QUARTER / 96,
  LOOSE_GAP_BITS = 1, // All that a rhythm tells if it need only be about right
};

static size_t interval_class(const cq_written* from, const cq_written* to)
{
  return (size_t)(CQ_CLAMP(to->step - from->step, -CQ_CHART_LEAP, CQ_CHART_LEAP) + CQ_CHART_LEAP);
}

// Four to an octave of lengths, which tells dotted notes and triplets from plain ones.
static size_t gap_class(const cq_written* from, const cq_written* to)
{
  const double class = 4 * log2((double)(to->onset - from->onset) + 1);
  return (size_t)CQ_MIN(class, CQ_CHART_GAPS - 1);
}

static void counts_to_bits(float* counts, size_t size)
{
  float total = 0;
  for (size_t i = 0; i < size; ++i) {
    total += counts[i] + 0.5F;
  }
  for (size_t i = 0; i < size; ++i) {
    counts[i] = log2f(total / (counts[i] + 0.5F));
  }
}

// Sets each note's link to its voice's chord on one side.
static void link_voices(cq_chart* chart, bool forward)
{
  uint32_t tops[CQ_MOST_VOICES];
  for (size_t voice = 0; voice < CQ_MOST_VOICES; ++voice) {
    tops[voice] = CQ_NO_NOTE;
  }
  for (uint32_t i = 0; i < chart->chord_count; ++i) {
    const cq_range range = chart->chords[forward ? chart->chord_count - 1 - i : i].notes;
    for (uint32_t note = range.begin; note < range.end; ++note) {
      *(forward ? &chart->links[note].next : &chart->links[note].before) =
          tops[chart->notes[note].voice];
    }
    for (uint32_t note = range.begin; note < range.end; ++note) {
      tops[chart->notes[note].voice] = note;
    }
  }
}

cq_status cq_chart_build(cq_chart* chart, const cq_score* score)
{
  *chart = (cq_chart){.notes = score->notes,
                      .count = (uint32_t)score->count,
                      .chords = calloc(score->count + 1, sizeof(cq_chart_chord)),
                      .links = calloc(score->count + 1, sizeof(cq_chart_note)),
                      .place_bits = log2f((float)score->count + 1)};
  if (!chart->chords || !chart->links) {
    return CQ_NO_MEMORY;
  }
  uint32_t off = 0;
  for (uint32_t i = 0; i < chart->count; ++i) {
    off += abs(score->notes[i].deviation) > OFF_THE_GRID;
    if (!i || score->notes[i].onset != score->notes[i - 1].onset) {
      chart->chords[chart->chord_count++] = (cq_chart_chord){score->notes[i].onset, {i, i}};
    }
    chart->links[i].chord = chart->chord_count - 1;
    ++chart->chords[chart->chord_count - 1].notes.end;
  }
  chart->performed = 2 * off > chart->count;
  link_voices(chart, true);
  link_voices(chart, false);
  for (uint32_t i = 0; i < chart->count; ++i) {
    if (!score->notes[i].depth && chart->links[i].next != CQ_NO_NOTE) {
      const cq_written* next = &score->notes[chart->links[i].next];
      ++chart->interval_bits[interval_class(&score->notes[i], next)];
      ++chart->gap_bits[gap_class(&score->notes[i], next)];
    }
  }
  counts_to_bits(chart->interval_bits, CQ_COUNT(chart->interval_bits));
  counts_to_bits(chart->gap_bits, CQ_COUNT(chart->gap_bits));
  return CQ_OK;
}

void cq_chart_free(cq_chart* chart)
{
  free(chart->links);
  free(chart->chords);
}

float cq_chart_bits(const cq_chart* chart, uint32_t from, uint32_t to)
{
  return chart->interval_bits[interval_class(&chart->notes[from], &chart->notes[to])] +
         (chart->performed ? LOOSE_GAP_BITS
                           : chart->gap_bits[gap_class(&chart->notes[from], &chart->notes[to])]);
}

cq_range cq_chart_notes_at(const cq_chart* chart, uint32_t near, cq_ticks onset, cq_ticks slack)
{
  const cq_chart_chord* chords = chart->chords;
  while (near < chart->chord_count && chords[near].onset < onset - slack) {
    ++near;
  }
  while (near && chords[near - 1].onset >= onset - slack) {
    --near;
  }
  cq_range notes = {chords[near].notes.begin, chords[near].notes.begin};
  for (; near < chart->chord_count && chords[near].onset <= onset + slack; ++near) {
    notes.end = chords[near].notes.end;
  }
  return notes;
}

cq_ticks cq_chart_silence(const cq_chart* chart, uint32_t note)
{
  const uint32_t before = chart->links[note].before;
  return before == CQ_NO_NOTE
             ? INT64_MAX
             : chart->notes[note].onset - chart->notes[before].onset - chart->notes[before].length;
}
