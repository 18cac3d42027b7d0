// A set of keys over all channels, and the MIDI messages that move keys and pedals.

#ifndef CQ_REALTIME_KEYS_H
#define CQ_REALTIME_KEYS_H

#include "consequent/midi.h"

#include <stddef.h>

// A channel and a pitch as one number.
typedef uint16_t cq_key_id;

enum {
  CQ_KEY_IDS = CQ_CHANNELS * CQ_PITCHES,
};

// Starts zeroed.
typedef struct {
  uint64_t words[CQ_KEY_IDS / 64];
  uint64_t used; // A bit for each word that is not 0, so that a search need not look at them all
} cq_keys;

typedef enum {
  CQ_MIDI_OTHER,
  CQ_MIDI_KEY_DOWN,
  CQ_MIDI_KEY_UP,
  CQ_MIDI_EXPRESSION,
  CQ_MIDI_RESET_CONTROLLERS,
  CQ_MIDI_ALL_OFF,
  CQ_MIDI_PROGRAM,
} cq_midi_kind;

typedef struct {
  cq_midi_kind kind;
  uint8_t channel;
  uint8_t pitch;
  uint8_t value;      // Of the velocity or the controller
  uint8_t controller; // Its number, or 0 for any other message
  cq_expression expression;
} cq_midi;

cq_midi cq_midi_read(const uint8_t* bytes, size_t size);

static inline cq_key_id cq_key_id_of(uint8_t channel, uint8_t pitch)
{
  return (cq_key_id)(channel * CQ_PITCHES + pitch);
}

static inline bool cq_keys_has(const cq_keys* keys, cq_key_id key)
{
  return keys->words[key / 64] >> (key % 64) & 1U;
}

static inline void cq_keys_set(cq_keys* keys, cq_key_id key, bool member)
{
  const uint64_t bit = UINT64_C(1) << (key % 64);
  uint64_t* word = &keys->words[key / 64];
  *word = member ? *word | bit : *word & ~bit;
  keys->used = (keys->used & ~(UINT64_C(1) << key / 64)) | (uint64_t)(*word != 0) << key / 64;
}

size_t cq_keys_count_on(const cq_keys* keys, uint8_t channel);

// The first member from `key` on, or CQ_KEY_IDS.
cq_key_id cq_keys_next(const cq_keys* keys, unsigned key);

#endif
