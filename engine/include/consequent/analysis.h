// Hears a piece from its start with an empty memory, just as the plugin would.

#ifndef CQ_ANALYSIS_H
#define CQ_ANALYSIS_H

#include "consequent/base.h"
#include "consequent/music.h"

#include <stddef.h>

// Fills `heard` with one for each of `notes`, in the same order and with the same tags.
cq_status cq_analyze(const cq_played* notes, size_t count, cq_heard* heard, cq_key* main_key);

#endif
