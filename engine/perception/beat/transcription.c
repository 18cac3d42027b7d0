// Writes down a whole performance just as the plugin would on a host's grid.

#include "consequent/analysis.h"

#include "perception/beat/transcriber.h"

cq_status cq_write_down(cq_event_source* source, const void* handle, size_t event_count,
                        cq_played* notes)
{
  cq_transcriber* transcriber = cq_transcriber_new();
  if (!transcriber) {
    return CQ_NO_MEMORY;
  }
  uint32_t struck = 0;
  cq_event event = {0};
  for (size_t i = 0; i <= event_count; ++i) {
    event = i < event_count ? source(handle, i) : event;
    if (i == event_count) {
      cq_transcriber_flush(transcriber, event.at);
    } else if (event.type == CQ_EVENT_TRANSPORT) {
      cq_transcriber_set_clock(transcriber, event.at, &event.transport, false);
    } else if (event.type == CQ_EVENT_KEY_DOWN) {
      cq_transcriber_key_down(transcriber, event.at, event.key.channel, event.key.pitch,
                              event.key.velocity, struck++);
    } else if (event.type == CQ_EVENT_KEY_UP) {
      cq_transcriber_key_up(transcriber, event.at, event.key.channel, event.key.pitch);
    } else {
      cq_transcriber_hear(transcriber, &event);
    }
    for (cq_played played; cq_transcriber_next(transcriber, &played);) {
      *notes++ = played;
    }
  }
  cq_transcriber_free(transcriber);
  return CQ_OK;
}
