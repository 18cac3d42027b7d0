// Prepares tables of replies. Each reply to a likely note also bears the cost of going on from it
// to the notes that the expectation model thinks will follow.

#ifndef CQ_COUNTERPOINT_REPLY_MAKER_H
#define CQ_COUNTERPOINT_REPLY_MAKER_H

#include "consequent/counterpoint.h"

typedef struct {
  const cq_heard* tune; // So far, as cq_top_line gives it. May be empty if the limits fix the key
  size_t count;
  cq_layers layers;
  cq_voicing_limits limits;
  uint64_t seed;
} cq_reply_request;

// It keeps the rows of the present key from one table to the next.
typedef struct cq_reply_maker cq_reply_maker;

// NULL if memory runs out.
cq_reply_maker* cq_reply_maker_new(void);
void cq_reply_maker_free(cq_reply_maker* maker);

// The table depends on the request alone. It is the maker's, and lasts until the next call. The
// caller fills in its times.
cq_replies* cq_make_replies(cq_reply_maker* maker, const cq_reply_request* request);

#endif
