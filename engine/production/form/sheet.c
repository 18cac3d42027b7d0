#include "production/form/sheet.h"

#include "consequent/base.h"

int cq_sheet_find(const cq_sheet* sheet, cq_ticks time)
{
  const cq_chart_bar* first = &sheet->bars->chart;
  return (int)CQ_CLAMP((time - first->start) / first->length, 0, sheet->count - 1);
}

cq_chart_chord cq_sheet_chord(const cq_sheet* sheet, cq_ticks time)
{
  const cq_chart_bar* bar = &sheet->bars[cq_sheet_find(sheet, time)].chart;
  if (time >= bar->start + bar->length && cq_is_chord(sheet->next)) {
    return (cq_chart_chord){sheet->next, 0};
  }
  return *cq_chart_bar_change(bar, (int32_t)CQ_CLAMP(time - bar->start, 0, INT32_MAX));
}

static void append(cq_chart_bar* bar, cq_chord chord, int32_t in_bar)
{
  const bool same =
      bar->chord_count && cq_chord_equals(bar->chords[bar->chord_count - 1].chord, chord);
  if (!same && in_bar < bar->length && bar->chord_count < CQ_BAR_CHORDS) {
    bar->chords[bar->chord_count++] = (cq_chart_chord){chord, in_bar};
  }
}

void cq_sheet_write(cq_sheet* sheet, cq_ticks start, cq_ticks end, cq_chord chord)
{
  for (int index = 0; index < sheet->count; ++index) {
    cq_chart_bar* bar = &sheet->bars[index].chart;
    const cq_chart_bar old = *bar;
    const int32_t from = (int32_t)CQ_CLAMP(start - bar->start, 0, bar->length);
    const int32_t until = (int32_t)CQ_CLAMP(end - bar->start, 0, bar->length);
    if (from >= until) {
      continue;
    }
    bar->chord_count = 0;
    for (int i = 0; i < CQ_MIN(old.chord_count, CQ_BAR_CHORDS - 1) && old.chords[i].in_bar < from;
         ++i) {
      append(bar, old.chords[i].chord, old.chords[i].in_bar);
    }
    append(bar, chord, from);
    append(bar, cq_chart_bar_chord(&old, until), until);
    for (int i = 0; i < old.chord_count; ++i) {
      if (old.chords[i].in_bar > until) {
        append(bar, old.chords[i].chord, old.chords[i].in_bar);
      }
    }
  }
  const cq_chart_bar* last = &sheet->bars[sheet->count - 1].chart;
  if (start <= last->start + last->length && end > last->start + last->length) {
    sheet->next = chord;
  }
}

void cq_sheet_copy_chords(cq_sheet_bar* bar, const cq_chart_bar* from, int shift)
{
  bar->chart.chord_count = 0;
  for (int i = 0; i < from->chord_count; ++i) {
    append(&bar->chart, cq_chord_moved(from->chords[i].chord, shift), from->chords[i].in_bar);
  }
  // The key that was heard at the time may have been a first guess, so the present one stays if it
  // can.
  unsigned classes = 0;
  for (int i = 0; i < bar->chart.chord_count; ++i) {
    classes |= cq_chord_classes(bar->chart.chords[i].chord);
  }
  const cq_key key = cq_key_moved(from->key, shift);
  if (classes & ~(unsigned)bar->chart.key.scale && !(classes & ~(unsigned)key.scale)) {
    bar->chart.key = key;
  }
}
