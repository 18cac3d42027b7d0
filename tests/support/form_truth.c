#include "tests/support/form_truth.h"

#include <string.h>

void chart_of_notes(const cq_heard* notes, size_t count, cq_chart* chart)
{
  // One note may add several empty bars.
  enum {
    MARGIN = 32
  };
  memset(chart, 0, sizeof *chart);
  for (size_t i = 0; i < count && chart->count < CQ_CHART_BARS - MARGIN; ++i) {
    cq_chart_hear(chart, &notes[i]);
  }
}

bool chart_of_sheet(const chord_sheet* sheet, cq_chart* chart)
{
  sheet_chart(sheet, chart);
  return chart->count <= CQ_CHART_BARS;
}

const sheet_chord* section_of_bar(const chord_sheet* sheet, const cq_chart* chart, int32_t bar)
{
  const cq_chart_bar* found = cq_chart_bar_at(chart, bar);
  const sheet_chord* chord = sheet_at(sheet, found->start + found->length / 2 - 1);
  return chord ? chord : &sheet->chords[sheet->count - 1];
}

static bool is_minor(cq_chord chord)
{
  return cq_has_class(cq_chord_classes(chord), chord.root + 3);
}

float share_foreseen(const cq_chart* chart, int32_t end, cq_sequel sequel)
{
  enum {
    SAMPLES = 4
  };
  int right = 0;
  for (int32_t bar = end; sequel.lag > 0 && bar < end + FORESEEN_BARS; ++bar) {
    const cq_chart_bar* played = cq_chart_bar_at(chart, bar);
    const cq_chart_bar* source = cq_chart_bar_at(chart, cq_sequel_source(sequel, chart, end, bar));
    for (int sample = 0; sample < SAMPLES; ++sample) {
      const int32_t place = played->length * sample / SAMPLES;
      const cq_chord wanted = cq_chart_bar_chord(played, place);
      const cq_chord given = cq_chord_moved(cq_chart_bar_chord(source, place), sequel.shift);
      right += wanted.root == given.root && is_minor(wanted) == is_minor(given) &&
               (wanted.quality == CQ_NO_CHORD) == (given.quality == CQ_NO_CHORD);
    }
  }
  return (float)right / (SAMPLES * FORESEEN_BARS);
}
