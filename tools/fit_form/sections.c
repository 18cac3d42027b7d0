// Fits the weights of the sections' cues as a semi-Markov conditional random field.

#include "tools/fit_form/fit.h"

#include "perception/form/sections.h"
#include "tests/support/heard_piece.h"
#include "tests/support/require.h"
#include "tools/support/table.h"
#include "tools/support/trainer.h"

#include <math.h>
#include <stdlib.h>

enum {
  USUAL_BARS = 8
};

typedef struct {
  cq_chart chart;
  cq_outline outline;
  cq_section_evidence evidence;
  bool starts[CQ_CHART_BARS + 1]; // The true ones, and the end
} piece;

// Takes the whole of a sheet, or as much as has been played at some moment.
static bool read_piece(piece* read, const chord_sheet* sheet, double share)
{
  if (!chart_of_sheet(sheet, &read->chart)) {
    return false;
  }
  cq_outline_make(&read->outline, &read->chart, 1 + (int32_t)(share * read->chart.count));
  cq_section_evidence_gather(&read->evidence, &read->outline);
  for (int bar = 1; bar < read->outline.count; ++bar) {
    read->starts[bar] = section_of_bar(sheet, &read->chart, bar)->section !=
                        section_of_bar(sheet, &read->chart, bar - 1)->section;
  }
  read->starts[read->outline.origin] = read->starts[read->outline.count] = true;
  // A section that is too long is taken eight bars at a time.
  for (int start = read->outline.origin, bar = start + 1; bar <= read->outline.count; ++bar) {
    if (bar - start > CQ_LONGEST_SECTION) {
      start += USUAL_BARS;
      read->starts[start] = true;
    }
    start = read->starts[bar] ? bar : start;
  }
  return true;
}

static bool agrees(const piece* music, int start, int end)
{
  int last = start + 1;
  while (!music->starts[last]) {
    ++last;
  }
  return music->starts[start] && end == last;
}

// Adds to the gradient, or takes from it, the cues that are expected of the true divisions or of
// all. A piece is short enough for doubles to hold its odds.
static void expect(const piece* music, bool only_true, trainer* fit)
{
  static double odds[CQ_CHART_BARS][CQ_LONGEST_SECTION];
  const int origin = music->outline.origin;
  const int count = music->outline.count;
  double before[CQ_CHART_BARS + 1] = {0};
  double after[CQ_CHART_BARS + 1] = {0};
  before[origin] = after[count] = 1.0;
  float cues[CQ_SECTION_CUES];
  for (int start = origin; start < count; ++start) {
    for (int bars = 1; bars <= CQ_MIN(CQ_LONGEST_SECTION, count - start); ++bars) {
      cq_section_cues(&music->evidence, &music->outline, start, bars, cues);
      const bool counts = !only_true || agrees(music, start, start + bars);
      odds[start][bars - 1] = counts ? exp((double)cq_section_score(fit->weights, cues)) : 0.0;
      before[start + bars] += before[start] * odds[start][bars - 1];
    }
  }
  for (int start = count - 1; start >= origin; --start) {
    for (int bars = 1; bars <= CQ_MIN(CQ_LONGEST_SECTION, count - start); ++bars) {
      const double onwards = odds[start][bars - 1] * after[start + bars];
      const float share = (float)(before[start] * onwards / before[count]);
      after[start] += onwards;
      if (share > 1e-4F) {
        cq_section_cues(&music->evidence, &music->outline, start, bars, cues);
        for (int cue = 0; cue < CQ_SECTION_CUES; ++cue) {
          fit->gradient[cue] += (only_true ? share : -share) * cues[cue];
        }
      }
    }
  }
}

void fit_sections(const sheet_book* pop)
{
  enum {
    STEPS = 8000
  };
  piece* all = heard_allocate(2 * pop->count, sizeof *all);
  size_t count = 0;
  cq_random random = {1};
  for (size_t i = 0; i < pop->count; ++i) {
    if (!sheet_book_is_test(pop, i)) {
      count += read_piece(&all[count], &pop->sheets[i], 1.0);
      count += read_piece(&all[count], &pop->sheets[i], 0.2 + 0.4 * cq_random_unit(&random));
    }
  }
  require(count > 0, "pop", "has no charts to fit on");
  trainer fit = trainer_new(CQ_SECTION_CUES, TRAINER_ADAGRAD, 0.002F);
  for (int step = 0; step < STEPS; ++step) {
    const piece* music = &all[cq_random_below(&random, count)];
    expect(music, true, &fit);
    expect(music, false, &fit);
    trainer_step(&fit, 0.5F);
  }
  table_write("perception/form/section_weights", "fit_form", fit.average, fit.count, 2);
  trainer_free(&fit);
  free(all);
}
