// Turns keys going down and up into notes on a grid: the host's, or the player's own beat.
//
// Notes come out in order of quantised onset, then of pitch, once their length and their pedal are
// known and their onset will no longer be revised. Each has its kind and nuance
// (parts/part_finder.h). Duplicate, orphan and missing note-offs are tolerated; a key struck again
// ends its earlier note. Work and memory are bounded, and only `new` allocates.
//
// On the host's grid a note is revised until its beat is over (quantiser.h), and on the player's
// clock for some seconds (beat/tracker.h). Onsets never run backwards, whatever the clock does.

#ifndef CQ_PERCEPTION_BEAT_TRANSCRIBER_H
#define CQ_PERCEPTION_BEAT_TRANSCRIBER_H

#include "consequent/event.h"

typedef struct cq_transcriber cq_transcriber;

// Starts on the host's grid, in 4/4 at the default tempo with a bar line at 0.
cq_transcriber* cq_transcriber_new(void);
void cq_transcriber_free(cq_transcriber* transcriber);

// To see the notes so far without settling them, flush a copy.
void cq_transcriber_copy(cq_transcriber* to, const cq_transcriber* from);

// With `follow_player` the beat is tracked, and the transport's tempo and metre are a first guess.
// A locate forgets all habits, and the player's tempo too.
void cq_transcriber_set_clock(cq_transcriber* self, cq_moment now, const cq_transport* transport,
                              bool follow_player);

// Take every note that `next` has after each of these three.
void cq_transcriber_key_down(cq_transcriber* self, cq_moment now, uint8_t channel, uint8_t pitch,
                             uint8_t velocity, uint32_t tag);
void cq_transcriber_key_up(cq_transcriber* self, cq_moment now, uint8_t channel, uint8_t pitch);
// Ends the notes that are held and settles all. The tempo is kept as the next first guess.
void cq_transcriber_flush(cq_transcriber* self, cq_moment now);

// Takes a CQ_EVENT_EXPRESSION or a CQ_EVENT_SETUP, and ignores any other.
void cq_transcriber_hear(cq_transcriber* self, const cq_event* event);

bool cq_transcriber_next(cq_transcriber* self, cq_played* played);

// The most notes that wait at once. Past it the oldest is settled as it stands.
enum {
  CQ_TRANSCRIBER_NOTES = 512
};

cq_grid cq_transcriber_grid(const cq_transcriber* self);

#endif
