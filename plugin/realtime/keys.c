#include "realtime/keys.h"

#include <lv2/midi/midi.h>

static cq_midi read_controller(uint8_t channel, uint8_t controller, uint8_t value)
{
  cq_midi midi = {.channel = channel, .value = value, .controller = controller};
  if (controller == LV2_MIDI_CTL_SUSTAIN || controller == LV2_MIDI_CTL_RESET_CONTROLLERS) {
    midi.kind = CQ_MIDI_PEDAL;
    midi.value = controller == LV2_MIDI_CTL_SUSTAIN ? value : 0;
  } else if (controller == LV2_MIDI_CTL_ALL_SOUNDS_OFF ||
             controller == LV2_MIDI_CTL_ALL_NOTES_OFF) {
    midi.kind = CQ_MIDI_ALL_OFF;
  }
  return midi;
}

cq_midi cq_midi_read(const uint8_t* bytes, size_t size)
{
  const uint8_t channel = size ? bytes[0] % CQ_CHANNELS : 0;
  const int type = size ? bytes[0] - channel : 0;
  if (type == LV2_MIDI_MSG_PGM_CHANGE) {
    return (cq_midi){.kind = CQ_MIDI_PROGRAM, .channel = channel};
  }
  if (size < 3 || bytes[1] > INT8_MAX || bytes[2] > INT8_MAX) {
    return (cq_midi){.kind = CQ_MIDI_OTHER};
  }
  if (type == LV2_MIDI_MSG_NOTE_ON || type == LV2_MIDI_MSG_NOTE_OFF) {
    const bool down = type == LV2_MIDI_MSG_NOTE_ON && bytes[2];
    return (cq_midi){down ? CQ_MIDI_KEY_DOWN : CQ_MIDI_KEY_UP, channel, bytes[1], bytes[2], 0};
  }
  return type == LV2_MIDI_MSG_CONTROLLER ? read_controller(channel, bytes[1], bytes[2])
                                         : (cq_midi){.kind = CQ_MIDI_OTHER};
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
