// One channel's pedals, wheels and pressure, which the player and Consequent share.
//
// Each controller has the player's value and, while we play, perhaps one of ours in its place. We
// replace only what the player left behind by accident, such as breath that died with the last
// note. A value that they set on purpose stays: one that stood through a whole note, or that they
// chose in a rest or while we played.

#ifndef CQ_REALTIME_CONTROLLERS_H
#define CQ_REALTIME_CONTROLLERS_H

#include "realtime/clock.h"

// A controller's usual value is its median over this many notes, so one swell does not move it.
enum {
  CQ_USUAL_NOTES = 7
};

typedef struct {
  uint16_t player; // Where the player has it
  uint16_t ours;   // Where we want it, if `replaced`
  uint16_t sent;   // Where the instrument has it
  bool replaced;
  bool used;         // The player has sent it at some time
  bool left_by_note; // It was last moved as part of the latest note
  bool taken_over;   // The player has moved it during our playing, since their last note
  bool rose;         // During the present note
  uint8_t swells;    // Notes in a row during which it rose, up to CQ_USUAL_NOTES
  int64_t sum;       // Of its value at each frame of the present note
  uint16_t means[CQ_USUAL_NOTES]; // Over each of the latest notes, in no order
} cq_shared_controller;

typedef struct {
  cq_shared_controller each[CQ_CONTROLLER_COUNT]; // Key pressure is not kept here
  bool keys_down;                                 // The player has a note sounding
  bool lent;                                      // We are playing
  bool owes_pedal_lift;                           // Our notes still hang in the sustain pedal
  bool unsettled;                                 // The instrument may lack a value
  cq_frames note_start;
  cq_frames summed_until;
  size_t notes; // That the player has finished
} cq_controllers;

void cq_controllers_init(cq_controllers* self);

// The player starts a note, which gives them every controller back, or lets their last key up.
void cq_controllers_note_on(cq_controllers* self, cq_frames now);
void cq_controllers_keys_up(cq_controllers* self, cq_frames now);

// The player moves a controller. `sent` says whether the message reached the instrument.
void cq_controllers_move(cq_controllers* self, cq_frames now, cq_controller id, uint16_t value,
                         bool sent);

// The player sends Reset All Controllers.
void cq_controllers_reset(cq_controllers* self, cq_frames now, bool sent);

// The player's messages may no longer come through, so lets go of all that a hand or foot holds.
void cq_controllers_let_go(cq_controllers* self);

// Before each of our notes: replaces what would spoil it. Does nothing while the player holds keys.
void cq_controllers_prepare(cq_controllers* self);

// Sets a value for our own phrase, unless the player holds keys or has taken the controller over.
// CQ_AT_REST stands for what a plain note needs.
// It lasts until the controllers are given back, and goes out when the output next settles.
void cq_controllers_express(cq_controllers* self, cq_controller id, uint16_t value);

// We have stopped playing, so every controller goes back to the player's value.
void cq_controllers_give_back(cq_controllers* self);

// Returns false if there is no room for the message.
typedef bool (*cq_controller_sender)(void* handle, cq_expression expression);

// Sends each value that the instrument lacks. If one finds no room it returns false, and the rest
// wait for the next call.
bool cq_controllers_settle(cq_controllers* self, uint8_t channel, cq_controller_sender send,
                           void* handle);

#endif
