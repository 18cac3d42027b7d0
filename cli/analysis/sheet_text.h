// The words of a lead sheet, for tables and pictures.

#ifndef CQ_ANALYSIS_SHEET_TEXT_H
#define CQ_ANALYSIS_SHEET_TEXT_H

#include "consequent/analysis.h"

enum {
  CQ_SHEET_TEXT_SIZE = 32
};

// Such as "B", or "B+2" for a return a tone higher. After Z come AA, AB and so on.
const char* cq_section_text(cq_section_mark section, char text[CQ_SHEET_TEXT_SIZE]);

// The chord's symbol, in brackets if it was only implied.
const char* cq_sheet_chord_text(const cq_sheet_chord* chord, char text[CQ_SHEET_TEXT_SIZE]);

#endif
