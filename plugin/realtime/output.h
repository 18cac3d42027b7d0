// The output port, which the player's notes and ours share, and what it has left sounding.
//
// The player comes first: we never strike or end a key that they hold. A note-off or a pedal's
// release that finds the buffer full is owed, and goes first in the next block.

#ifndef CQ_REALTIME_OUTPUT_H
#define CQ_REALTIME_OUTPUT_H

#include "realtime/keys.h"
#include "realtime/messages.h"

typedef struct {
  uint8_t player; // Where the player has it
  uint8_t sent;   // Where the instrument has it
  bool lifted;    // Kept up while we play
} cq_pedal;

// Starts zeroed but for `urids`.
typedef struct {
  const cq_urids* urids;
  LV2_Atom_Sequence* sequence;
  uint32_t capacity;
  uint32_t time; // In the block, of what is written next

  cq_keys passed; // Sounding for the player
  cq_keys shared; // Those of them that we may strike all the same
  cq_keys struck; // Sounding for us
  cq_keys owed;   // Sounding for nobody
  cq_pedal pedals[CQ_CHANNELS];
  uint8_t programs[CQ_CHANNELS]; // Ours, from 1, while the instrument is known to have it
} cq_output;

// Starts a block.
void cq_output_begin(cq_output* output, LV2_Atom_Sequence* sequence);

// Sends what is owed, and puts each pedal where it belongs.
void cq_output_settle(cq_output* output);

// Passes one of the player's messages on, unchanged.
void cq_output_pass(cq_output* output, const uint8_t* bytes, uint32_t size);

// Owes the end of the player's notes, as their own note-offs may never come through.
void cq_output_abandon_keys(cq_output* output);
void cq_output_abandon_pedals(cq_output* output);

// Lets us strike a key that the player has played on a pad, which will never release it.
void cq_output_share_key(cq_output* output, cq_key_id key);

// Starts a note of ours, if it can. Lifts a pedal that the player left down on that channel.
bool cq_output_strike(cq_output* output, cq_key_id key, uint8_t velocity);

// Ends a note of ours, unless the player has taken its key over.
void cq_output_release(cq_output* output, cq_key_id key);

// Sends a program, counted from 1, unless it is 0 or the channel has it.
void cq_output_choose_program(cq_output* output, uint8_t channel, uint8_t program);

// Gives the pedals back to the player.
void cq_output_return_pedals(cq_output* output);

// Writes an object with no properties, if there is room.
bool cq_output_notify(cq_output* output, LV2_URID type);

// Each writes a patch:Set, if there is room. The text is no longer than a cq_path.
bool cq_output_show_text(cq_output* output, LV2_URID key, LV2_URID type, const char* text);
bool cq_output_show_gesture(cq_output* output, const cq_gesture* gesture);

// Whether half of the buffer would still be free after so many more bytes.
bool cq_output_has_room_to_spare(const cq_output* output, size_t size);

// Writes the body of an object, if there is room.
bool cq_output_show(cq_output* output, const void* body, uint32_t size);

#endif
