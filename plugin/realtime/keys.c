#include "realtime/keys.h"

// The controllers that MIDI reserves for messages to a whole channel.
enum {
  ALL_SOUND_OFF = 120,
  RESET_ALL_CONTROLLERS = 121,
  ALL_NOTES_OFF = 123,
};

cq_midi cq_midi_read(const uint8_t* bytes, size_t size)
{
  cq_midi midi = {.channel = size ? bytes[0] % CQ_CHANNELS : 0};
  const int type = size ? bytes[0] - midi.channel : 0;
  if (type == CQ_SMF_PROGRAM) {
    midi.kind = CQ_MIDI_PROGRAM;
  } else if (cq_expression_read(bytes, size, &midi.expression)) {
    midi.kind = CQ_MIDI_EXPRESSION;
  }
  if (size < 3 || bytes[1] > INT8_MAX || bytes[2] > INT8_MAX) {
    return midi;
  }
  if (type == CQ_SMF_NOTE_ON || type == CQ_SMF_NOTE_OFF) {
    midi.kind = type == CQ_SMF_NOTE_ON && bytes[2] ? CQ_MIDI_KEY_DOWN : CQ_MIDI_KEY_UP;
    midi.pitch = bytes[1];
    midi.value = bytes[2];
  } else if (type == CQ_SMF_CONTROLLER) {
    midi.controller = bytes[1];
    midi.value = bytes[2];
    if (midi.controller == RESET_ALL_CONTROLLERS) {
      midi.kind = CQ_MIDI_RESET_CONTROLLERS;
    } else if (midi.controller == ALL_SOUND_OFF || midi.controller == ALL_NOTES_OFF) {
      midi.kind = CQ_MIDI_ALL_OFF;
    }
  }
  return midi;
}

cq_key_id cq_keys_next(const cq_keys* keys, unsigned key)
{
  unsigned word = key / 64;
  uint64_t rest = key < CQ_KEY_IDS ? keys->words[word] & UINT64_MAX << key % 64 : 0;
  const uint64_t later = keys->used & UINT64_MAX << word << 1U;
  if (!rest && later) {
    word = (unsigned)__builtin_ctzll(later);
    rest = keys->words[word];
  }
  return rest ? (cq_key_id)(word * 64 + (unsigned)__builtin_ctzll(rest)) : CQ_KEY_IDS;
}

size_t cq_keys_count_on(const cq_keys* keys, uint8_t channel)
{
  size_t count = 0;
  for (unsigned word = channel * 2U; word < channel * 2U + 2; ++word) {
    for (uint64_t rest = keys->words[word]; rest; rest &= rest - 1) {
      ++count;
    }
  }
  return count;
}
