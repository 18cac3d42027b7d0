#include "consequent/tonality.h"

// Bit n of a shape is the note n semitones above the root.
static const struct {
  const char* name;
  uint16_t shape;
} qualities[CQ_QUALITIES] = {
    [CQ_NO_CHORD] = {"-", 0},          [CQ_CHORD_MAJ] = {"maj", 0x091},
    [CQ_CHORD_MIN] = {"min", 0x089},   [CQ_CHORD_DIM] = {"dim", 0x049},
    [CQ_CHORD_AUG] = {"aug", 0x111},   [CQ_CHORD_SUS2] = {"sus2", 0x085},
    [CQ_CHORD_SUS4] = {"sus4", 0x0A1}, [CQ_CHORD_5] = {"5", 0x081},
    [CQ_CHORD_6] = {"6", 0x291},       [CQ_CHORD_MIN6] = {"min6", 0x289},
    [CQ_CHORD_7] = {"7", 0x491},       [CQ_CHORD_MAJ7] = {"maj7", 0x891},
    [CQ_CHORD_MIN7] = {"min7", 0x489}, [CQ_CHORD_HDIM7] = {"hdim7", 0x449},
    [CQ_CHORD_DIM7] = {"dim7", 0x249}, [CQ_CHORD_MINMAJ7] = {"minmaj7", 0x889},
    [CQ_CHORD_AUG7] = {"aug7", 0x511},
};

cq_chord cq_chord_of(int root, cq_quality quality)
{
  const uint8_t class = quality == CQ_NO_CHORD ? 0 : (uint8_t)cq_pitch_class(root);
  return (cq_chord){.root = class,
                    .bass = class,
                    .quality = (uint8_t)quality,
                    .tones = (uint16_t)cq_classes_moved(qualities[quality].shape, class)};
}

cq_chord cq_tonic_chord(cq_key key)
{
  return cq_chord_of(key.tonic, key.minor ? CQ_CHORD_MIN : CQ_CHORD_MAJ);
}

// How far some pitch classes, counted from a root, are from spelling a quality.
static int misfit(unsigned above_root, cq_quality quality)
{
  const unsigned fifth = 1U << 7U;
  const unsigned colours = 1U << 2U | 1U << 5U | 1U << 9U; // Ninth, eleventh and thirteenth
  const unsigned shape = qualities[quality].shape;
  const unsigned missing = shape & ~above_root;
  const unsigned extra = above_root & ~shape;
  return 5 * __builtin_popcount(missing & ~fifth) + ((missing & fifth) != 0) +
         4 * __builtin_popcount(extra & ~colours) + 2 * __builtin_popcount(extra & colours);
}

cq_chord cq_chord_of_keys(unsigned classes, int lowest)
{
  enum {
    INVERSION = 2
  };
  if (__builtin_popcount(classes) < 2) {
    return cq_chord_of(lowest, classes ? CQ_CHORD_5 : CQ_NO_CHORD);
  }
  cq_chord best = {0};
  int least = INT32_MAX;
  for (int root = lowest; root < lowest + 12; ++root) {
    const unsigned above_root = cq_classes_above(classes, root);
    for (cq_quality quality = CQ_CHORD_MAJ; quality < CQ_QUALITIES; ++quality) {
      const int cost = misfit(above_root, quality) + (root == lowest ? 0 : INVERSION);
      if (cost < least) {
        least = cost;
        best = cq_chord_of(root, quality);
      }
    }
  }
  best.bass = (uint8_t)cq_pitch_class(lowest);
  best.tones = (uint16_t)classes;
  return best;
}

unsigned cq_chord_classes(cq_chord chord)
{
  return cq_classes_moved(qualities[chord.quality].shape, chord.root);
}

unsigned cq_chord_tones(cq_chord chord)
{
  return cq_is_chord(chord) ? cq_chord_classes(chord) | chord.tones | 1U << chord.bass : 0;
}

bool cq_chord_holds(cq_chord chord, int pitch)
{
  return cq_has_class(cq_chord_tones(chord), pitch);
}

cq_chord cq_chord_moved(cq_chord chord, int semitones)
{
  if (cq_is_chord(chord)) {
    chord.root = (uint8_t)cq_pitch_class(chord.root + semitones);
    chord.bass = (uint8_t)cq_pitch_class(chord.bass + semitones);
    chord.tones = (uint16_t)cq_classes_above(chord.tones, -semitones);
  }
  return chord;
}

const char* cq_class_name(int pitch)
{
  static const char* const names[12] = {"C",  "C#", "D",  "Eb", "E",  "F",
                                        "F#", "G",  "Ab", "A",  "Bb", "B"};
  return names[cq_pitch_class(pitch)];
}

const char* cq_quality_name(cq_quality quality)
{
  return qualities[quality].name;
}
