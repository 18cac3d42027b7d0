// Fills a view in from the partner's parts.

#ifndef CQ_PARTNER_VIEW_UPDATE_H
#define CQ_PARTNER_VIEW_UPDATE_H

#include "consequent/view.h"
#include "partner/turns.h"

// As cq_view_stamp.
uint64_t cq_view_stamp_of(const cq_live* live, const cq_turns* turns, cq_moment now);

void cq_view_show_music(cq_view* view, const cq_live* live, const cq_turns* turns,
                        cq_hearing* hearing, cq_moment now);
void cq_view_show_takes(cq_view* view, const cq_memories* memories, size_t skipped);

#endif
