// Published key models, as baselines for the listener. Keys are numbered as in key_cues.h.

#ifndef CQ_TESTS_SUPPORT_KEY_MODELS_H
#define CQ_TESTS_SUPPORT_KEY_MODELS_H

#include "consequent/music.h"

#include <stddef.h>

// Strikes out each key whose scale lacks a note. If none or several are left, the first note
// decides, as tonic or else as dominant (Longuet-Higgins and Steedman 1971).
int key_by_elimination(const cq_heard* notes, size_t count);

// The Krumhansl-Kessler profile that correlates best with the lengths (Krumhansl-Schmuckler).
int key_by_correlation(const cq_heard* notes, size_t count);

// The same on lengths that fade with time (Huron and Parncutt 1993): the key held at most notes.
int key_by_fading_correlation(const cq_heard* notes, size_t count);

// The key likeliest to give the pitch classes present and absent in each bar (Temperley 2007).
int key_by_likelihood(const cq_heard* notes, size_t count);

// Where a pitch stands in a profile, for a numbered key.
static inline int key_profile_index(int key, int pitch)
{
  const int above = pitch % 12 - key % 12;
  return key / 12 * 12 + (above < 0 ? above + 12 : above);
}

#endif
