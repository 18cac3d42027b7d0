// Counts what a thread allocates, frees or locks while it stands in for the audio thread.

#ifndef CQ_TESTS_HOSTS_SUPPORT_GUARD_H
#define CQ_TESTS_HOSTS_SUPPORT_GUARD_H

#include <stdbool.h>

// For the calling thread. Returns whether it was guarded before.
bool guard_set(bool on);

// Since the last call, on the calling thread.
unsigned guard_take_offences(void);

#endif
