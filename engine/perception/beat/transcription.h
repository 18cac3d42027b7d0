// Writes down a whole performance just as the plugin would on a host's grid.

#ifndef CQ_PERCEPTION_BEAT_TRANSCRIPTION_H
#define CQ_PERCEPTION_BEAT_TRANSCRIPTION_H

#include "consequent/base.h"
#include "consequent/event.h"

// Gives one of a performance's events, which are keys going down and up and changes of transport.
typedef cq_event cq_event_source(const void* handle, size_t index);

// Fills `notes` with one for each key that goes down, in the order that the listener takes. They
// are tagged from 0 in the order of those keys.
cq_status cq_write_down(cq_event_source* source, const void* handle, size_t event_count,
                        cq_played* notes);

#endif
