// The audio thread, in no plugin format: turns what a host sends into events, and cues into MIDI.
//
// Nothing in this folder allocates, locks or waits. A shell (shell.h) runs each block like this:
//
//   cq_process_begin
//   for each frame that has input:
//     cq_process_play_until, then its positions, and then its other messages
//   cq_process_play_until, with the block's length
//   cq_process_end
//
// So at any one frame the order is: controls, the transport, other input, and last our own notes.

#ifndef CQ_REALTIME_PROCESS_H
#define CQ_REALTIME_PROCESS_H

#include "realtime/accompanist.h"
#include "realtime/feed.h"
#include "realtime/keyboard.h"
#include "realtime/player.h"

typedef struct {
  cq_link link;
  cq_clock clock;
  cq_feed feed;
  cq_output output;
  cq_player player;
  cq_accompanist accompanist;
  cq_keyboard keyboard;
  cq_setup_reader* setup_reader;

  cq_frames block; // Where the present block starts
  cq_frames now;
  bool has_input;                  // At this frame
  bool activated;                  // Since the last block
  bool released[CQ_COMMAND_COUNT]; // The buttons that were up in the last block
  cq_frames buttons_from;          // A button that goes down before this was set by a preset
  cq_frames reset_until;           // A panic before this is only the host resetting us
  cq_steering_keys chord;          // As last told
  cq_setup setup;                  // As last told
  cq_gesture gesture;              // As last told
} cq_process;

// The process must be zeroed, and must not move afterwards. Returns false if memory runs out, and
// is destroyed either way. Neither of these two is for the audio thread.
bool cq_process_init(cq_process* process, double rate, cq_shell shell);
void cq_process_destroy(cq_process* process);

// Notes may have ended unseen, so the next block starts by ending all that sounds.
void cq_process_activate(cq_process* process);

// Each control is within its range. `buttons` says which commands have their button down.
void cq_process_begin(cq_process* process, const float controls[CQ_CONTROL_COUNT],
                      const bool buttons[CQ_COMMAND_COUNT]);

// Plays all that is due before a frame of the block, which then is the present one.
void cq_process_play_until(cq_process* process, uint32_t time);

// Each takes input at the present frame. MIDI may be any bytes at all.
void cq_process_take_position(cq_process* process, const cq_host_position* position);
void cq_process_take_midi(cq_process* process, const uint8_t* bytes, uint32_t size);
// A command, a gesture, a chosen chord, a note of the sketch or a request to continue.
void cq_process_take_event(cq_process* process, cq_event event);

cq_moment cq_process_moment(const cq_process* process);

// Has the worker called at the end of the block, though it may have nothing to hear.
void cq_process_wake_worker(cq_process* process);

// The shell may run the worker before this returns.
void cq_process_end(cq_process* process);

#endif
