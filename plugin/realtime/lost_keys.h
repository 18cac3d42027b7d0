// Finds the keys whose note-off will never come, so that none keeps us waiting for ever.
//
// A lost note-off looks just like a drone. So a held key is trusted through the phrase that it
// belongs to, and is in doubt once the player begins another. It counts as released only if it is
// still down when that phrase ends, since a long note may simply overlap the next. Pads that send
// no note-offs at all give themselves away sooner, by striking keys that are already down.

#ifndef CQ_REALTIME_LOST_KEYS_H
#define CQ_REALTIME_LOST_KEYS_H

#include "consequent/event.h"
#include "realtime/keys.h"

// Starts zeroed.
typedef struct {
  cq_keys down;
  cq_keys doubted; // Counts only for keys that are down
  double struck_seconds[CQ_KEY_IDS];
  double ended_seconds[CQ_KEY_IDS]; // Of a key in doubt, should it prove lost
  double moved_seconds;             // When any key last went down or up
  double released_seconds;          // When a key last came up
  double phrase_seconds;            // When the present phrase began
  // When a key will be lost if nothing more is played. cq_lost_keys_next works it out, and every
  // change sets it to 0 until then.
  double due_seconds;
  struct {
    unsigned restrikes;   // Of keys that were down, since the channel's last note-off
    double found_seconds; // When there were enough of them to show that it has pads
  } channels[CQ_CHANNELS];
} cq_lost_keys;

// `expected` is for a key that has another reason to be struck again while it is down.
void cq_lost_keys_press(cq_lost_keys* keys, cq_key_id key, double seconds, bool expected);

// For every note-off. One that ends an earlier note of the same key leaves the key down.
void cq_lost_keys_release(cq_lost_keys* keys, cq_key_id key, double seconds, bool stays_down);

// These keys count as up, though no note-off has come.
void cq_lost_keys_forget(cq_lost_keys* keys, const cq_keys* lifted);

typedef struct {
  cq_key_id key;
  double ended_seconds; // Our best guess at when its note ended
  bool is_pad;
} cq_lost_key;

// Gives up one key that is lost by now. `pressing` says that the player is about to strike a key.
bool cq_lost_keys_next(cq_lost_keys* keys, double seconds, bool pressing, cq_lost_key* lost);

#endif
