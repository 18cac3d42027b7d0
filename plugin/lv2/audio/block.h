// LV2's run(): reads the ports and the atoms of one block, gives them to plugin/realtime as plain
// events, and writes what comes back. Nothing in this folder allocates, locks or waits.

#ifndef CQ_LV2_AUDIO_BLOCK_H
#define CQ_LV2_AUDIO_BLOCK_H

#include "lv2/audio/watch.h"
#include "lv2/ports.h"

#include <lv2/worker/worker.h>

typedef struct {
  cq_process process;
  void* ports[CQ_PORT_COUNT];
  cq_urids urids;
  const LV2_Worker_Schedule* schedule;
  cq_atom_writer writer;
  cq_long_text network; // The path of the chosen network
  bool network_untold;  // The worker has yet to be told it
  bool network_unshown; // The host has yet to be told it
  bool gesture_unshown;
  cq_watch watch;
  unsigned announced_changes;
  double quiet_until_seconds; // No change of state is announced before this
} cq_audio;

// As cq_process_init, for one that is zeroed. The caller destroys `process`.
bool cq_audio_init(cq_audio* self, double rate, LV2_URID_Map* map,
                   const LV2_Worker_Schedule* schedule);

void cq_audio_run(cq_audio* self, uint32_t length);

#endif
