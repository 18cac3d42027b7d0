#include "music/sonority.h"

cq_chord cq_sonority_chord(int sonority)
{
  static const cq_quality qualities[CQ_SONORITY_KINDS + 1] = {
      CQ_CHORD_MAJ,  CQ_CHORD_MIN,   CQ_CHORD_DIM,  CQ_CHORD_7,
      CQ_CHORD_MIN7, CQ_CHORD_HDIM7, CQ_CHORD_MAJ7, CQ_NO_CHORD};
  return cq_chord_of(sonority, qualities[sonority / 12]);
}

unsigned cq_sonority_classes(int sonority)
{
  return cq_sonority_chord(sonority).tones;
}

cq_chord_member cq_sonority_member(int sonority, int pitch)
{
  if (!cq_has_class(cq_sonority_classes(sonority), pitch)) {
    return CQ_MEMBERS;
  }
  return (cq_chord_member)(cq_pitch_class(pitch - sonority) / 3);
}

int cq_sonority_of(unsigned classes, int bass)
{
  const unsigned fifth = 1U << 7U;
  int found = CQ_NO_SONORITY;
  for (int above = 0; above < 12; ++above) {
    const int root = (bass + above) % 12;
    const unsigned shape = cq_classes_moved(classes, (unsigned)(12 - root));
    for (int kind = 0; (shape & 1U) && kind < CQ_SONORITY_KINDS; ++kind) {
      if (shape == cq_sonority_classes(12 * kind)) {
        return 12 * kind + root;
      }
      if (found == CQ_NO_SONORITY && (shape | fifth) == cq_sonority_classes(12 * kind)) {
        found = 12 * kind + root;
      }
    }
  }
  return found;
}
