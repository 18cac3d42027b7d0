#include "tests/support/key_models.h"

#include "perception/key/key_belief.h"

#include <math.h>

int key_by_elimination(const cq_heard* notes, size_t count)
{
  // Major, and minor with its leading note.
  static const char scales[] = "x.x.xx.x.x.x"
                               "x.xx.x.xx..x";
  uint32_t left = (1U << (unsigned)CQ_KEYS) - 1;
  for (size_t i = 0; i < count && (left & (left - 1)); ++i) {
    uint32_t fitting = 0;
    for (int key = 0; key < CQ_KEYS; ++key) {
      fitting |= (uint32_t)(scales[key_profile_index(key, notes[i].note.pitch)] == 'x') << key;
    }
    if (!(left & fitting)) {
      break;
    }
    left &= fitting;
  }
  float scores[CQ_KEYS];
  for (int key = 0; key < CQ_KEYS; ++key) {
    const int first = key_profile_index(key, notes[0].note.pitch) % 12;
    scores[key] = left >> key & 1U ? (float)(1 + 2 * (first == 0) + (first == 7)) : 0.0F;
  }
  return cq_key_with_most(scores);
}

static int best_correlation(const float lengths[12])
{
  static const float ratings[CQ_KEYS] = {6.35F, 2.23F, 3.48F, 2.33F, 4.38F, 4.09F, 2.52F, 5.19F,
                                         2.39F, 3.66F, 2.29F, 2.88F, 6.33F, 2.68F, 3.52F, 5.38F,
                                         2.60F, 3.53F, 2.54F, 4.75F, 3.98F, 2.69F, 3.34F, 3.17F};
  float means[2] = {0};
  for (int i = 0; i < CQ_KEYS; ++i) {
    means[i / 12] += ratings[i] / 12;
  }
  float scores[CQ_KEYS];
  for (int key = 0; key < CQ_KEYS; ++key) {
    float products = 0.0F;
    float squares = 0.0F;
    for (int pitch = 0; pitch < 12; ++pitch) {
      const float rating = ratings[key_profile_index(key, pitch)] - means[key / 12];
      products += rating * lengths[pitch];
      squares += rating * rating;
    }
    scores[key] = products / sqrtf(squares);
  }
  return cq_key_with_most(scores);
}

int key_by_correlation(const cq_heard* notes, size_t count)
{
  float lengths[12] = {0};
  for (size_t i = 0; i < count; ++i) {
    lengths[notes[i].note.pitch % 12] += (float)notes[i].note.length;
  }
  return best_correlation(lengths);
}

int key_by_fading_correlation(const cq_heard* notes, size_t count)
{
  static const double half_life_seconds = 1.0;
  float lengths[12] = {0};
  float votes[CQ_KEYS] = {0};
  for (size_t i = 0; i < count; ++i) {
    const cq_note* note = &notes[i].note;
    const double gap = i ? (double)(note->onset - notes[i - 1].note.onset) : 0.0;
    const float left = (float)exp2(-gap * cq_seconds_per_tick(note->tempo) / half_life_seconds);
    for (int pitch = 0; pitch < 12; ++pitch) {
      lengths[pitch] *= left;
    }
    lengths[note->pitch % 12] += (float)note->length;
    votes[best_correlation(lengths)] += 1.0F;
  }
  return cq_key_with_most(votes);
}

int key_by_likelihood(const cq_heard* notes, size_t count)
{
  // How often each degree is present in a segment of the Kostka-Payne corpus.
  static const float present[CQ_KEYS] = {0.748F, 0.060F, 0.488F, 0.082F, 0.670F, 0.460F,
                                         0.096F, 0.715F, 0.104F, 0.366F, 0.057F, 0.400F,
                                         0.712F, 0.084F, 0.474F, 0.618F, 0.049F, 0.460F,
                                         0.105F, 0.747F, 0.404F, 0.067F, 0.133F, 0.330F};
  float scores[CQ_KEYS] = {0};
  unsigned set = 0;
  for (size_t i = 0; i < count; ++i) {
    const cq_note* note = &notes[i].note;
    set |= 1U << (note->pitch % 12U);
    if (i + 1 < count &&
        notes[i + 1].note.onset - notes[i + 1].note.in_bar == note->onset - note->in_bar) {
      continue;
    }
    for (int key = 0; key < CQ_KEYS; ++key) {
      for (int pitch = 0; pitch < 12; ++pitch) {
        const float chance = present[key_profile_index(key, pitch)];
        scores[key] += logf(set >> pitch & 1U ? chance : 1.0F - chance);
      }
    }
    set = 0;
  }
  return cq_key_with_most(scores);
}
