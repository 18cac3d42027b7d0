// Fits the weights for hearing form, on the halves of the corpora that the benchmark leaves alone.

#ifndef CQ_TOOLS_FIT_FORM_FIT_H
#define CQ_TOOLS_FIT_FORM_FIT_H

#include "tests/support/form_truth.h"

void fit_sections(const sheet_book* pop);
void fit_sequels(const sheet_book* pop);

#endif
