#include "realtime/keyboard.h"

#include "consequent/base.h"

// Keys that go down this close together are one chord.
static const double spread_seconds = 0.0703;

// A key of the old chord that comes up this soon after a new chord is struck is no part of that.
static const double overlap_seconds = 0.2503;

// A sequencer's repeated notes may overlap by this much. After it, we take a note-off to be lost.
static const double repeat_seconds = 0.1009;

// Two note-ons of one key that are this close are one note, sent twice by a layer or a MIDI merge.
static const double duplicate_seconds = 0.0103;

// The two messages of a panic come within this long of each other.
static const double panic_seconds = 0.0503;

static bool steers(const cq_keyboard* keyboard, const float* controls, cq_midi midi)
{
  return midi.channel + 1 == (int)controls[CQ_CONTROL_STEER_CHANNEL] ||
         (midi.pitch < (int)controls[CQ_CONTROL_SPLIT] &&
          !cq_setup_is_drums(keyboard->instruments.setup, midi.channel));
}

static cq_meaning press(cq_keyboard* keyboard, const float* controls, double seconds, cq_midi midi)
{
  const cq_key_id key = cq_key_id_of(midi.channel, midi.pitch);
  const bool enabled = controls[CQ_CONTROL_ENABLED] > 0;
  const cq_meaning as_switch = {
      .triggers = enabled && midi.pitch == (int)controls[CQ_CONTROL_TRIGGER_KEY],
      .interrupts = enabled && midi.pitch == (int)controls[CQ_CONTROL_INTERRUPT_KEY],
  };
  const bool switches = as_switch.triggers || as_switch.interrupts;
  const bool steering = !switches && steers(keyboard, controls, midi);
  if (steering) {
    cq_keys_set(&keyboard->held, key, false);
    if (seconds - keyboard->struck_seconds > spread_seconds) {
      keyboard->chord = keyboard->older = keyboard->held;
    }
    keyboard->struck_seconds = seconds;
    cq_keys_set(&keyboard->older, key, false);
    cq_keys_set(&keyboard->chord, key, true);
  }
  const bool unended = cq_keys_has(&keyboard->carried, key);
  if (unended) {
    cq_keys_set(&keyboard->unended, key, true);
    cq_keys_set(&keyboard->carried, key, false);
  }
  const bool doubled = cq_keys_has(&keyboard->down, key) && !unended;
  const bool duplicate = doubled && seconds - keyboard->down_seconds[key] < duplicate_seconds;
  const bool heard = !switches && !steering && !duplicate;
  if (!duplicate) {
    keyboard->down_seconds[key] = seconds;
    cq_keys_set(&keyboard->doubled, key, doubled);
  }
  if (heard) {
    cq_lost_keys_press(&keyboard->played, key, seconds, unended);
    cq_instruments_strike(&keyboard->instruments, seconds, midi.channel, midi.pitch,
                          cq_keys_count_on(&keyboard->played.down, midi.channel));
  }
  cq_keys_set(&keyboard->down, key, true);
  cq_keys_set(&keyboard->held, key, steering);
  cq_keys_set(&keyboard->switches, key, switches);
  return switches ? as_switch : (cq_meaning){.heard = heard, .passes = true};
}

// Any release counts as heard, since the feed leaves out those of keys that the engine never knew.
static cq_meaning release(cq_keyboard* keyboard, double seconds, cq_midi midi)
{
  const cq_key_id key = cq_key_id_of(midi.channel, midi.pitch);
  const bool switched = cq_keys_has(&keyboard->switches, key);
  const bool of_earlier_note = cq_keys_has(&keyboard->doubled, key) &&
                               seconds - keyboard->down_seconds[key] < repeat_seconds;
  cq_lost_keys_release(&keyboard->played, key, seconds, of_earlier_note);
  cq_keys_set(&keyboard->doubled, key, false);
  if (of_earlier_note) {
    return (cq_meaning){.passes = !switched};
  }
  if (cq_keys_has(&keyboard->down, key)) {
    cq_instruments_release(&keyboard->instruments, midi.channel,
                           seconds - keyboard->down_seconds[key]);
  }
  cq_keys_set(&keyboard->down, key, false);
  cq_keys_set(&keyboard->carried, key, false);
  if (cq_keys_has(&keyboard->older, key) && seconds - keyboard->struck_seconds < overlap_seconds) {
    cq_keys_set(&keyboard->chord, key, false);
  }
  cq_keys_set(&keyboard->held, key, false);
  cq_keys_set(&keyboard->switches, key, false);
  return (cq_meaning){.heard = true, .passes = !switched};
}

