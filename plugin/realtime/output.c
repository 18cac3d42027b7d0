#include "realtime/output.h"

#include <string.h>

// Keyswitches lie below or above these keys.
enum {
  LOWEST_OF_MUSIC = 36,
  HIGHEST_OF_MUSIC = 108,
};

static void send_move(void* handle, cq_ticks at, cq_expression move);

bool cq_output_init(cq_output* output, cq_shell shell)
{
  output->moves = cq_moves_new(send_move, output);
  output->shell = shell;
  for (unsigned channel = 0; channel < CQ_CHANNELS; ++channel) {
    cq_controllers_init(&output->controllers[channel]);
  }
  return output->moves;
}

void cq_output_go_to(cq_output* output, cq_frames now, uint32_t time)
{
  output->now = now;
  output->time = time;
}

static bool send_bytes(const cq_output* output, const uint8_t* bytes, size_t size)
{
  return output->shell.send_midi(output->shell.handle, output->time, bytes, (uint32_t)size);
}

static bool send(cq_output* output, unsigned status, unsigned first, uint8_t second)
{
  const uint8_t bytes[] = {(uint8_t)status, (uint8_t)first, second};
  return send_bytes(output, bytes, sizeof(bytes));
}

// Returns whether nothing is owed on the key any more.
static bool settle_key(cq_output* output, cq_key_id key)
{
  if (cq_keys_has(&output->owed, key) &&
      !send(output, CQ_SMF_NOTE_OFF + key / CQ_PITCHES, key % CQ_PITCHES, CQ_SMF_PLAIN_RELEASE)) {
    return false;
  }
  cq_keys_set(&output->owed, key, false);
  return true;
}

// A cq_controller_sender.
static bool send_expression(void* output, cq_expression expression)
{
  uint8_t bytes[CQ_CHANNEL_MESSAGE_SIZE];
  const size_t size = cq_expression_write(expression, bytes);
  return send_bytes(output, bytes, size);
}

// Returns whether the instrument now has every controller of the channel where it belongs.
static bool settle_controllers(cq_output* output, uint8_t channel)
{
  return cq_controllers_settle(&output->controllers[channel], channel, send_expression, output);
}

static void notice_keys_up(cq_output* output, uint8_t channel)
{
  if (output->controllers[channel].keys_down && !cq_keys_count_on(&output->held, channel)) {
    cq_controllers_keys_up(&output->controllers[channel], output->now);
  }
}

void cq_output_settle(cq_output* output)
{
  cq_key_id key = cq_keys_next(&output->owed, 0);
  while (key < CQ_KEY_IDS && settle_key(output, key)) {
    key = cq_keys_next(&output->owed, key);
  }
  for (uint8_t channel = 0; channel < (uint8_t)CQ_CHANNELS; ++channel) {
    if (output->controllers[channel].unsettled) {
      settle_controllers(output, channel);
    }
  }
}

// If `owner` has the key, it is taken from it, and we owe its note-off.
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
  for (uint8_t channel = 0; channel < (uint8_t)CQ_CHANNELS; ++channel) {
    notice_keys_up(output, channel);
  }
}

void cq_output_abandon_controllers(cq_output* output)
{
  for (unsigned channel = 0; channel < CQ_CHANNELS; ++channel) {
    cq_controllers_let_go(&output->controllers[channel]);
  }
}

static void press_key(cq_output* output, cq_key_id key, uint16_t pressure)
{
  const cq_expression move = {CQ_KEY_PRESSURE, (uint8_t)(key / CQ_PITCHES), key % CQ_PITCHES,
                              pressure};
  if ((pressure || cq_keys_has(&output->pressed, key)) && send_expression(output, move)) {
    cq_keys_set(&output->pressed, key, pressure > 0);
  }
}

static void end_note(cq_output* output, cq_key_id key)
{
  if (cq_keys_has(&output->struck, key)) {
    press_key(output, key, 0);
    owe(output, &output->struck, key);
    settle_key(output, key);
  }
}

