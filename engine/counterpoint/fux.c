#include "counterpoint/fux.h"

// A line is cut into sections only while one and a half of them remain.
enum {
  SECTION_BARS = 16
};

cq_exercise cq_fux_section(const cq_exercise* exercise, size_t first)
{
  cq_exercise section = *exercise;
  section.notes += first;
  section.count -= first;
  const size_t end = section.notes[0].bar + SECTION_BARS;
  if (end + SECTION_BARS / 2 <= exercise->bars) {
    section.count = 0;
    while (section.notes[section.count].bar < end) {
      ++section.count;
    }
  }
  return section;
}

float cq_fux_judge(const cq_exercise* exercise, const uint8_t* pitches, cq_faults* faults)
{
  for (size_t first = 0; first < exercise->count;) {
    const cq_exercise section = cq_fux_section(exercise, first);
    cq_fux_wide_faults(&section, pitches + first, faults + first);
    first += section.count;
  }
  float weights[CQ_FUX_RULES];
  cq_fux_weights(weights);
  double sum = 0;
  for (size_t note = 0; note < exercise->count; ++note) {
    faults[note] |= cq_fux_near_faults(exercise, pitches, note);
    sum += cq_fux_weigh(faults[note], weights);
  }
  return (float)(sum / (double)exercise->count);
}
