// One block of the audio thread: turns the ports into events, and cues into MIDI.
//
// Nothing in this folder allocates, locks or waits. At any one frame the order is always: controls,
// the transport, the input's other messages, and last our own notes.

#ifndef CQ_REALTIME_PROCESS_H
#define CQ_REALTIME_PROCESS_H

#include "lv2/ports.h"
#include "realtime/accompanist.h"
#include "realtime/feed.h"
#include "realtime/keyboard.h"
#include "realtime/network_parameter.h"
#include "realtime/player.h"
#include "realtime/watch.h"

typedef struct {
  void* ports[CQ_PORT_COUNT];
  cq_urids urids;
  cq_link link;
  cq_clock clock;
  cq_feed feed;
  cq_output output;
  cq_player player;
  cq_accompanist accompanist;
  cq_keyboard keyboard;
  cq_network_parameter network;
  cq_watch watch;

  cq_frames block; // Where the present block starts
  cq_frames now;
  float controls[CQ_CONTROL_COUNT]; // As last told
  bool activated;                   // Since the last block
  bool released[CQ_TRIGGER_COUNT];  // Seen at 0 in the last block
  cq_frames deaf_until;             // To the triggers
  cq_frames reset_until;            // A panic before this is only the host resetting us
  uint16_t chord;                   // As last told
  cq_gesture gesture;
  bool gesture_unshown; // A patch:Set of it is owed
  unsigned announced_changes;
  cq_frames quiet_until; // No change of state is announced before this
} cq_process;

// For a process that is zeroed, and stays where it is. Not for the audio thread.
void cq_process_init(cq_process* process, double rate, const LV2_URID_Map* map,
                     const LV2_Worker_Schedule* schedule);

// Notes may have ended unseen, so the next block starts by ending all that sounds.
void cq_process_activate(cq_process* process);

void cq_process_run(cq_process* process, uint32_t length);

#endif
