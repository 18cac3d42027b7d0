#include "plugin/realtime/keys.h"

#include <lv2/midi/midi.h>

static cq_midi read_controller(uint8_t channel, uint8_t controller, uint8_t value)
{
  switch (controller) {
  case LV2_MIDI_CTL_SUSTAIN:
    return (cq_midi){CQ_MIDI_PEDAL, channel, 0, value};
  case LV2_MIDI_CTL_RESET_CONTROLLERS:
    return (cq_midi){CQ_MIDI_PEDAL, channel, 0, 0};
  case LV2_MIDI_CTL_ALL_SOUNDS_OFF:
  case LV2_MIDI_CTL_ALL_NOTES_OFF:
    return (cq_midi){CQ_MIDI_ALL_OFF, channel, 0, 0};
  default:
    return (cq_midi){.kind = CQ_MIDI_OTHER};
  }
}

cq_midi cq_midi_read(const uint8_t* bytes, size_t size)
{
  if (size < 3 || bytes[1] > INT8_MAX || bytes[2] > INT8_MAX) {
    return (cq_midi){.kind = CQ_MIDI_OTHER};
  }
  const uint8_t channel = bytes[0] % CQ_CHANNELS;
  switch (bytes[0] - channel) {
  case LV2_MIDI_MSG_NOTE_ON:
    return (cq_midi){bytes[2] ? CQ_MIDI_KEY_DOWN : CQ_MIDI_KEY_UP, channel, bytes[1], bytes[2]};
  case LV2_MIDI_MSG_NOTE_OFF:
    return (cq_midi){CQ_MIDI_KEY_UP, channel, bytes[1], bytes[2]};
  case LV2_MIDI_MSG_CONTROLLER:
    return read_controller(channel, bytes[1], bytes[2]);
  default:
    return (cq_midi){.kind = CQ_MIDI_OTHER};
  }
}

bool cq_keys_has(const cq_keys* keys, cq_key_id key)
{
  return keys->words[key / 64] >> (key % 64) & 1U;
}

void cq_keys_set(cq_keys* keys, cq_key_id key, bool member)
{
  const uint64_t bit = UINT64_C(1) << (key % 64);
  uint64_t* word = &keys->words[key / 64];
  *word = member ? *word | bit : *word & ~bit;
}

cq_key_id cq_keys_next(const cq_keys* keys, unsigned key)
{
  for (; key < CQ_KEY_IDS; key += 64 - key % 64) {
    const uint64_t rest = keys->words[key / 64] >> (key % 64);
    if (rest) {
      return (cq_key_id)(key + (unsigned)__builtin_ctzll(rest));
    }
  }
  return CQ_KEY_IDS;
}
