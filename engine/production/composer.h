// Composes one phrase. The result depends on the request alone, never on earlier calls.

#ifndef CQ_PRODUCTION_COMPOSER_H
#define CQ_PRODUCTION_COMPOSER_H

#include "production/request.h"

// Holds the short-term layer and the room to search in.
typedef struct cq_composer cq_composer;

cq_composer* cq_composer_new(void);
void cq_composer_free(cq_composer* composer);

typedef struct {
  size_t count;
  cq_phrase phrases[CQ_MOST_ALTERNATIVES];
} cq_alternatives;

// Begins a few phrases that really differ, best first, all with one `end`. There always is one,
// which is empty only if the context and the layers are, and no chord is held.
void cq_begin_alternatives(cq_composer* composer, const cq_request* request,
                           cq_alternatives* alternatives);

// Begins to revise a phrase that was composed for this request, or for one with other steering or
// seed. Its `end` stays, and so do its notes before `from`. `revised` is another phrase than
// `original`.
void cq_begin_revision(cq_composer* composer, const cq_request* request, const cq_phrase* original,
                       cq_revision revision, cq_ticks from, cq_phrase* revised);

// Takes one short step of what either of those two began. They copy the request, but what that
// points to, and the phrases, must stay as they are until the last step. True while work remains.
// The last step sets the status.
bool cq_composer_step(cq_composer* composer, cq_status* status);

#endif
