#include "perception/parts/part_finder.h"

#include "consequent/base.h"
#include "consequent/midi.h"

#include <math.h>

// The longest that a note waits for evidence of its instrument.
static const double longest_doubt_seconds = 8;

static uint8_t instrument_of(const cq_part_finder* self, const cq_keystroke* key)
{
  return cq_setup_instrument(self->instruments.setup, key->played.note.channel);
}

// A note has room for one lift and one press. A further move is left for the next note to tell.
static void write_pedal(cq_pedal* pedal, cq_keystroke* key, cq_ticks now)
{
  cq_nuance* nuance = &key->played.note.nuance;
  uint16_t* place = pedal->is_down ? &nuance->pedal_down : &nuance->pedal_up;
  const cq_ticks earliest = pedal->is_down ? CQ_MAX(nuance->pedal_up, 1) : nuance->pedal_down + 1;
  const cq_ticks since = CQ_MAX(now - key->ticks, earliest);
  if (pedal->written_down != pedal->is_down && !*place && since <= UINT16_MAX) {
    *place = (uint16_t)since;
    pedal->written_down = pedal->is_down;
  }
}

static void end_sustain(cq_keystroke* key, cq_ticks now)
{
  if (key->in_pedal) {
    key->in_pedal = false;
    key->played.note.sustain = (uint16_t)CQ_CLAMP(now - key->released, 0, CQ_LONGEST_SUSTAIN);
  }
}

void cq_part_finder_strike(cq_part_finder* self, cq_keystrokes keys)
{
  cq_keystroke* key = &keys.items[keys.count - 1];
  const cq_note* note = &key->played.note;
  size_t held = 0;
  for (size_t i = 0; i < keys.count; ++i) {
    held += keys.items[i].held && keys.items[i].played.note.channel == note->channel;
  }
  cq_instruments_strike(&self->instruments, key->played.seconds, note->channel, note->pitch, held);

  const uint8_t instrument = instrument_of(self, key);
  cq_curves_strike(&self->curves, key, instrument);
  cq_silent_keys_strike(&self->silent_keys[instrument], note->pitch);
  if (!cq_may_be_keyswitch(&self->silent_keys[instrument], note->pitch)) {
    for (cq_keystroke* other = keys.items; other < key; ++other) {
      other->takes_pedal = other->takes_pedal && instrument_of(self, other) != instrument;
    }
    key->takes_pedal = true;
    write_pedal(&self->pedals[instrument], key, key->ticks);
  }
}

void cq_part_finder_release(cq_part_finder* self, cq_keystroke* key)
{
  const uint8_t instrument = instrument_of(self, key);
  key->in_pedal = self->pedals[instrument].is_down;
  cq_curves_release(&self->curves, key);
  if (key->let_go) {
    cq_instruments_release(&self->instruments, key->played.note.channel, key->held_seconds);
    cq_silent_keys_release(&self->silent_keys[instrument], key);
  }
}

static void move_pedal(cq_part_finder* self, cq_keystrokes keys, cq_ticks now, cq_expression move)
{
  const uint8_t instrument = cq_setup_instrument(self->instruments.setup, move.channel);
  cq_pedal* pedal = &self->pedals[instrument];
  if (pedal->is_down == (move.value >= CQ_PEDAL_DOWN)) {
    return;
  }
  pedal->is_down = !pedal->is_down;
  pedal->is_used = true;
  for (cq_keystroke* key = keys.items; key < keys.items + keys.count; ++key) {
    if (instrument_of(self, key) == instrument) {
      end_sustain(key, now);
      if (key->takes_pedal) {
        write_pedal(pedal, key, now);
      }
    }
  }
}

void cq_part_finder_express(cq_part_finder* self, cq_keystrokes keys, cq_moment now,
                            cq_expression move)
{
  cq_instruments_express(&self->instruments, now.seconds, move);
  if (move.controller == CQ_SUSTAIN) {
    move_pedal(self, keys, now.ticks, move);
  } else if (move.controller < CQ_VOLUME) {
    for (cq_keystroke* key = keys.items; key < keys.items + keys.count; ++key) {
      if (key->held) {
        cq_curves_follow(&self->curves, key, instrument_of(self, key), now.seconds, move);
      }
    }
    cq_curves_remember(&self->curves, move);
  }
}

bool cq_part_finder_holds_back(const cq_part_finder* self, const cq_keystroke* key, cq_moment now)
{
  const uint8_t channel = key->played.note.channel;
  const uint8_t instrument = instrument_of(self, key);
  const bool awaits_pedal = key->in_pedal || (key->takes_pedal && self->pedals[instrument].is_used);
  if (awaits_pedal && now.ticks - key->released < CQ_LONGEST_SUSTAIN) {
    return true;
  }
  return now.seconds - key->played.seconds < longest_doubt_seconds &&
         (cq_instruments_in_doubt(&self->instruments, channel) ||
          (!cq_setup_is_drums(self->instruments.setup, channel) &&
           cq_silent_keys_in_doubt(&self->silent_keys[instrument], key)));
}

static uint16_t stretched(uint16_t ticks, float stretch, long most)
{
  return ticks ? (uint16_t)CQ_CLAMP(lrintf((float)ticks * stretch), 1, most) : 0;
}

void cq_part_finder_finish(cq_part_finder* self, cq_keystroke* key, cq_moment now, float stretch)
{
  cq_note* note = &key->played.note;
  const uint8_t channel = note->channel;
  const uint8_t instrument = instrument_of(self, key);
  end_sustain(key, now.ticks);
  note->channel = instrument;
  note->member = channel == instrument ? 0 : (uint8_t)(channel + 1);
  if (cq_setup_is_drums(self->instruments.setup, channel)) {
    note->kind = CQ_NOTE_DRUM;
    note->sustain = 0;
    note->nuance = (cq_nuance){0};
    return;
  }
  note->sustain = stretched(note->sustain, stretch, CQ_LONGEST_SUSTAIN);
  note->nuance.pedal_up = stretched(note->nuance.pedal_up, stretch, UINT16_MAX);
  note->nuance.pedal_down = stretched(note->nuance.pedal_down, stretch, UINT16_MAX);
  cq_silent_keys_judge(&self->silent_keys[instrument], key, self->pedals[instrument].is_used);
}

void cq_part_finder_end_take(cq_part_finder* self)
{
  for (size_t i = 0; i < CQ_CHANNELS; ++i) {
    self->pedals[i].written_down = false;
  }
}
