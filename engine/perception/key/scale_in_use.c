#include "perception/key/scale_in_use.h"

#include "perception/key/mode_induction.h"

#include <math.h>

// Each note fades the counts by this factor, which halves them in 34 notes, or about four phrases.
static const float fading = 0.98F;

// Thresholds for the faded counts. One note falls below the first after 60 others, and two notes
// within 25 reach the second.
static const float heard_lately = 0.3F;
static const float habit = 1.5F;

// A mode other than major or minor must explain this many more notes than they do.
static const float modal_margin = 0.6F;

// A gap in the scale is taken as meant once the counts add up to these: after 11 and 22 notes.
static const float pentatonic_proof = 9.9F;
static const float gapped_proof = 18.0F;

// Below this confidence the music is chromatic, and every note heard belongs to its scale.
static const float chromatic_confidence = 0.3F;

enum {
  RAISED_IN_MINOR = 1U << 9U | 1U << 11U, // The sixth and the seventh
  LONGEST_COUNTED = 2 * CQ_QUARTER,       // A drone must not drown the tune in the chroma
};

void cq_scale_in_use_hear(cq_scale_in_use* use, const cq_note* note)
{
  // The floor keeps an unused pitch class out of the slow subnormal numbers.
  static const float least = 1e-9F;
  for (int i = 0; i < 12; ++i) {
    use->chroma[i] = use->chroma[i] * fading + least;
    use->counts[i] = use->counts[i] * fading + least;
    use->in_key[i] = use->in_key[i] * fading + least;
  }
  const int32_t length = note->length < LONGEST_COUNTED ? note->length : LONGEST_COUNTED;
  cq_chroma_add(use->chroma, note->pitch, (float)length / CQ_QUARTER);
  use->counts[note->pitch % 12] += 1.0F;
  use->in_key[note->pitch % 12] += 1.0F;
}

cq_scale_in_use cq_scale_in_use_of_piece(const double lengths[12], uint32_t notes)
{
  double total = 0.0;
  for (int i = 0; i < 12; ++i) {
    total += lengths[i];
  }
  const float remembered = fminf((float)notes, 1.0F / (1.0F - fading));
  cq_scale_in_use use = {0};
  for (int i = 0; i < 12; ++i) {
    use.counts[i] = use.in_key[i] = remembered * (float)(lengths[i] / total);
    cq_chroma_add(use.chroma, i, use.counts[i]);
  }
  return use;
}

void cq_scale_in_use_modulate(cq_scale_in_use* use, int key, unsigned kept)
{
  const unsigned own = cq_key_numbered(key).scale;
  for (unsigned i = 0; i < 12; ++i) {
    if (own >> i & 1U) {
      use->in_key[i] = use->counts[i];
    } else if (!(kept >> i & 1U)) {
      use->in_key[i] = 0.0F;
    }
  }
}

static cq_church_mode nearest_mode(const cq_scale_in_use* use, int key)
{
  static const cq_church_mode modes[2][4] = {{CQ_IONIAN, CQ_MIXOLYDIAN, CQ_LYDIAN, CQ_IONIAN},
                                             {CQ_AEOLIAN, CQ_DORIAN, CQ_PHRYGIAN, CQ_LOCRIAN}};
  float supports[CQ_CHURCH_MODES];
  cq_mode_supports(use->in_key, key % 12, supports);
  if (key >= 12) {
    // With a leading note, a raised sixth is the melodic minor's rather than Dorian.
    const float leading = use->in_key[(key + 11) % 12];
    supports[CQ_DORIAN] -=
        leading > use->in_key[(key + 10) % 12] ? use->in_key[(key + 9) % 12] : 0.0F;
  }
  cq_church_mode best = modes[key / 12][0];
  for (int i = 1; i < 4; ++i) {
    const cq_church_mode mode = modes[key / 12][i];
    best = supports[mode] > supports[best] + modal_margin ? mode : best;
  }
  return best;
}

static unsigned at_least(const float counts[12], float least)
{
  unsigned set = 0;
  for (unsigned i = 0; i < 12; ++i) {
    set |= (unsigned)(counts[i] >= least) << i;
  }
  return set;
}

// Whether no two neighbours are more than a major third apart.
static bool spans_octave(unsigned set)
{
  return (set | cq_classes_moved(set, 1) | cq_classes_moved(set, 2) | cq_classes_moved(set, 3)) ==
         0xFFFU;
}

// Five notes round the octave. Four of them in a row by step are part of a seven-note scale.
static bool is_pentatonic(unsigned set)
{
  unsigned run = set;
  for (int i = 0; i < 3; ++i) {
    run = set & (cq_classes_moved(run, 1) | cq_classes_moved(run, 2));
  }
  return run == 0 && spans_octave(set) && __builtin_popcount(set) == 5;
}

cq_key cq_scale_in_use_key(const cq_scale_in_use* use, int key)
{
  cq_key result = cq_key_of_mode((uint8_t)(key % 12), nearest_mode(use, key));
  result.confidence = cq_induce_mode(use->chroma).confidence;

  float notes = 0.0F;
  for (int i = 0; i < 12; ++i) {
    notes += use->counts[i];
  }
  const unsigned heard = at_least(use->in_key, heard_lately) | 1U << result.tonic;
  const unsigned raised = result.minor ? cq_classes_moved(RAISED_IN_MINOR, result.tonic) : 0;
  const unsigned foreign = at_least(use->in_key, habit) & ~(result.scale | raised);
  unsigned scale = result.scale | foreign | (heard & raised);
  if (notes >= pentatonic_proof && is_pentatonic(heard)) {
    scale = heard;
  } else if (notes >= gapped_proof && foreign && spans_octave(heard)) {
    scale &= heard; // Such as the blues, whole-tone and octatonic scales
  }
  if (result.confidence < chromatic_confidence) {
    scale |= at_least(use->counts, heard_lately);
  }
  result.scale = (uint16_t)scale;
  return result;
}
