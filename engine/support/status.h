// What can go wrong in the engine.

#ifndef CQ_SUPPORT_STATUS_H
#define CQ_SUPPORT_STATUS_H

typedef enum {
  CQ_OK,
  CQ_NO_MEMORY,  // An allocation failed. The object stays valid
  CQ_DAMAGED,    // Stored bytes are cut short, altered, or not ours
  CQ_TOO_NEW,    // Stored bytes come from a later version
  CQ_FULL,       // The memory holds as many notes as it may
  CQ_NO_STYLE,   // The chosen factory style's file is missing or damaged
  CQ_NO_NETWORK, // The user's network cannot be played, so the shipped one is
} cq_status;

static inline cq_status cq_first_fault(cq_status earlier, cq_status later)
{
  return earlier != CQ_OK ? earlier : later;
}

// A reason for people, in lower case with no full stop.
const char* cq_status_text(cq_status status);

#endif