cq_meaning cq_keyboard_take(cq_keyboard* keyboard, const float controls[CQ_CONTROL_COUNT],
                            double seconds, cq_midi midi)
{
  if (midi.kind == CQ_MIDI_KEY_DOWN) {
    return press(keyboard, controls, seconds, midi);
  }
  if (midi.kind == CQ_MIDI_KEY_UP) {
    return release(keyboard, seconds, midi);
  }
  if (midi.kind == CQ_MIDI_ALL_OFF) {
    const bool panics = keyboard->all_off.controller &&
                        keyboard->all_off.controller != midi.controller &&
                        seconds - keyboard->all_off.seconds < panic_seconds;
    keyboard->all_off.controller = midi.controller;
    keyboard->all_off.seconds = seconds;
    return (cq_meaning){.passes = true, .panics = panics};
  }
  if (midi.kind == CQ_MIDI_EXPRESSION) {
    cq_instruments_express(&keyboard->instruments, seconds, midi.expression);
  }
  const cq_key_id pedal = cq_key_id_of(midi.channel, midi.controller);
  const bool down = midi.controller && midi.value >= CQ_PEDAL_DOWN;
  const bool pressed =
      down && !cq_keys_has(&keyboard->controllers, pedal) && controls[CQ_CONTROL_ENABLED] > 0;
  cq_keys_set(&keyboard->controllers, pedal, down);
  const bool is_switch =
      midi.controller && (midi.controller == (int)controls[CQ_CONTROL_TRIGGER_CC] ||
                          midi.controller == (int)controls[CQ_CONTROL_INTERRUPT_CC]);
  return (cq_meaning){
      .expresses =
          midi.kind == CQ_MIDI_EXPRESSION && midi.expression.controller < CQ_VOLUME && !is_switch,
      .passes = true,
      .triggers = pressed && midi.controller == (int)controls[CQ_CONTROL_TRIGGER_CC],
      .interrupts = pressed && midi.controller == (int)controls[CQ_CONTROL_INTERRUPT_CC],
  };
}

bool cq_keyboard_next_lost(cq_keyboard* keyboard, const float controls[CQ_CONTROL_COUNT],
                           double seconds, cq_midi coming, cq_lost_key* lost)
{
  const bool pressing = coming.kind == CQ_MIDI_KEY_DOWN && !steers(keyboard, controls, coming);
  if (!cq_lost_keys_next(&keyboard->played, seconds, pressing, lost)) {
    return false;
  }
  cq_keys_set(&keyboard->down, lost->key, false);
  cq_keys_set(&keyboard->doubled, lost->key, false);
  return true;
}

cq_setup cq_keyboard_declare(cq_keyboard* keyboard, cq_setup declared)
{
  cq_instruments_declare(&keyboard->instruments, declared);
  return keyboard->instruments.setup;
}

static bool has_several(const cq_keys* keys)
{
  const unsigned first = cq_keys_next(keys, 0);
  return first < CQ_KEY_IDS && cq_keys_next(keys, first + 1) < CQ_KEY_IDS;
}

cq_steering_keys cq_keyboard_chord(const cq_keyboard* keyboard)
{
  // One key that is left of a chord has most likely lost its note-off.
  const bool is_held = has_several(&keyboard->chord)
                           ? has_several(&keyboard->held)
                           : cq_keys_next(&keyboard->held, 0) < CQ_KEY_IDS;
  cq_steering_keys chord = {.held = is_held};
  for (unsigned key = cq_keys_next(&keyboard->chord, 0); key < CQ_KEY_IDS;
       key = cq_keys_next(&keyboard->chord, key + 1)) {
    const uint8_t pitch = key % CQ_PITCHES;
    chord.lowest = chord.classes ? CQ_MIN(chord.lowest, pitch) : pitch;
    chord.classes |= (uint16_t)(1U << pitch % 12U);
  }
  return chord;
}

void cq_keyboard_let_go(cq_keyboard* keyboard)
{
  keyboard->held = keyboard->older = keyboard->down = keyboard->doubled = (cq_keys){0};
  keyboard->carried = keyboard->unended = (cq_keys){0};
  cq_lost_keys_forget(&keyboard->played, &keyboard->played.down);
}

cq_keys cq_keyboard_wrap(cq_keyboard* keyboard)
{
  cq_keys ended = {0};
  for (cq_key_id key = cq_keys_next(&keyboard->down, 0); key < (cq_key_id)CQ_KEY_IDS;
       key = cq_keys_next(&keyboard->down, key + 1U)) {
    const bool steering = cq_keys_has(&keyboard->held, key);
    const bool ends = !steering && cq_keys_has(&keyboard->unended, key);
    cq_keys_set(&ended, key, ends);
    cq_keys_set(&keyboard->down, key, !steering && !ends);
  }
  cq_lost_keys_forget(&keyboard->played, &ended);
  keyboard->carried = keyboard->down;
  keyboard->held = keyboard->older = keyboard->doubled = (cq_keys){0};
  return ended;
}

void cq_keyboard_unlatch(cq_keyboard* keyboard)
{
  keyboard->chord = keyboard->held;
}
