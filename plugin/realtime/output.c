#include "realtime/output.h"

#include "realtime/path_box.h"
#include "realtime/words.h"

#include <lv2/midi/midi.h>

#include <string.h>

// MIDI's release velocity for a keyboard that senses none.
static const uint8_t plain_release = 64;

void cq_output_init(cq_output* output, const cq_urids* urids)
{
  output->urids = urids;
  for (unsigned channel = 0; channel < CQ_CHANNELS; ++channel) {
    cq_controllers_init(&output->controllers[channel]);
  }
}

void cq_output_begin(cq_output* output, LV2_Atom_Sequence* sequence)
{
  output->sequence = sequence;
  output->capacity = sequence->atom.size;
  output->time = 0;
  sequence->atom.type = output->urids->atom_sequence;
  sequence->atom.size = 0;
  if (output->capacity >= sizeof(sequence->body)) {
    sequence->atom.size = sizeof(sequence->body);
    sequence->body = (LV2_Atom_Sequence_Body){0, 0};
  }
}

static bool append(cq_output* output, LV2_URID type, const void* body, uint32_t size)
{
  // Some hosts count the sequence's own header in its capacity, so leave room for it.
  LV2_Atom_Sequence* sequence = output->sequence;
  const uint64_t needed = sizeof(LV2_Atom_Event) + ((uint64_t)size + 7) / 8 * 8;
  const size_t used = sizeof(LV2_Atom) + sequence->atom.size;
  if (used + needed > output->capacity) {
    return false;
  }
  LV2_Atom_Event* event = (LV2_Atom_Event*)((uint8_t*)sequence + used);
  *event = (LV2_Atom_Event){.time.frames = output->time, .body = {size, type}};
  memcpy(event + 1, body, size);
  sequence->atom.size += (uint32_t)needed;
  return true;
}

static bool send(cq_output* output, unsigned status, unsigned first, uint8_t second)
{
  const uint8_t bytes[] = {(uint8_t)status, (uint8_t)first, second};
  return append(output, output->urids->midi_event, bytes, sizeof(bytes));
}

// Returns whether nothing is owed on the key any more.
static bool settle_key(cq_output* output, cq_key_id key)
{
  if (cq_keys_has(&output->owed, key) &&
      !send(output, LV2_MIDI_MSG_NOTE_OFF + key / CQ_PITCHES, key % CQ_PITCHES, plain_release)) {
    return false;
  }
  cq_keys_set(&output->owed, key, false);
  return true;
}

static bool send_expression(cq_output* output, cq_expression expression)
{
  uint8_t bytes[CQ_CHANNEL_MESSAGE_SIZE];
  const size_t size = cq_expression_write(expression, bytes);
  return append(output, output->urids->midi_event, bytes, (uint32_t)size);
}

// Returns whether the instrument now has every controller of the channel where it belongs.
static bool settle_controllers(cq_output* output, uint8_t channel)
{
  cq_controllers* controllers = &output->controllers[channel];
  if (controllers->owes_pedal_lift) {
    if (!send_expression(output, (cq_expression){CQ_SUSTAIN, channel, 0, 0})) {
      return false;
    }
    controllers->each[CQ_SUSTAIN].sent = 0;
    controllers->owes_pedal_lift = false;
  }
  for (cq_controller id = 0; id < CQ_CONTROLLER_COUNT; ++id) {
    const uint16_t value = cq_controllers_wanted(controllers, id);
    if (value != controllers->each[id].sent &&
        !send_expression(output, (cq_expression){(uint8_t)id, channel, 0, value})) {
      return false;
    }
    controllers->each[id].sent = value;
  }
  return true;
}

static bool has_key_on(const cq_keys* keys, uint8_t channel)
{
  return cq_keys_next(keys, cq_key_id_of(channel, 0)) / CQ_PITCHES == channel;
}

static void notice_keys_up(cq_output* output, uint8_t channel)
{
  if (output->controllers[channel].keys_down && !has_key_on(&output->held, channel)) {
    cq_controllers_keys_up(&output->controllers[channel], output->now);
  }
}

void cq_output_settle(cq_output* output)
{
  cq_key_id key = cq_keys_next(&output->owed, 0);
  while (key < CQ_KEY_IDS && settle_key(output, key)) {
    key = cq_keys_next(&output->owed, key);
  }
  for (uint8_t channel = 0; channel < CQ_CHANNELS; ++channel) {
    settle_controllers(output, channel);
  }
}

static void owe(cq_output* output, cq_keys* owner, cq_key_id key)
{
  if (cq_keys_has(owner, key)) {
    cq_keys_set(owner, key, false);
    cq_keys_set(&output->held, key, false);
    cq_keys_set(&output->owed, key, true);
  }
}

// Abandons the player's keys from `first` up to `end`.
static void abandon(cq_output* output, unsigned first, unsigned end)
{
  for (unsigned key = cq_keys_next(&output->passed, first); key < end;
       key = cq_keys_next(&output->passed, key)) {
    owe(output, &output->passed, (cq_key_id)key);
  }
}

void cq_output_abandon_keys(cq_output* output)
{
  abandon(output, 0, CQ_KEY_IDS);
  for (uint8_t channel = 0; channel < CQ_CHANNELS; ++channel) {
    notice_keys_up(output, channel);
  }
}

void cq_output_abandon_controllers(cq_output* output)
{
  for (unsigned channel = 0; channel < CQ_CHANNELS; ++channel) {
    cq_controllers_let_go(&output->controllers[channel]);
  }
}

void cq_output_release(cq_output* output, cq_key_id key)
{
  if (cq_keys_has(&output->struck, key)) {
    owe(output, &output->struck, key);
    settle_key(output, key);
  }
}

