#include "motifs/layout.h"

#include <math.h>
#include <stdlib.h>

enum {
  OFF_THE_GRID = CQ_QUARTER / 96,
  LOOSE_GAP_BITS = 1, // For a gap in a performance, where the rhythm need only be about right
};

// Tracing a melody costs more the thicker the music is. This much work takes some five seconds, and
// is enough for a long orchestral movement.
static const int64_t TRACING_BUDGET = 2000000000;

static size_t interval_class(const cq_written* from, const cq_written* to)
{
  return (size_t)(CQ_CLAMP(to->step - from->step, -CQ_LAYOUT_LEAP, CQ_LAYOUT_LEAP) +
                  CQ_LAYOUT_LEAP);
}

// There are four classes to each doubling of length, so that dotted notes and triplets differ from
// plain ones.
static size_t gap_class(const cq_written* from, const cq_written* to)
{
  const double class = 4 * log2((double)(to->onset - from->onset) + 1);
  return (size_t)CQ_MIN(class, CQ_LAYOUT_GAPS - 1);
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
static void link_voices(cq_layout* layout, bool forward)
{
  uint32_t tops[CQ_MOST_VOICES];
  for (size_t voice = 0; voice < CQ_MOST_VOICES; ++voice) {
    tops[voice] = CQ_NO_NOTE;
  }
  for (uint32_t i = 0; i < layout->chord_count; ++i) {
    const cq_range range = layout->chords[forward ? layout->chord_count - 1 - i : i].notes;
    for (uint32_t note = range.begin; note < range.end; ++note) {
      *(forward ? &layout->links[note].next : &layout->links[note].before) =
          tops[layout->notes[note].voice];
    }
    for (uint32_t note = range.begin; note < range.end; ++note) {
      tops[layout->notes[note].voice] = note;
    }
  }
}

bool cq_layout_build(cq_layout* layout, const cq_score* score)
{
  *layout = (cq_layout){.notes = score->notes,
                        .count = (uint32_t)score->count,
                        .chords = calloc(score->count + 1, sizeof(cq_layout_chord)),
                        .links = calloc(score->count + 1, sizeof(cq_layout_note)),
                        .place_bits = log2f((float)score->count + 1),
                        .budget = TRACING_BUDGET};
  if (!layout->chords || !layout->links) {
    return false;
  }
  uint32_t off = 0;
  for (uint32_t i = 0; i < layout->count; ++i) {
    off += abs(score->notes[i].deviation) > OFF_THE_GRID;
    if (!i || score->notes[i].onset != score->notes[i - 1].onset) {
      layout->chords[layout->chord_count++] = (cq_layout_chord){score->notes[i].onset, {i, i}};
    }
    layout->links[i].chord = layout->chord_count - 1;
    ++layout->chords[layout->chord_count - 1].notes.end;
  }
  layout->chords[layout->chord_count].notes = (cq_range){layout->count, layout->count};
  layout->performed = 2 * off > layout->count;
  link_voices(layout, true);
  link_voices(layout, false);
  for (uint32_t i = 0; i < layout->count; ++i) {
    if (!score->notes[i].depth && layout->links[i].next != CQ_NO_NOTE) {
      const cq_written* next = &score->notes[layout->links[i].next];
      ++layout->interval_bits[interval_class(&score->notes[i], next)];
      ++layout->gap_bits[gap_class(&score->notes[i], next)];
    }
  }
  counts_to_bits(layout->interval_bits, CQ_COUNT(layout->interval_bits));
  counts_to_bits(layout->gap_bits, CQ_COUNT(layout->gap_bits));
  return true;
}

void cq_layout_free(cq_layout* layout)
{
  free(layout->links);
  free(layout->chords);
}

float cq_layout_bits(const cq_layout* layout, uint32_t from, uint32_t to)
{
  return layout->interval_bits[interval_class(&layout->notes[from], &layout->notes[to])] +
         (layout->performed
              ? LOOSE_GAP_BITS
              : layout->gap_bits[gap_class(&layout->notes[from], &layout->notes[to])]);
}

cq_range cq_layout_chords_at(const cq_layout* layout, uint32_t near, cq_ticks onset, cq_ticks slack)
{
  const cq_layout_chord* chords = layout->chords;
  while (near < layout->chord_count && chords[near].onset < onset - slack) {
    ++near;
  }
  while (near && chords[near - 1].onset >= onset - slack) {
    --near;
  }
  cq_range found = {near, near};
  while (found.end < layout->chord_count && chords[found.end].onset <= onset + slack) {
    ++found.end;
  }
  return found;
}

cq_ticks cq_layout_silence(const cq_layout* layout, uint32_t note)
{
  const uint32_t before = layout->links[note].before;
  return before == CQ_NO_NOTE ? INT64_MAX
                              : layout->notes[note].onset - layout->notes[before].onset -
                                    layout->notes[before].length;
}
