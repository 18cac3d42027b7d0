// What is true of a piece's form, to measure and fit the hearing of it.

#ifndef CQ_TESTS_SUPPORT_FORM_TRUTH_H
#define CQ_TESTS_SUPPORT_FORM_TRUTH_H

#include "perception/form/form.h"
#include "tests/support/chord_sheet.h"

enum {
  FORESEEN_BARS = 4
};

// Writes the chart of heard notes, as far as a chart can keep every bar.
void chart_of_notes(const cq_heard* notes, size_t count, cq_chart* chart);

// The same for a sheet. Returns false if it is too long.
bool chart_of_sheet(const chord_sheet* sheet, cq_chart* chart);

// The chord of the sheet that tells which section a bar of its chart is in.
const sheet_chord* section_of_bar(const chord_sheet* sheet, const cq_chart* chart, int32_t bar);

// For what share of the four bars from `end` on a sequel gives the right root and third.
float share_foreseen(const cq_chart* chart, int32_t end, cq_sequel sequel);

#endif
