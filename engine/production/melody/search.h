// Finds the phrase's tune. Many drafts are drawn, each by its own plan: form first, then rhythm,
// then pitches. The one is taken that has most in common with the others and the fewest faults.

#ifndef CQ_PRODUCTION_MELODY_SEARCH_H
#define CQ_PRODUCTION_MELODY_SEARCH_H

#include "production/form/frame.h"
#include "production/form/sheet.h"

typedef struct cq_search cq_search;

// NULL if memory runs out.
cq_search* cq_search_new(void);
void cq_search_free(cq_search* search);

// Takes the context's tune, and sets out what the drafts will be drawn under. `parts` has the
// accompaniment. The frame and the sheet must outlast the search.
void cq_search_begin(cq_search* search, const cq_frame* frame, const cq_sheet* sheet,
                     const cq_phrase* parts);

// Gets ready to draw, by hearing the context's tune.
cq_status cq_search_prepare(cq_search* search);

// Draws and scores a few more drafts. False when those were the last.
bool cq_search_draw(cq_search* search);

// Adds to a phrase the best draft that really differs from those taken before. False if there is
// none, which never happens the first time.
bool cq_search_take(cq_search* search, cq_phrase* phrase);

// Moves the notes of every voice into the range, the scale and the pitch grid that are set.
void cq_search_confine(const cq_search* search, cq_phrase* phrase);

#endif
