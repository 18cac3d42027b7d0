// Where a phrase lies when nobody has played: in the usual key and register of what was learnt.

#include "production/form/frame.h"

#include "consequent/base.h"
#include "memory/habits/habits.h"

enum {
  USUAL_PITCH = 69,
  USUAL_VELOCITY = 80,
};

static size_t commonest(const uint32_t* counts, size_t count)
{
  size_t best = 0;
  for (size_t i = 1; i < count; ++i) {
    best = counts[i] > counts[best] ? i : best;
  }
  return best;
}

static cq_key home_key(const cq_home* home)
{
  size_t tonic = 0;
  size_t mode = 0;
  for (size_t i = 0; i < CQ_COUNT(home->keys); ++i) {
    const size_t best = commonest(home->keys[i], CQ_COUNT(home->keys[i]));
    if (home->keys[i][best] > home->keys[tonic][mode]) {
      tonic = i;
      mode = best;
    }
  }
  return cq_key_of_mode((uint8_t)tonic, (cq_church_mode)mode);
}

// The median of its tunes.
static uint8_t home_pitch(const cq_home* home)
{
  uint64_t total = 0;
  for (int pitch = 0; pitch < CQ_PITCHES; ++pitch) {
    total += home->pitches[pitch];
  }
  uint8_t pitch = 0;
  for (uint64_t seen = home->pitches[0]; 2 * seen < total; seen += home->pitches[pitch]) {
    ++pitch;
  }
  return total ? pitch : USUAL_PITCH;
}

// The key that holds most of a chord and has most of it in its tonic triad.
static cq_key chord_key(cq_chord chord)
{
  const unsigned tones = cq_chord_tones(chord);
  cq_key best = {0};
  int best_merit = -1;
  for (int number = 0; number < 24; ++number) {
    const cq_key key = cq_key_numbered(number);
    const int merit = 4 * __builtin_popcount(tones & key.scale) +
                      __builtin_popcount(tones & cq_tonic_chord(key).tones);
    best = merit > best_merit ? key : best;
    best_merit = CQ_MAX(merit, best_merit);
  }
  return best;
}

const cq_model* cq_cold_start(const cq_request* request, cq_heard* home)
{
  const cq_layers layers = request->layers;
  const bool remembers = layers.memory && layers.memory->notes;
  const bool styled = layers.style && layers.style->notes && (!remembers || layers.blend >= 0.5F);
  const int32_t bar = cq_metre_bar(request->metre);
  const cq_chord chord = cq_given_chord(request);
  *home = (cq_heard){.note = {.onset = request->start - request->in_bar - bar,
                              .length = bar,
                              .tempo = request->tempo,
                              .metre = request->metre,
                              .pitch = USUAL_PITCH,
                              .velocity = USUAL_VELOCITY},
                     .key = chord_key(chord)};
  if (!styled && !remembers) {
    return NULL;
  }
  const cq_model* layer = styled ? layers.style : layers.memory;
  const cq_home* usual = cq_habits_home(layer->habits);
  home->note.velocity = (uint8_t)CQ_MAX(usual->velocity_sum / CQ_MAX(usual->notes, 1), 1);
  if (usual->drums > usual->notes / 2) {
    return layer;
  }
  // A factory style's channels are those of its scores, and mean nothing to the user's instruments.
  const cq_model* played = layer->factory ? layers.memory : layer;
  if (played) {
    home->note.channel = (uint8_t)commonest(cq_habits_home(played->habits)->channels, CQ_CHANNELS);
  }
  home->note.pitch = home_pitch(usual);
  home->key = !cq_is_chord(chord) ? home_key(usual) : home->key;
  return layer;
}
