// Separates notes into voices (Maxwell 2014, section 4.2.1).
//
// A step in listening: fills in `voice`, `voice_start` and `under_chord`. Notes within 40 ms of
// each other form an onset group; each channel's groups are sorted into strands; and a strand is a
// voice, but for where it lies under the top of a chord. Drums are one voice. A chord's top note
// carries its `voice_start`. A note waits for two seconds, or for the next if nothing is in doubt.

#ifndef CQ_PERCEPTION_VOICES_VOICE_FINDER_H
#define CQ_PERCEPTION_VOICES_VOICE_FINDER_H

#include "perception/heard_queue.h"
#include "perception/voices/hand_chords.h"
#include "perception/voices/strand_search.h"

typedef struct {
  cq_strand_search search;
  cq_hand_chords chords;
  uint32_t settled;           // The search's number for the oldest unsettled note
  uint8_t voices[CQ_STRANDS]; // Each strand's voice plus one, or 0
  uint8_t tops[CQ_STRANDS];   // The strand that each one's last note lay under, or itself
  bool starting[CQ_STRANDS];  // Its voice begins anew, under the number of one that has ended
} cq_voice_player;

// What is kept beside a note in the queue.
typedef struct {
  cq_strike strike;
  uint8_t group_size; // At a group's first note
  uint8_t above;      // The place in the queue of the note that this one joins, or its own
  uint8_t rank;       // Among its player's notes in the group that join no other, from the top
} cq_voice_place;

typedef struct {
  cq_heard_queue queue;
  cq_voice_place places[CQ_HEARD_QUEUE_SIZE];
  uint32_t grouped; // Notes from this number on are the open group
  double clock;     // Milliseconds at the last note's onset
  uint32_t onset;   // Of the last group
  cq_figures figures;
  uint32_t voice_used[CQ_MOST_VOICES]; // When each voice last sounded, by `uses`, or 0
  uint32_t uses;
  uint16_t channels; // A bit for each player that has been set up
  cq_voice_player players[CQ_CHANNELS];
} cq_voice_finder;

void cq_voice_finder_init(cq_voice_finder* finder);

// Copies only the players that have been heard.
void cq_voice_finder_copy(cq_voice_finder* to, const cq_voice_finder* from);

// Take every note that `next` has after each of these two.
void cq_voice_finder_hear(cq_voice_finder* finder, const cq_heard* heard);
void cq_voice_finder_flush(cq_voice_finder* finder);

bool cq_voice_finder_next(cq_voice_finder* finder, cq_heard* heard);

#endif