static void end_keyswitch(cq_output* output, cq_articulation* articulation)
{
  if (articulation->held) {
    articulation->held = false;
    end_note(output, articulation->key);
  }
}

void cq_output_release(cq_output* output, cq_key_id key)
{
  end_note(output, key);
  for (size_t i = 0; output->borrowed >> i; ++i) {
    if (output->articulations[i].note == key) {
      end_keyswitch(output, &output->articulations[i]);
    }
  }
}

static bool start_note(cq_output* output, cq_key_id key, uint8_t velocity)
{
  const bool sent = !cq_keys_has(&output->passed, key) && settle_key(output, key) &&
                    send(output, CQ_SMF_NOTE_ON + key / CQ_PITCHES, key % CQ_PITCHES, velocity);
  cq_keys_set(&output->struck, key, sent);
  return sent;
}

// Taps the player's own keyswitch, if ours was another.
static void return_articulation(cq_output* output, uint8_t channel)
{
  cq_articulation* articulation = &output->articulations[channel];
  end_keyswitch(output, articulation);
  if (articulation->ours && articulation->player && articulation->ours != articulation->player) {
    const cq_key_id key = cq_key_id_of(channel, articulation->player - 1);
    start_note(output, key, CQ_SMF_PLAIN_RELEASE);
    end_note(output, key);
  }
  articulation->ours = 0;
}

