// Works out which instrument each channel belongs to, and which instruments are drums.
//
// What the set-up declares always holds. Where it is silent, the playing decides: notes that go
// round the channels, or that each bring their own timbre, are MPE, and a kit is known by its keys.
// It is quick and allocates nothing, so the audio thread follows the player with it too.

#ifndef CQ_INSTRUMENTS_H
#define CQ_INSTRUMENTS_H

#include "consequent/music.h"

// A channel's latest 16 notes, one bit each, the newest lowest.
typedef struct {
  uint16_t heard;
  uint16_t foreign; // No drum of General MIDI, or held as no drum is
  uint16_t kicks;
  uint16_t snares;
  uint16_t cymbals;
  uint16_t timekeepers; // The hi-hat and the ride
  uint16_t clashes;     // Struck with another drum, at an interval that no hand plays so low
  uint16_t ringing;     // Held longer than a pad holds a note
  uint64_t together;    // The pitches below 64 of the latest attack
  uint64_t keys_used;   // Likewise, since its last long rest
  double attack_seconds;
  unsigned against; // Notes since the channel's last long rest that spoke against a kit
} cq_kit_evidence;

// The latest notes, for as long as each has taken a new channel as MPE would.
typedef struct {
  unsigned notes;
  unsigned attacks;
  uint8_t highest; // Channel
} cq_channel_run;

// Starts zeroed. All but `setup` is private.
typedef struct {
  cq_setup setup; // What was declared, with what the playing has shown since
  cq_channel_run rotating;
  cq_channel_run prepared;
  uint8_t last_channel;
  double last_seconds;
  uint16_t chordal; // The channels that have played a chord, as no member channel does
  uint16_t timbre_sent;
  double timbre_seconds[CQ_CHANNELS];
  cq_kit_evidence kits[CQ_CHANNELS];
} cq_instruments;

// Starts afresh if it declares anything new.
void cq_instruments_declare(cq_instruments* self, cq_setup setup);

// `held` counts the channel's keys that are down, with this one.
void cq_instruments_strike(cq_instruments* self, double seconds, uint8_t channel, uint8_t pitch,
                           size_t held);
void cq_instruments_release(cq_instruments* self, uint8_t channel, double held_seconds);
void cq_instruments_express(cq_instruments* self, double seconds, cq_expression expression);

// Whether the next few notes may well change what `setup` says of a channel.
bool cq_instruments_in_doubt(const cq_instruments* self, uint8_t channel);

#endif
