// Has a partner hear an event in one call, where the plugin takes many short steps.

#ifndef CQ_TESTS_SUPPORT_WHOLE_EVENT_H
#define CQ_TESTS_SUPPORT_WHOLE_EVENT_H

#include "consequent/partner.h"

static inline void partner_hear(cq_partner* partner, const cq_event* event)
{
  for (long effort = 0; cq_partner_step(partner, event, &effort);) {
  }
}

#endif
