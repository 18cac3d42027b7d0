// Which keys the player holds, and how long the gaps between their notes have been.

#ifndef CQ_PARTNER_HANDS_H
#define CQ_PARTNER_HANDS_H

#include "consequent/music.h"

// Starts zeroed.
typedef struct {
  bool down[CQ_CHANNELS][CQ_PITCHES];
  unsigned held;
  bool has_played;
  cq_moment lifted; // When the last key came up
  double gaps_seconds[4];
  unsigned gap_count;
} cq_hands;

// A silence of `rest_seconds` or more is a rest, not a gap between two notes of a phrase.
void cq_hands_press(cq_hands* hands, cq_moment now, uint8_t channel, uint8_t pitch,
                    double rest_seconds);
void cq_hands_release(cq_hands* hands, cq_moment now, uint8_t channel, uint8_t pitch);
void cq_hands_release_all(cq_hands* hands, cq_moment now);

// Only the keys that are down are still known.
void cq_hands_forget(cq_hands* hands);

// To judge by the latest gaps, a silence no longer than this is only staccato.
double cq_hands_gap_seconds(const cq_hands* hands);

#endif
