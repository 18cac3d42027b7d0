// Plays the engine's cues, by the rules in consequent/cues.h.
//
// It is told the same events as the engine. A cue stays in the link until it counts, and is then
// judged by what has happened since it was made, so it makes no difference how early it came.
// Notes are moved to a chord that their cue could not know of: one that steers, or for the band the
// one that the player is giving.

#ifndef CQ_REALTIME_PLAYER_H
#define CQ_REALTIME_PLAYER_H

#include "consequent/cues.h"
#include "realtime/link.h"
#include "realtime/note_queue.h"
#include "realtime/output.h"

enum {
  CQ_MOST_SOUNDING = 128
};

typedef struct {
  cq_key_id key;
  cq_frames struck;
  cq_ticks end;           // CQ_NEVER while it is held, and INT64_MIN once it has been cut off
  cq_waiting_note source; // As it was struck
  bool is_preview;
} cq_sounding_note;

typedef struct {
  const cq_clock* clock;
  cq_ring* cues;
  cq_output* output;

  cq_cue_rules rules;
  cq_chord_follower* follower;
  cq_voice_costs voice_costs; // Of the band's last cue
  cq_ticks played_until[2];   // Just after the last note that we struck, as written. By `of_band`
  cq_waiting_note bass;       // The band's latest bass note, if its `of_band` is set
  cq_frames chord_check;      // When to see that the notes which sound still have the right chord

  cq_cue opening; // The one that awaits a roll, if it has notes
  cq_cue cue;     // Room to read one into
  cq_note_queue waiting;
  cq_sounding_note sounding[CQ_MOST_SOUNDING];
  size_t sounding_count;
} cq_player;

// For a player that is zeroed.
void cq_player_init(cq_player* player, const cq_clock* clock, cq_ring* cues, cq_output* output,
                    cq_chord_follower* follower);

void cq_player_hear(cq_player* player, cq_frames frame, const cq_event* event);

// Does all that is due, after the events of that frame. Returns the next frame with something due.
cq_frames cq_player_play(cq_player* player, cq_frames frame);

// Briefly sounds a note that is placed in the sketch, and ends the one that was previewed before.
void cq_player_preview(cq_player* player, cq_frames frame, uint8_t pitch);

// Sounds an accompanying voice's note until cq_player_let_go, or any event that ends a cue's notes.
void cq_player_hold(cq_player* player, cq_frames frame, cq_key_id key, uint8_t velocity);

// Ends the held notes: those that clash with the pitch `against`, or with NULL all of them.
void cq_player_let_go(cq_player* player, cq_frames frame, const uint8_t* against);

size_t cq_player_held_count(const cq_player* player);

// Whether a phrase is under way, or one that never yields is about to be.
bool cq_player_is_playing(cq_player* player, cq_frames frame);

#endif
