// Separates notes into voices (Maxwell 2014, section 4.2.1), and fills in `voice`, `voice_start`
// and `under_chord`.
//
// Notes within 40 ms of each other form an onset group, and each channel's groups are sorted into
// strands. A strand is a voice, except where it lies under the top note of a chord. Drums are one
// voice. A note waits for two seconds, or only for the next note if nothing is in doubt.
//
// A finger is one of a channel's ten slots for strands. It need not be the finger that played.

#ifndef CQ_PERCEPTION_VOICES_VOICE_FINDER_H
#define CQ_PERCEPTION_VOICES_VOICE_FINDER_H

#include "perception/heard_queue.h"
#include "perception/voices/hand_chords.h"
#include "perception/voices/strand_search.h"

// One channel. The arrays go by finger.
typedef struct {
  cq_strand_search search;
  cq_hand_chords chords;
  uint32_t settled;           // The search's number for the oldest unsettled note
  uint8_t voices[CQ_STRANDS]; // The voice plus one, or 0
  uint8_t tops[CQ_STRANDS];   // The finger at the top of its last chord, or itself
  bool starting[CQ_STRANDS];  // Its next note starts a voice, under the number of one that ended
} cq_voice_player;

// The notes of one channel and onset that get a strand each.
typedef struct {
  cq_onset_group group;
  uint8_t places[CQ_STRANDS]; // In the queue
  uint8_t channel;
  uint32_t number;  // The search's number for the top note
  uint32_t settles; // Once these notes are settled, so are all in the queue before this one
} cq_waiting_group;

typedef struct {
  cq_heard_queue queue;
  uint8_t leaders[CQ_HEARD_QUEUE_SIZE]; // The place of the note whose voice each takes, or its own
  cq_waiting_group groups[CQ_HEARD_QUEUE_SIZE];
  uint32_t oldest_group;
  uint32_t next_group;
  uint32_t grouped; // Notes from this number on belong to the latest onset, which may yet grow
  double clock;     // Milliseconds at the last note's onset
  uint32_t onset;   // Of the latest group
  cq_figures figures;
  uint32_t voice_used[CQ_MOST_VOICES]; // When each voice last sounded, by `uses`, or 0
  uint32_t uses;
  cq_voice_player players[CQ_CHANNELS];
} cq_voice_finder;

void cq_voice_finder_hear(cq_voice_finder* finder, const cq_heard* heard);
void cq_voice_finder_flush(cq_voice_finder* finder);

#endif
