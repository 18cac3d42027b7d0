#include "ui/pages/chord_choices.h"

#include "consequent/base.h"

typedef struct {
  uint8_t root;  // Above the tonic
  uint8_t triad; // A cq_quality
  uint8_t seventh;
  float rarity;
} candidate;

enum {
  CANDIDATES = 14
};

// In major and in minor: the key's own chords, then secondary dominants and borrowed chords.
static const candidate candidates[2][CANDIDATES] = {{{0, CQ_CHORD_MAJ, CQ_CHORD_MAJ7, 0},
                                                     {2, CQ_CHORD_MIN, CQ_CHORD_MIN7, 0},
                                                     {4, CQ_CHORD_MIN, CQ_CHORD_MIN7, 0.1F},
                                                     {5, CQ_CHORD_MAJ, CQ_CHORD_MAJ7, 0},
                                                     {7, CQ_CHORD_MAJ, CQ_CHORD_7, 0},
                                                     {9, CQ_CHORD_MIN, CQ_CHORD_MIN7, 0},
                                                     {11, CQ_CHORD_HDIM7, CQ_CHORD_HDIM7, 0.6F},
                                                     {0, CQ_CHORD_7, CQ_CHORD_7, 0.6F},
                                                     {2, CQ_CHORD_7, CQ_CHORD_7, 0.6F},
                                                     {4, CQ_CHORD_7, CQ_CHORD_7, 0.6F},
                                                     {9, CQ_CHORD_7, CQ_CHORD_7, 0.6F},
                                                     {5, CQ_CHORD_MIN, CQ_CHORD_MIN6, 0.5F},
                                                     {8, CQ_CHORD_MAJ, CQ_CHORD_MAJ7, 0.5F},
                                                     {10, CQ_CHORD_MAJ, CQ_CHORD_7, 0.4F}},
                                                    {{0, CQ_CHORD_MIN, CQ_CHORD_MIN7, 0},
                                                     {2, CQ_CHORD_HDIM7, CQ_CHORD_HDIM7, 0.4F},
                                                     {3, CQ_CHORD_MAJ, CQ_CHORD_MAJ7, 0},
                                                     {5, CQ_CHORD_MIN, CQ_CHORD_MIN7, 0},
                                                     {7, CQ_CHORD_MIN, CQ_CHORD_MIN7, 0.1F},
                                                     {7, CQ_CHORD_MAJ, CQ_CHORD_7, 0.1F},
                                                     {8, CQ_CHORD_MAJ, CQ_CHORD_MAJ7, 0},
                                                     {10, CQ_CHORD_MAJ, CQ_CHORD_7, 0},
                                                     {0, CQ_CHORD_7, CQ_CHORD_7, 0.6F},
                                                     {2, CQ_CHORD_7, CQ_CHORD_7, 0.6F},
                                                     {3, CQ_CHORD_7, CQ_CHORD_7, 0.6F},
                                                     {5, CQ_CHORD_MAJ, CQ_CHORD_7, 0.4F},
                                                     {1, CQ_CHORD_MAJ, CQ_CHORD_MAJ7, 0.6F},
                                                     {11, CQ_CHORD_DIM7, CQ_CHORD_DIM7, 0.6F}}};

// Against the tune, whose every note being a chord tone is worth 1.
static const float common_tone_worth = 0.1F;
static const float falling_fifth_worth = 0.35F;

// A note counts against a chord if it is a semitone above one of its tones, and clashes there.
static float fit_to_tune(const cq_view* view, const cq_sheet_chord* present, cq_chord chord)
{
  float fit = 0;
  float total = 0;
  for (size_t i = 0; view->fresh && i < view->offer.count; ++i) {
    const cq_heard* heard = &view->offer.notes[i];
    const cq_ticks common = CQ_MIN(heard->note.onset + heard->note.length, present->end) -
                            CQ_MAX(heard->note.onset, present->start);
    if (common > 0 && heard->role == CQ_ROLE_MELODY && !heard->under_chord) {
      const int pitch = heard->note.pitch;
      fit += (float)common * (cq_chord_holds(chord, pitch)       ? 1.0F
                              : cq_chord_holds(chord, pitch - 1) ? -1.0F
                                                                 : 0.0F);
      total += (float)common;
    }
  }
  return total > 0 ? fit / total : 0;
}

void cq_rank_chord_choices(const cq_view* view, const cq_sheet_chord* present,
                           cq_chord choices[CQ_CHORD_CHOICES])
{
  cq_chord next = {0};
  for (size_t i = 0; i < view->chord_count; ++i) {
    next = view->chords[i].start == present->end ? view->chords[i].chord : next;
  }
  const unsigned tones = cq_chord_classes(present->chord);
  const bool sevenths = __builtin_popcount(tones) > 3;
  cq_chord chords[CANDIDATES];
  float worths[CANDIDATES];
  for (size_t i = 0; i < CANDIDATES; ++i) {
    const candidate* each = &candidates[present->key.minor][i];
    const cq_chord chord = chords[i] =
        cq_chord_of(present->key.tonic + each->root, sevenths ? each->seventh : each->triad);
    const bool leads = next.quality && cq_pitch_class(chord.root - next.root) == 7;
    const bool is_present =
        chord.root == present->chord.root && chord.quality == present->chord.quality;
    worths[i] =
        is_present
            ? -INFINITY
            : fit_to_tune(view, present, chord) - each->rarity + (leads ? falling_fifth_worth : 0) +
                  common_tone_worth * (float)__builtin_popcount(tones & cq_chord_classes(chord));
  }
  for (size_t place = 0; place < CQ_CHORD_CHOICES; ++place) {
    size_t best = 0;
    for (size_t i = 0; i < CANDIDATES; ++i) {
      best = worths[i] > worths[best] ? i : best;
    }
    choices[place] = chords[best];
    worths[best] = -INFINITY;
  }
}
