// The chords and sections of a whole piece, however long.

#include "consequent/analysis.h"
#include "perception/form/form.h"

#include <stdlib.h>

typedef struct {
  cq_chart_bar bar;
  cq_section_mark section;
} marked_bar;

typedef struct {
  marked_bar* bars;
  size_t count;
  size_t capacity;
  cq_chart chart;
  uint32_t letters; // Given out so far
} whole_chart;

// Copies the chart's bars from number `from` on. That one was copied before, but may have grown.
static bool copy_bars(whole_chart* whole, int32_t from)
{
  const cq_chart* chart = &whole->chart;
  whole->count -= whole->count > 0 && from >= cq_chart_first(chart);
  for (int32_t i = CQ_MAX(from, cq_chart_first(chart)); i < chart->count; ++i) {
    marked_bar* bars = cq_grow(whole->bars, &whole->capacity, whole->count + 1, sizeof *bars);
    if (!bars) {
      return false;
    }
    whole->bars = bars;
    bars[whole->count++] = (marked_bar){.bar = *cq_chart_bar_at(chart, i)};
  }
  return true;
}

// Marks the sections that start from bar `done` on, as far as one chart reaches, and returns the
// bar where they end. The chart begins well before them, so that returns are still found.
static size_t mark_sections(whole_chart* whole, size_t done)
{
  const size_t first = done - CQ_MIN(done, CQ_CHART_BARS / 2);
  marked_bar* bars = whole->bars + first;
  const int32_t count = (int32_t)CQ_MIN(whole->count - first, CQ_CHART_BARS);
  for (int32_t i = 0; i < count; ++i) {
    whole->chart.bars[i] = bars[i].bar;
  }
  whole->chart.count = count;
  cq_section sections[CQ_CHART_BARS];
  const bool cut_short = first + (size_t)count < whole->count;
  const int whole_sections = cq_form_sections(&whole->chart, count, true, sections) - cut_short;
  for (const cq_section* each = sections; each < sections + whole_sections; ++each) {
    const size_t end = first + (size_t)(each->start + each->bars);
    if (end <= done) {
      continue;
    }
    cq_section_mark mark = bars[each->first].section;
    mark.letter = mark.number ? mark.letter : whole->letters++;
    mark.shift += each->shift;
    mark.number = done ? whole->bars[done - 1].section.number + 1 : 1;
    while (done < end) {
      whole->bars[done++].section = mark;
    }
  }
  return done;
}

// A chord that goes on in the same section only makes the last one longer.
static void add_chord(cq_lead_sheet* sheet, cq_sheet_chord next)
{
  cq_sheet_chord* last = sheet->count ? &sheet->chords[sheet->count - 1] : NULL;
  if (last && cq_chord_equals(last->chord, next.chord) &&
      last->section.number == next.section.number) {
    last->end = next.end;
    last->chord.implied &= next.chord.implied;
  } else if (next.end > next.start) {
    sheet->chords[sheet->count++] = next;
  }
}

static bool write_sheet(whole_chart* whole, cq_lead_sheet* sheet)
{
  for (size_t done = 0; done < whole->count;) {
    done = mark_sections(whole, done);
  }
  sheet->chords = calloc(whole->count * CQ_BAR_CHORDS + 1, sizeof *sheet->chords);
  for (size_t i = 0; sheet->chords && i < whole->count; ++i) {
    const cq_chart_bar* bar = &whole->bars[i].bar;
    const cq_ticks end =
        i + 1 < whole->count ? whole->bars[i + 1].bar.start : bar->start + bar->length;
    for (int n = 0; n < bar->chord_count; ++n) {
      const cq_ticks next = n + 1 < bar->chord_count ? bar->start + bar->chords[n + 1].in_bar : end;
      add_chord(sheet, (cq_sheet_chord){bar->start + bar->chords[n].in_bar, CQ_MIN(next, end),
                                        bar->chords[n].chord, bar->key, whole->bars[i].section});
    }
  }
  return sheet->chords != NULL;
}

cq_status cq_lead_sheet_write(const cq_heard* notes, size_t count, cq_lead_sheet* sheet)
{
  *sheet = (cq_lead_sheet){0};
  whole_chart* whole = calloc(1, sizeof *whole);
  bool fits = whole != NULL;
  for (size_t i = 0; fits && count > 0 && i <= count; ++i) {
    const int32_t last = whole->chart.count - 1;
    if (i < count) {
      cq_chart_hear(&whole->chart, &notes[i]);
    } else {
      cq_chart_ring_out(&whole->chart);
    }
    fits = copy_bars(whole, last);
  }
  fits = fits && write_sheet(whole, sheet);
  free(whole ? whole->bars : NULL);
  free(whole);
  return fits ? CQ_OK : CQ_NO_MEMORY;
}
