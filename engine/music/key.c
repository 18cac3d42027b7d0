#include "consequent/tonality.h"

#include <stdio.h>

// Steps count from the tonic below MIDI's lowest octave.
enum {
  OCTAVES_BELOW = 1
};

int cq_nearest_of(unsigned classes, int pitch)
{
  for (int i = 0; i < 13; ++i) {
    const int near = pitch + (i % 2 ? -(i + 1) / 2 : i / 2);
    if (cq_has_class(classes, near)) {
      return near;
    }
  }
  return pitch;
}

int cq_octave_within(int pitch, int lowest, int highest)
{
  pitch -= pitch > highest ? (int)cq_ceil_to(pitch - highest, 12) : 0;
  return pitch < lowest ? pitch + (int)cq_ceil_to(lowest - pitch, 12) : pitch;
}

static int semitones(unsigned mode, int degree)
{
  static const int major[] = {0, 2, 4, 5, 7, 9, 11, 12, 14, 16, 17, 19, 21};
  return major[mode % 7 + (unsigned)degree] - major[mode % 7];
}

cq_key cq_key_of_mode(uint8_t tonic, cq_church_mode mode)
{
  cq_key key = {tonic, cq_mode_is_minor(mode), (uint8_t)mode, 0, 1.0F};
  for (int degree = 0; degree < 7; ++degree) {
    key.scale |= (uint16_t)(1U << (unsigned)((tonic + semitones(mode, degree)) % 12));
  }
  return key;
}

cq_key cq_key_moved(cq_key key, int shift)
{
  key.tonic = (uint8_t)cq_pitch_class(key.tonic + shift);
  key.scale = (uint16_t)cq_classes_moved(key.scale, (unsigned)cq_pitch_class(shift));
  return key;
}

int cq_key_step(cq_key key, int pitch)
{
  // Sharp fourth and flat second, third, sixth and seventh, as tonal music mostly spells them.
  static const int degrees[] = {0, 1, 1, 2, 2, 3, 3, 4, 5, 5, 6, 6};
  const int above = pitch - key.tonic + 12 * OCTAVES_BELOW;
  const bool flat_fifth = key.mode == CQ_LOCRIAN && above % 12 == 6;
  return above / 12 * 7 + degrees[above % 12] + flat_fifth;
}

int cq_key_pitch(cq_key key, int step)
{
  const int degree = (step % 7 + 7) % 7;
  return key.tonic + 12 * ((step - degree) / 7 - OCTAVES_BELOW) + semitones(key.mode, degree);
}

int cq_key_fit(cq_key key, int pitch, int direction)
{
  for (int i = 0; i <= 12; ++i) {
    const int near = pitch + (i % 2 ? direction : -direction) * ((i + 1) / 2);
    if (near >= 0 && near <= 127 && cq_key_holds(key, near)) {
      return near;
    }
  }
  return pitch;
}

const char* cq_key_name(cq_key key, char name[CQ_KEY_NAME_SIZE])
{
  static const char* const tonics[2][12] = {
      {"C", "Db", "D", "Eb", "E", "F", "F#", "G", "Ab", "A", "Bb", "B"},
      {"C", "C#", "D", "Eb", "E", "F", "F#", "G", "G#", "A", "Bb", "B"},
  };
  snprintf(name, CQ_KEY_NAME_SIZE, "%s:%s", tonics[key.minor][key.tonic % 12],
           key.minor ? "minor" : "major");
  return name;
}
