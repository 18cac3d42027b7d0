#include "realtime/top_voice.h"

#include <string.h>

// Keys that go down within this long of the first are one chord.
static const double spread_seconds = 0.0503;

enum {
  OCTAVE = 12,
  NEAR = 4, // Semitones
};

void cq_top_voice_press(cq_top_voice* voice, cq_key_id key, double seconds)
{
  if (!voice->attack_notes || seconds - voice->attack_seconds > spread_seconds) {
    voice->after_chord = voice->attack_notes > 1 && voice->attack_has_tune;
    voice->tune_before = voice->tune;
    voice->attack_seconds = seconds;
    voice->attack_notes = 0;
    voice->attack_has_tune = false;
  }
  ++voice->attack_notes;
  cq_keys_set(&voice->down, key, true);
}

void cq_top_voice_release(cq_top_voice* voice, cq_key_id key)
{
  cq_keys_set(&voice->down, key, false);
}

unsigned cq_top_voice_held(const cq_top_voice* voice, bool held[CQ_PITCHES])
{
  memset(held, 0, CQ_PITCHES * sizeof(bool));
  unsigned count = 0;
  for (unsigned key = cq_keys_next(&voice->down, 0); key < CQ_KEY_IDS;
       key = cq_keys_next(&voice->down, key + 1)) {
    count += !held[key % CQ_PITCHES];
    held[key % CQ_PITCHES] = true;
  }
  return count;
}

// A key under the held tune is its next note, played legato, if it lies nearer to it than to the
// other keys. Where the player strikes chords, one that is far under the tune is a bass come early.
static bool goes_on_with_tune(const cq_top_voice* voice, int pitch)
{
  const int fall = voice->tune - pitch;
  if (!voice->has_tune || fall <= 0) {
    return true;
  }
  bool held[CQ_PITCHES];
  const unsigned count = cq_top_voice_held(voice, held);
  if (!held[voice->tune]) {
    return !voice->after_chord || fall <= OCTAVE / 2 + 1 || voice->attack_notes > 2;
  }
  for (int other = voice->tune - 1; other >= 0 && other >= pitch - fall; --other) {
    if (held[other] && other != pitch) {
      return false;
    }
  }
  return fall <= (count > 2 || voice->after_chord ? NEAR : OCTAVE);
}

cq_standing cq_top_voice_place(cq_top_voice* voice, uint8_t pitch)
{
  if (voice->attack_has_tune ? pitch <= voice->tune : !goes_on_with_tune(voice, pitch)) {
    return CQ_UNDER_TUNE;
  }
  const cq_standing standing = !voice->attack_has_tune ? CQ_NEW_TUNE_NOTE
                               : voice->tune_before && pitch + 2 >= voice->tune_before
                                   ? CQ_TOP_OF_CHORD
                                   : CQ_HIGHER_IN_CHORD;
  voice->tune = pitch;
  voice->has_tune = voice->attack_has_tune = true;
  return standing;
}
