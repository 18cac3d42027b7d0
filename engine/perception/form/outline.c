#include "perception/form/outline.h"

#include "consequent/base.h"

// Sevenths and sixths come and go between one time round and the next, so they are left out.
static uint16_t triad_of(cq_chord chord)
{
  const unsigned up_to_the_fifth = 0x1FFU;
  return (uint16_t)(cq_chord_classes(chord) & cq_classes_moved(up_to_the_fifth, chord.root));
}

cq_bar_outline cq_bar_outline_of(const cq_chart_bar* bar)
{
  cq_bar_outline reduced = {.bar = bar, .silent = bar->notes == 0};
  for (int sample = 0; sample < CQ_OUTLINE_SAMPLES; ++sample) {
    const int32_t place = bar->length / (2 * CQ_OUTLINE_SAMPLES) * (2 * sample + 1);
    const cq_chord chord = cq_chart_bar_chord(bar, place);
    reduced.roots[sample] = chord.root;
    reduced.triads[sample] = triad_of(chord);
    reduced.silent &= chord.quality == CQ_NO_CHORD;
  }
  return reduced;
}

void cq_outline_make(cq_outline* outline, const cq_chart* chart, int32_t end)
{
  outline->first = cq_chart_first(chart);
  outline->count = CQ_MAX(CQ_MIN(end, chart->count) - outline->first, 0);
  for (int i = 0; i < outline->count; ++i) {
    outline->bars[i] = cq_bar_outline_of(cq_chart_bar_at(chart, outline->first + i));
  }
  unsigned early = 0;
  for (int slice = 0; outline->count > 0 && slice < CQ_BAR_SLICES / 2; ++slice) {
    early |= outline->bars[0].bar->struck[slice];
  }
  outline->origin = outline->count > 0 && outline->first == 0 && !early;
}

float cq_chords_likeness(const cq_bar_outline* bar, const cq_bar_outline* other, int shift)
{
  // In tenths. Chords with two notes in common, such as C and Am, often stand for each other.
  enum {
    SAME = 10,
    SAME_ROOT = 7,
    RELATED = 3
  };
  int sum = 0;
  for (int i = 0; i < CQ_OUTLINE_SAMPLES; ++i) {
    const unsigned moved = cq_classes_moved(other->triads[i], (unsigned)shift);
    const unsigned shared = bar->triads[i] & moved;
    if (bar->triads[i] == moved) {
      sum += SAME;
    } else if (shared && bar->roots[i] == (other->roots[i] + shift) % 12) {
      sum += SAME_ROOT;
    } else if (shared & (shared - 1)) {
      sum += RELATED;
    }
  }
  return (float)sum / (SAME * CQ_OUTLINE_SAMPLES);
}

float cq_notes_likeness(const cq_bar_outline* bar, const cq_bar_outline* other, int shift)
{
  int same = 0;
  int struck = 0;
  for (int i = 0; i < CQ_BAR_SLICES; ++i) {
    const unsigned ours = bar->bar->struck[i];
    const unsigned theirs = cq_classes_moved(other->bar->struck[i], (unsigned)shift);
    const bool both = ours && theirs;
    struck += ours || theirs;
    same += both + (both && ours == theirs) +
            2 * (both && (bar->bar->top[i] + 12 - shift) % 12 == other->bar->top[i] % 12);
  }
  return struck ? (float)same / (float)(4 * struck) : 1.0F;
}

float cq_passage_likeness(const cq_outline* outline, int from, int to, int lag, float unknown)
{
  float sum = 0.0F;
  int count = 0;
  for (int i = CQ_MAX(from, lag); i < to; ++i) {
    if (!outline->bars[i].silent && !outline->bars[i - lag].silent) {
      sum += cq_chords_likeness(&outline->bars[i], &outline->bars[i - lag], 0);
      ++count;
    }
  }
  return count ? sum / (float)count : unknown;
}
