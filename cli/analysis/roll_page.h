// A whole piece as a page of piano roll, broken into lines as a score is.

#ifndef CQ_ANALYSIS_ROLL_PAGE_H
#define CQ_ANALYSIS_ROLL_PAGE_H

#include "consequent/analysis.h"
#include "consequent/motifs.h"
#include "ui/roll/roll.h"

typedef struct {
  const cq_heard* notes;
  size_t count;
  cq_motif_list motifs;        // Drawn over the notes
  const cq_heard* motif_notes; // The list that their occurrences have places in
  cq_lead_sheet sheet;         // Drawn above each line, unless it is empty
} cq_roll_page;

// Writes SVG, whole or not at all. Returns NULL, or the cause of failure for people to read.
const char* cq_roll_page_write(const char* path, const char* title, const cq_roll_page* page);

// A function for cairo to write a picture with, to the cq_bytes that `bytes` points to.
cairo_status_t cq_gather_picture(void* bytes, const unsigned char* data, unsigned size);

#endif
