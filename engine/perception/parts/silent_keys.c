#include "perception/parts/silent_keys.h"

#include "consequent/base.h"

#include <stdlib.h>
#include <string.h>

enum {
  LOWEST_OF_PIANO = 21,
  LOWEST_OF_BASS = 28, // A bass guitar's low E
  LOWEST_OF_CELLO = 36,
  HIGHEST_OF_PICCOLO = 108,
  OCTAVE = 12,
  TWELFTH = 19,
  LEAST_TOUCH_NOTES = 4, // To know how the instrument is usually played
};

// A key that could be a piano's is a switch only if it is tapped.
static const float tap_seconds = 0.3003F;

// A note is stray if it is this short, or if it is fairly short and half as loud as usual.
static const float short_seconds = 0.0303F;
static const float fairly_short_seconds = 0.0603F;

// But not in playing whose notes are mostly shorter than this, such as a sequencer's or a pad's.
static const float staccato_seconds = 0.1203F;

bool cq_may_be_keyswitch(const cq_silent_keys* self, uint8_t pitch)
{
  const bool has_low_switches = self->keyswitch && self->keyswitch <= LOWEST_OF_CELLO;
  return pitch < (has_low_switches ? LOWEST_OF_CELLO : LOWEST_OF_BASS) ||
         pitch > HIGHEST_OF_PICCOLO;
}

void cq_silent_keys_strike(cq_silent_keys* self, uint8_t pitch)
{
  if (!cq_may_be_keyswitch(self, pitch)) {
    self->pitches[self->struck++ % CQ_RANGE_NOTES] = pitch;
  }
}

void cq_silent_keys_release(cq_silent_keys* self, const cq_keystroke* key)
{
  const size_t place = self->released++ % CQ_TOUCH_NOTES;
  self->held_seconds[place] = key->held_seconds;
  self->velocities[place] = key->played.note.velocity;
}

bool cq_silent_keys_in_doubt(const cq_silent_keys* self, const cq_keystroke* key)
{
  return (cq_may_be_keyswitch(self, key->played.note.pitch) && self->struck < LEAST_TOUCH_NOTES) ||
         (key->held_seconds < fairly_short_seconds && self->released < 2 * LEAST_TOUCH_NOTES);
}

static bool is_keyswitch(const cq_silent_keys* self, const cq_keystroke* key)
{
  const int pitch = key->played.note.pitch;
  const bool off_the_piano = pitch < LOWEST_OF_PIANO || pitch > HIGHEST_OF_PICCOLO;
  if (!self->struck || !cq_may_be_keyswitch(self, (uint8_t)pitch) ||
      (!off_the_piano && (key->held_seconds > tap_seconds || key->played.note.sustain))) {
    return false;
  }
  for (size_t i = 0; i < CQ_MIN(self->struck, CQ_RANGE_NOTES); ++i) {
    if (abs(self->pitches[i] - pitch) <= (off_the_piano ? OCTAVE : TWELFTH)) {
      return false;
    }
  }
  return true;
}

static bool is_stray(const cq_silent_keys* self, const cq_keystroke* key)
{
  if (!key->let_go || key->held_seconds >= fairly_short_seconds) {
    return false;
  }
  size_t long_notes = 0;
  size_t velocities = 0;
  const size_t count = CQ_MIN(self->released, CQ_TOUCH_NOTES);
  for (size_t i = 0; i < count; ++i) {
    const bool is_long = self->held_seconds[i] > staccato_seconds;
    long_notes += is_long;
    velocities += is_long ? self->velocities[i] : 0;
  }
  const bool faint = 2 * long_notes * key->played.note.velocity < velocities;
  // A muted stroke is as short, but repeats a note of the riff.
  const bool is_muted =
      memchr(self->last_pitches, key->played.note.pitch, sizeof(self->last_pitches));
  return long_notes >= LEAST_TOUCH_NOTES && 3 * long_notes > count &&
         (faint || (key->held_seconds < short_seconds && !is_muted && 2 * long_notes > count));
}

void cq_silent_keys_judge(cq_silent_keys* self, cq_keystroke* key, bool is_pedalled)
{
  cq_note* note = &key->played.note;
  if (is_keyswitch(self, key)) {
    note->kind = CQ_NOTE_SWITCH;
    self->keyswitch = (uint8_t)(note->pitch + 1);
  } else if (!is_pedalled && is_stray(self, key)) {
    note->kind = CQ_NOTE_STRAY;
  } else {
    // A switch that is played as a note shows that this is another instrument now.
    self->keyswitch = note->pitch + 1 == self->keyswitch ? 0 : self->keyswitch;
    memmove(self->last_pitches + 1, self->last_pitches, sizeof(self->last_pitches) - 1);
    self->last_pitches[0] = note->pitch;
  }
  note->nuance.keyswitch = self->keyswitch;
}
