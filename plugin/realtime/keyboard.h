// Sorts what the player does into notes, the chords that steer, and switches.
//
// A key keeps the job that it had when it went down, whatever the controls do meanwhile.

#ifndef CQ_REALTIME_KEYBOARD_H
#define CQ_REALTIME_KEYBOARD_H

#include "consequent/event.h"
#include "consequent/instruments.h"
#include "realtime/lost_keys.h"

// Starts zeroed.
typedef struct {
  cq_instruments instruments;
  cq_keys switches;                // Down, and kept from the instrument
  cq_keys controllers;             // Those that are down, as if each were a key
  cq_keys held;                    // The steering keys that are down
  cq_keys older;                   // Those that were down before the latest chord was struck
  cq_keys chord;                   // It lasts until the next is struck
  double struck_seconds;           // The last steering key down
  cq_keys down;                    // All of them, whatever their job
  cq_keys doubled;                 // Struck again before they came up
  double down_seconds[CQ_KEY_IDS]; // When each was last struck
  cq_keys carried;                 // Down since before the loop last wrapped
  cq_keys unended;                 // Were carried, and then struck again with no note-off between
  cq_lost_keys played;             // The keys of the player's music
  struct {
    uint8_t controller;
    double seconds;
  } all_off; // The last All Sound Off or All Notes Off
} cq_keyboard;

typedef struct {
  bool heard;     // It is a key going down or up in the player's music
  bool expresses; // It moves a controller that the engine hears
  bool passes;    // Through to the instrument
  bool triggers;
  bool interrupts;
  bool panics; // It completes a pair of All Sound Off and All Notes Off
} cq_meaning;

cq_meaning cq_keyboard_take(cq_keyboard* keyboard, const float controls[CQ_CONTROL_COUNT],
                            double seconds, cq_midi midi);

// As cq_lost_keys_next. Call it until it returns false, before each message and when the
// `due_seconds` of `played` has come.
bool cq_keyboard_next_lost(cq_keyboard* keyboard, const float controls[CQ_CONTROL_COUNT],
                           double seconds, cq_midi coming, cq_lost_key* lost);

// Takes the set-up that messages and controls declare. Returns it with what the playing has shown.
cq_setup cq_keyboard_declare(cq_keyboard* keyboard, cq_setup declared);

cq_steering_keys cq_keyboard_chord(const cq_keyboard* keyboard);

// Counts every key as up, since their note-offs may never come. The steering chord stays.
void cq_keyboard_let_go(cq_keyboard* keyboard);

// Call it where a loop wraps. A key that is down there may be held by a hand, or be a region's
// note, which Ardour never ends but strikes again in the next lap. Keys that have been struck again
// like that now count as up, and are returned. The steering keys count as up too.
cq_keys cq_keyboard_wrap(cq_keyboard* keyboard);

// Ends the steering chord, but for its keys that are still down.
void cq_keyboard_unlatch(cq_keyboard* keyboard);

#endif
