// Fills in a view's chart: the chords that were heard, those to come, and their sections.

#ifndef CQ_PARTNER_VIEW_CHORDS_H
#define CQ_PARTNER_VIEW_CHORDS_H

#include "consequent/view.h"
#include "partner/performer.h"

// After the view's notes. If memory runs out there are no chords.
void cq_view_show_chords(cq_view* view, const cq_live* live, const cq_performer* performer,
                         cq_hearing* hearing, cq_moment now);

#endif