// Keeps track of one of the player's controllers.
static void note_expression(cq_output* output, cq_expression expression, bool sent)
{
  if (expression.controller != CQ_KEY_PRESSURE) {
    cq_controllers_move(&output->controllers[expression.channel], output->now,
                        expression.controller, expression.value, sent);
  } else if (sent) {
    cq_keys_set(&output->pressed, cq_key_id_of(expression.channel, expression.pitch),
                expression.value > 0);
  }
}

void cq_output_pass(cq_output* output, const uint8_t* bytes, uint32_t size)
{
  const cq_midi midi = cq_midi_read(bytes, size);
  const cq_key_id key = cq_key_id_of(midi.channel, midi.pitch);
  cq_controllers* controllers = &output->controllers[midi.channel];
  if (midi.kind == CQ_MIDI_KEY_DOWN) {
    cq_output_release(output, key);
    if (!settle_key(output, key)) {
      return;
    }
    cq_controllers_note_on(controllers, output->now);
    settle_controllers(output, midi.channel);
  }

  const bool sent = append(output, output->urids->midi_event, bytes, size);
  if (midi.kind == CQ_MIDI_KEY_DOWN && sent) {
    cq_keys_set(&output->passed, key, true);
    cq_keys_set(&output->held, key, true);
    cq_keys_set(&output->shared, key, false);
  } else if (midi.kind == CQ_MIDI_KEY_UP) {
    owe(output, &output->passed, key);
    if (sent) {
      cq_keys_set(&output->owed, key, false);
      cq_keys_set(&output->struck, key, false);
    }
  } else if (midi.kind == CQ_MIDI_EXPRESSION) {
    note_expression(output, midi.expression, sent);
  } else if (midi.kind == CQ_MIDI_RESET_CONTROLLERS) {
    cq_controllers_reset(controllers, output->now, sent);
  } else if (midi.kind == CQ_MIDI_ALL_OFF) {
    abandon(output, key, key + CQ_PITCHES);
  } else if (midi.kind == CQ_MIDI_PROGRAM) {
    output->programs[midi.channel] = 0;
  }
  notice_keys_up(output, midi.channel);
}

void cq_output_lose_key(cq_output* output, cq_key_id key, bool is_pad)
{
  cq_keys_set(&output->shared, key, is_pad);
  cq_keys_set(&output->held, key, false);
  notice_keys_up(output, (uint8_t)(key / CQ_PITCHES));
}

bool cq_output_strike(cq_output* output, cq_key_id key, uint8_t velocity)
{
  const uint8_t channel = (uint8_t)(key / CQ_PITCHES);
  const uint8_t pitch = key % CQ_PITCHES;
  cq_output_release(output, key);
  if (cq_keys_has(&output->shared, key)) {
    owe(output, &output->passed, key);
  }
  if (cq_keys_has(&output->passed, key) || !settle_key(output, key)) {
    return false;
  }
  cq_controllers_prepare(&output->controllers[channel]);
  if (cq_keys_has(&output->pressed, key) &&
      send_expression(output, (cq_expression){CQ_KEY_PRESSURE, channel, pitch, 0})) {
    cq_keys_set(&output->pressed, key, false);
  }
  const bool sent = settle_controllers(output, channel) &&
                    send(output, LV2_MIDI_MSG_NOTE_ON + channel, pitch, velocity);
  cq_keys_set(&output->struck, key, sent);
  return sent;
}

void cq_output_choose_program(cq_output* output, uint8_t channel, uint8_t program)
{
  const uint8_t bytes[] = {(uint8_t)(LV2_MIDI_MSG_PGM_CHANGE + channel), (uint8_t)(program - 1)};
  if (!program || (program != output->programs[channel] &&
                   append(output, output->urids->midi_event, bytes, sizeof(bytes)))) {
    output->programs[channel] = program;
  }
}

void cq_output_return_controllers(cq_output* output)
{
  for (uint8_t channel = 0; channel < CQ_CHANNELS; ++channel) {
    if (output->controllers[channel].lent && !has_key_on(&output->struck, channel)) {
      cq_controllers_give_back(&output->controllers[channel]);
      settle_controllers(output, channel);
    }
  }
}

bool cq_output_has_room_to_spare(const cq_output* output, size_t size)
{
  return output->sequence->atom.size + size <= output->capacity / 2;
}

bool cq_output_show(cq_output* output, const void* body, uint32_t size)
{
  return append(output, output->urids->atom_object, body, size);
}

bool cq_output_notify(cq_output* output, LV2_URID type)
{
  const LV2_Atom_Object_Body body = {0, type};
  return cq_output_show(output, &body, sizeof(body));
}

bool cq_output_show_text(cq_output* output, LV2_URID key, LV2_URID type, const char* text)
{
  const cq_urids* urids = output->urids;
  typedef struct {
    LV2_Atom_Object_Body object;
    LV2_Atom_Property_Body property;
    LV2_URID key[2]; // With its padding
    LV2_Atom_Property_Body value;
    char text[sizeof(cq_path)];
  } message;
  message set = {
      .object = {0, urids->patch_set},
      .property = {urids->patch_property, 0, {sizeof(LV2_URID), urids->atom_urid}},
      .key = {key},
      .value = {urids->patch_value, 0, {0, type}},
  };
  do {
    set.text[set.value.value.size] = text[set.value.value.size];
  } while (text[set.value.value.size++]);
  const uint32_t size = (uint32_t)offsetof(message, text) + (set.value.value.size + 7) / 8 * 8;
  return cq_output_show(output, &set, size);
}

bool cq_output_show_gesture(cq_output* output, const cq_gesture* gesture)
{
  char text[CQ_GESTURE_TEXT_SIZE];
  cq_gesture_write(gesture, text);
  return cq_output_show_text(output, output->urids->cq_gesture, output->urids->atom_string, text);
}
