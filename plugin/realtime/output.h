// The MIDI output, which the player's notes and ours share, and what it has left sounding.
//
// The player comes first: we never strike or end a key that they hold. A note-off or a controller's
// value that finds the buffer full is owed, and goes first in the next block.

#ifndef CQ_REALTIME_OUTPUT_H
#define CQ_REALTIME_OUTPUT_H

#include "consequent/moves.h"
#include "realtime/controllers.h"
#include "realtime/keys.h"
#include "realtime/shell.h"

// One instrument's articulation. Each of the first two is a key plus 1, or 0.
typedef struct {
  uint8_t player; // The player's latest keyswitch
  uint8_t ours;   // Ours, while the instrument has it
  bool held;      // Our keyswitch is down, until `note` comes up
  cq_key_id key;
  cq_key_id note;
} cq_articulation;

typedef struct {
  cq_shell shell;
  uint32_t time; // In the block, of what is written next
  cq_frames now;

  cq_keys passed;  // Sounding for the player
  cq_keys held;    // Those passed keys whose note-off is still expected
  cq_keys shared;  // Those passed keys that are pads, which we may strike too
  cq_keys struck;  // Sounding for us
  cq_keys owed;    // Sounding only because their note-off has yet to be sent
  cq_keys pressed; // Those whose key pressure has been left above 0
  cq_controllers controllers[CQ_CHANNELS];
  unsigned borrowed; // A bit for each channel that we have played on and not given back
  cq_moves* moves;   // Of our own notes
  cq_articulation articulations[CQ_CHANNELS];
  uint8_t programs[CQ_CHANNELS];    // Ours, from 1, while the instrument is known to have it
  uint8_t keyswitches[CQ_CHANNELS]; // Likewise `short_key` or `long_key`, plus 1
} cq_output;

// For an output that is zeroed. Returns false if memory runs out. The owner frees `moves`.
bool cq_output_init(cq_output* output, cq_shell shell);

// What follows is sent at this frame, which is `time` frames into the block.
void cq_output_go_to(cq_output* output, cq_frames now, uint32_t time);

// Sends what is owed, and puts each controller where it belongs.
void cq_output_settle(cq_output* output);

// Passes one of the player's messages on, unchanged. `midi` is what cq_midi_read made of it.
void cq_output_pass(cq_output* output, cq_midi midi, const uint8_t* bytes, uint32_t size);

// The player's own note-offs may never come through, so from now on we owe them.
void cq_output_abandon_keys(cq_output* output);

// The player no longer holds a key whose note-off will never come. We may strike it if it is a pad.
void cq_output_lose_key(cq_output* output, cq_key_id key, bool is_pad);

// The player's messages may no longer come through, so releases their pedals, wheel and pressure.
void cq_output_abandon_controllers(cq_output* output);

// A cue's note as it is to sound on a channel. Its kind is CQ_NOTE_SWITCH if it would hit
// `short_key` or `long_key`.
cq_note cq_output_shape(const cq_cue_note* note, const float controls[CQ_CONTROL_COUNT],
                        uint8_t channel);

// Sends a note's keyswitch, and starts its pedal and its curves in `moves`. Strike its key next.
void cq_output_express(cq_output* output, const cq_note* note);

// Sends those pedals and curves as far as they are due. Returns when more will be, or CQ_NEVER.
cq_ticks cq_output_move(cq_output* output, cq_ticks now);

// Starts a note of ours, if it can. First sets the controllers that it needs.
bool cq_output_strike(cq_output* output, cq_key_id key, uint8_t velocity);

// Ends a note of ours, unless the player has taken its key over.
void cq_output_release(cq_output* output, cq_key_id key);

// Sends a program, counted from 1, unless it is 0 or the channel has it.
void cq_output_choose_program(cq_output* output, uint8_t channel, uint8_t program);

// Sends a new program to each channel that has one of ours.
void cq_output_change_program(cq_output* output, uint8_t program);

// We have struck `short_key` or `long_key` on a channel.
void cq_output_remember_keyswitch(cq_output* output, uint8_t channel, uint8_t pitch);

// From now on, no channel is known to have our program or keyswitch.
void cq_output_forget_sounds(cq_output* output);

// Gives the player their controllers back, on each channel where no note of ours sounds.
void cq_output_return_controllers(cq_output* output);

#endif