// The player is about to strike a key, so the instrument gets their keyswitch and controllers back.
static void hand_over(cq_output* output, cq_midi key_down)
{
  if (key_down.pitch < LOWEST_OF_MUSIC || key_down.pitch > HIGHEST_OF_MUSIC) {
    output->articulations[key_down.channel].player = (uint8_t)(key_down.pitch + 1);
    output->articulations[key_down.channel].ours = 0;
  }
  return_articulation(output, key_down.channel);
  cq_moves_forget(output->moves, key_down.channel);
  cq_controllers_note_on(&output->controllers[key_down.channel], output->now);
  settle_controllers(output, key_down.channel);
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

void cq_output_pass(cq_output* output, cq_midi midi, const uint8_t* bytes, uint32_t size)
{
  const cq_key_id key = cq_key_id_of(midi.channel, midi.pitch);
  cq_controllers* controllers = &output->controllers[midi.channel];
  if (midi.kind == CQ_MIDI_KEY_DOWN) {
    cq_output_release(output, key);
    if (!settle_key(output, key)) {
      return;
    }
    hand_over(output, midi);
  }

  const bool sent = send_bytes(output, bytes, size);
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

// A cq_move_sink.
static void send_move(void* handle, cq_ticks at, cq_expression move)
{
  (void)at;
  cq_output* output = handle;
  const cq_key_id key = cq_key_id_of(move.channel, move.pitch);
  if (move.controller != CQ_KEY_PRESSURE) {
    cq_controllers_express(&output->controllers[move.channel], move.controller, move.value);
    settle_controllers(output, move.channel);
  } else if (cq_keys_has(&output->struck, key)) {
    press_key(output, key, move.value);
  }
}

cq_note cq_output_shape(const cq_cue_note* note, const float controls[CQ_CONTROL_COUNT],
                        uint8_t channel)
{
  cq_note shaped = {.onset = note->onset,
                    .length = note->length,
                    .channel = channel,
                    .pitch = note->pitch,
                    .velocity = note->velocity,
                    .member = note->member,
                    .sustain = note->sustain,
                    .nuance = note->nuance};
  // On one channel, the bends of MPE would move each other's notes, and at another range.
  if (note->member && (channel != note->channel || controls[CQ_CONTROL_CHANNEL] > 0)) {
    shaped.member = shaped.nuance.point_count = 0;
  }
  // Another channel has another instrument, which would sound the player's keyswitch as a note.
  if (channel != note->channel || controls[CQ_CONTROL_SHORT_KEY] >= 0 ||
      controls[CQ_CONTROL_LONG_KEY] >= 0) {
    shaped.nuance.keyswitch = 0;
  }
  if (note->kind != CQ_NOTE_DRUM && (note->pitch == (int)controls[CQ_CONTROL_SHORT_KEY] ||
                                     note->pitch == (int)controls[CQ_CONTROL_LONG_KEY])) {
    shaped.kind = CQ_NOTE_SWITCH;
  }
  return shaped;
}

void cq_output_express(cq_output* output, const cq_note* note)
{
  cq_articulation* articulation = &output->articulations[note->channel];
  output->borrowed |= 1U << note->channel | 1U << cq_note_played_channel(note);
  const uint8_t keyswitch = note->nuance.keyswitch;
  if (keyswitch && keyswitch != articulation->ours &&
      !output->controllers[note->channel].keys_down) {
    end_keyswitch(output, articulation);
    articulation->key = cq_key_id_of(note->channel, keyswitch - 1);
    articulation->note = cq_key_id_of(cq_note_played_channel(note), note->pitch);
    articulation->held = start_note(output, articulation->key, note->velocity);
    articulation->ours = articulation->held ? keyswitch : 0;
  }
  cq_moves_advance(output->moves, cq_note_start(note));
  cq_moves_strike(output->moves, note);
}

cq_ticks cq_output_move(cq_output* output, cq_ticks now)
{
  return output->borrowed ? cq_moves_advance(output->moves, now) : CQ_NEVER;
}

bool cq_output_strike(cq_output* output, cq_key_id key, uint8_t velocity)
{
  const uint8_t channel = (uint8_t)(key / CQ_PITCHES);
  end_note(output, key);
  if (cq_keys_has(&output->shared, key)) {
    owe(output, &output->passed, key);
  }
  if (cq_keys_has(&output->passed, key) || !settle_key(output, key)) {
    return false;
  }
  output->borrowed |= 1U << channel;
  cq_controllers_prepare(&output->controllers[channel]);
  press_key(output, key, 0);
  return settle_controllers(output, channel) && start_note(output, key, velocity);
}

void cq_output_choose_program(cq_output* output, uint8_t channel, uint8_t program)
{
  const uint8_t bytes[] = {(uint8_t)(CQ_SMF_PROGRAM + channel), (uint8_t)(program - 1)};
  if (!program ||
      (program != output->programs[channel] && send_bytes(output, bytes, sizeof(bytes)))) {
    output->programs[channel] = program;
  }
}

void cq_output_change_program(cq_output* output, uint8_t program)
{
  memset(output->keyswitches, 0, sizeof(output->keyswitches));
  for (uint8_t channel = 0; channel < (uint8_t)CQ_CHANNELS; ++channel) {
    if (output->programs[channel]) {
      cq_output_choose_program(output, channel, program);
    }
  }
}

void cq_output_remember_keyswitch(cq_output* output, uint8_t channel, uint8_t pitch)
{
  output->keyswitches[channel] = (uint8_t)(pitch + 1);
}

void cq_output_forget_sounds(cq_output* output)
{
  memset(output->programs, 0, sizeof(output->programs));
  memset(output->keyswitches, 0, sizeof(output->keyswitches));
}

void cq_output_return_controllers(cq_output* output)
{
  for (uint8_t channel = 0; output->borrowed >> channel; ++channel) {
    // Our keyswitch is still down if its note could not be struck.
    end_keyswitch(output, &output->articulations[channel]);
    if (output->borrowed >> channel & 1U && !cq_keys_count_on(&output->struck, channel)) {
      output->borrowed &= ~(1U << channel);
      return_articulation(output, channel);
      cq_moves_forget(output->moves, channel);
      cq_controllers_give_back(&output->controllers[channel]);
      settle_controllers(output, channel);
    }
  }
}
