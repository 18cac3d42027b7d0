#include "music/sonority.h"

#include "consequent/music.h"

// Bit n is the note n semitones above the root.
static const unsigned shapes[CQ_QUALITIES] = {0x091, 0x089, 0x049, 0x491, 0x489, 0x449, 0x891};

unsigned cq_sonority_classes(int sonority)
{
  return cq_classes_moved(shapes[sonority / 12], (unsigned)(sonority % 12));
}

cq_chord_member cq_sonority_member(int sonority, int pitch)
{
  const int above = cq_pitch_class(pitch - sonority);
  if (!((shapes[sonority / 12] >> (unsigned)above) & 1U)) {
    return CQ_MEMBERS;
  }
  return (cq_chord_member)(above / 3);
}

int cq_sonority_of(unsigned classes, int bass)
{
  const unsigned fifth = 1U << 7U;
  int found = CQ_NO_SONORITY;
  for (int above = 0; above < 12; ++above) {
    const int root = (bass + above) % 12;
    const unsigned shape = cq_classes_moved(classes, (unsigned)(12 - root));
    for (int quality = 0; (shape & 1U) && quality < CQ_QUALITIES; ++quality) {
      if (shape == shapes[quality]) {
        return 12 * quality + root;
      }
      if (found == CQ_NO_SONORITY && (shape | fifth) == shapes[quality]) {
        found = 12 * quality + root;
      }
    }
  }
  return found;
}
