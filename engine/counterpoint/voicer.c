#include "counterpoint/voicer.h"

#include "consequent/base.h"

enum {
  NO_FIFTH = 3 * CQ_NAT,
  NO_THIRD = 8 * CQ_NAT,
  DOUBLED_TENDENCY = 5 * CQ_NAT, // A leading note, a seventh or a chromatic note
  SIX_FOUR = 5 * CQ_NAT,         // Right only in a few figures, which one step cannot tell
  AGAINST_MODE = 3 * CQ_NAT,
  OUTSIDE_CHORD = 2 * CQ_NAT,
  AGAINST_CHORD = 4 * CQ_NAT,
  WRONG_SIDE = 6 * CQ_NAT,
  CROWDED = CQ_NAT / 2, // A third from the tune leaves it no room to come closer
  OUT_OF_KEY = 3 * CQ_NAT,
  STRAIN = CQ_NAT / 4, // For each semitone near or past the end of a range
};

enum {
  LOWEST_TUNE = 57, // Under this there is no room for others, and they go above
  WIDEST_COUNTER = 36,
  SHARE_OF_SONORITY = 4, // One may fill only this part of the list
};

typedef struct {
  int low;
  int high;
} range;

// G3 to D5, C3 to G4, and E2 to C4.
static const range choir[CQ_LOWER_VOICES] = {{55, 74}, {48, 67}, {40, 60}};
static const range counter_range = {48, 79};

// The best so far, in order.
typedef struct {
  cq_voiced_chord voicings[CQ_MOST_VOICINGS];
  int ranks[CQ_MOST_VOICINGS];
  size_t count;
  size_t most;
} shortlist;

static void offer(shortlist* list, cq_voiced_chord voicing, int rank)
{
  if (list->count == list->most && rank >= list->ranks[list->count - 1]) {
    return;
  }
  list->count += list->count < list->most;
  size_t place = list->count - 1;
  for (; place && list->ranks[place - 1] > rank; --place) {
    list->voicings[place] = list->voicings[place - 1];
    list->ranks[place] = list->ranks[place - 1];
  }
  list->voicings[place] = voicing;
  list->ranks[place] = rank;
}

static int strain(range voice, int pitch)
{
  return STRAIN * CQ_MAX(0, CQ_MAX(voice.low + 3 - pitch, pitch - voice.high + 3));
}

// The notes of the major or minor scale that the key's mode alters.
static unsigned against_mode(cq_key key)
{
  return cq_key_of_mode(key.tonic, key.minor ? CQ_AEOLIAN : CQ_IONIAN).scale &
         ~(unsigned)cq_key_of_mode(key.tonic, (cq_church_mode)key.mode).scale;
}

typedef struct {
  const cq_chord_model* model;
  const cq_voicing_limits* limits;
  range ranges[CQ_LOWER_VOICES];
  int soprano;
  cq_dissonances dissonances;
} choir_setting;

static int voicing_cost(const choir_setting* setting, const cq_voiced_chord* voicing)
{
  const cq_chord_model* model = setting->model;
  const cq_key key = model->leading.key;
  const int sonority = voicing->sonority;
  const cq_chord_member top = cq_sonority_member(sonority, setting->soprano);
  const cq_chord_member bottom = cq_sonority_member(sonority, voicing->pitches[CQ_BASS]);
  const bool triad = sonority / 12 < CQ_DOMINANT_SEVENTH;
  int cost = model->tune[sonority][top] + model->bass[sonority][bottom] +
             (triad && bottom == CQ_FIFTH ? SIX_FOUR : 0) + (triad ? 0 : model->doubled[CQ_ROOT]);
  bool has[CQ_MEMBERS] = {0};
  has[top] = true;
  int above = setting->soprano;
  for (cq_lower_voice voice = 0; voice < CQ_LOWER_VOICES; ++voice) {
    const int pitch = voicing->pitches[voice];
    const cq_chord_member member = cq_sonority_member(sonority, pitch);
    const bool tends = member == CQ_SEVENTH || cq_pitch_class(pitch - key.tonic) == 11 ||
                       (member == CQ_THIRD && !cq_key_holds(key, pitch));
    cost += model->spacing[voice][CQ_MIN(above - pitch, CQ_SPACINGS - 1)] +
            strain(setting->ranges[voice], pitch) + setting->dissonances.of[pitch % 12] +
            (has[member] ? model->doubled[member] + (tends ? DOUBLED_TENDENCY : 0) : 0);
    has[member] = true;
    above = pitch;
  }
  if (!has[CQ_ROOT] || (!triad && !(has[CQ_SEVENTH] && has[CQ_THIRD])) ||
      (!has[CQ_FIFTH] && (!has[CQ_THIRD] || sonority / 12 == CQ_DIMINISHED_TRIAD))) {
    return -1;
  }
  return cost + (has[CQ_FIFTH] ? 0 : NO_FIFTH) + (has[CQ_THIRD] ? 0 : NO_THIRD);
}

// Tries each pitch for a voice, and then the voices under it.
static void voice_chord(const choir_setting* setting, cq_voiced_chord voicing, cq_lower_voice voice,
                        shortlist* list)
{
  if (voice == CQ_LOWER_VOICES) {
    const int cost = voicing_cost(setting, &voicing);
    if (cost >= 0) {
      voicing.cost += (uint16_t)cost;
      offer(list, voicing, voicing.cost);
    }
    return;
  }
  const int above = voice ? voicing.pitches[voice - 1] : setting->soprano;
  const range* room = &setting->ranges[voice];
  const int low = CQ_MAX(room->low, above - (voice == CQ_BASS ? 19 : 12));
  const unsigned classes = cq_sonority_classes(voicing.sonority);
  for (int pitch = CQ_MIN(room->high, above - 1); pitch >= low; --pitch) {
    if (cq_has_class(classes, pitch) && cq_limits_allow(setting->limits, pitch)) {
      voicing.pitches[voice] = (uint8_t)pitch;
      voice_chord(setting, voicing, voice + 1, list);
    }
  }
}

// Limits that cut into the choir's ranges push them along.
static range range_within(const cq_voicing_limits* limits, cq_lower_voice voice)
{
  const int from_top = 4 * (int)voice;
  const int low = CQ_MIN(choir[voice].low, limits->highest - 11 - from_top);
  const int high = CQ_MAX(choir[voice].high, limits->lowest + 19 - from_top);
  return (range){CQ_MAX(low, limits->lowest), CQ_MIN(high, limits->highest)};
}

int cq_soprano_of(const cq_voicing_limits* limits, int tune)
{
  const range alto = range_within(limits, CQ_ALTO);
  while (tune > alto.high + 9) {
    tune -= 12;
  }
  while (tune < CQ_MAX(alto.low + LOWEST_TUNE - choir[CQ_ALTO].low, limits->lowest + 12)) {
    tune += 12;
  }
  return tune;
}

static void find_chords(const cq_chord_model* model, const cq_voicing_limits* limits, int tune,
                        cq_dissonances dissonances, shortlist* list)
{
  choir_setting setting = {.model = model,
                           .limits = limits,
                           .soprano = cq_soprano_of(limits, tune),
                           .dissonances = dissonances};
  for (cq_lower_voice voice = 0; voice < CQ_LOWER_VOICES; ++voice) {
    setting.ranges[voice] = range_within(limits, voice);
  }
  // Room for an alto a fourth under the lowest tunes.
  setting.ranges[CQ_ALTO].low = CQ_MIN(setting.ranges[CQ_ALTO].low, setting.soprano - 5);

  const unsigned altered = against_mode(model->leading.key) & ~(1U << (unsigned)(tune % 12));
  for (int sonority = 0; sonority < CQ_SONORITIES; ++sonority) {
    if (cq_sonority_member(sonority, tune) != CQ_MEMBERS) {
      shortlist own = {.most = list->most / SHARE_OF_SONORITY};
      const cq_voiced_chord bare = {.sonority = (uint8_t)sonority,
                                    .cost =
                                        cq_sonority_classes(sonority) & altered ? AGAINST_MODE : 0};
      voice_chord(&setting, bare, CQ_ALTO, &own);
      for (size_t i = 0; i < own.count; ++i) {
        offer(list, own.voicings[i], own.ranks[i] + cq_chord_rarity(model, sonority));
      }
    }
  }
}

// Two notes imply a chord: the cost of the likeliest.
static int implied_chord_cost(const cq_chord_model* model, int upper, int lower)
{
  int least = UINT8_MAX;
  for (int sonority = 0; sonority < 12 * CQ_DOMINANT_SEVENTH; ++sonority) {
    const cq_chord_member bottom = cq_sonority_member(sonority, lower);
    if (bottom <= CQ_THIRD && cq_sonority_member(sonority, upper) != CQ_MEMBERS) {
      least = CQ_MIN(least, cq_chord_rarity(model, sonority) + model->bass[sonority][bottom]);
    }
  }
  return least;
}

static void find_counter_notes(const cq_chord_model* model, const cq_voicing_limits* limits,
                               int tune, cq_dissonances dissonances, shortlist* list)
{
  const cq_key key = model->leading.key;
  const int centre = CQ_CLAMP(tune, limits->lowest, limits->highest);
  for (int pitch = centre - WIDEST_COUNTER; pitch <= centre + WIDEST_COUNTER; ++pitch) {
    const int size = abs(pitch - tune);
    if (!size || !cq_is_consonant(size) || !cq_limits_allow(limits, pitch)) {
      continue;
    }
    const bool leading_note = key.minor && cq_pitch_class(pitch - key.tonic) == 11;
    const bool in_mode = cq_key_holds(cq_key_of_mode(key.tonic, (cq_church_mode)key.mode), pitch);
    const int cost = implied_chord_cost(model, CQ_MAX(tune, pitch), CQ_MIN(tune, pitch)) / 2 +
                     (in_mode || leading_note || limits->key.scale ? 0 : OUT_OF_KEY) +
                     (!cq_is_perfect(size) ? 0
                      : size % 12          ? CQ_NAT
                                           : 2 * CQ_NAT) +
                     STRAIN * CQ_MAX(size - 16, 0) + (size < 5 ? CROWDED : 0) +
                     strain(counter_range, pitch) + dissonances.of[pitch % 12] +
                     (pitch > tune && tune >= LOWEST_TUNE ? WRONG_SIDE : 0);
    offer(list, (cq_voiced_chord){{[CQ_BASS] = (uint8_t)pitch}, CQ_NO_SONORITY, (uint16_t)cost},
          cost);
  }
}

size_t cq_find_voicings(const cq_chord_model* model, const cq_voicing_limits* limits, int tune,
                        cq_dissonances dissonances, cq_voiced_chord* voicings, size_t most)
{
  shortlist list = {.most = most};
  if (limits->kind == CQ_THREE_PARTS) {
    find_chords(model, limits, tune, dissonances, &list);
  }
  if (!list.count) {
    find_counter_notes(model, limits, tune, dissonances, &list);
  }
  if (!list.count) {
    offer(&list, cq_silent_voicing(), 0);
  }
  for (size_t i = 0; i < list.count; ++i) {
    voicings[i] = list.voicings[i];
  }
  return list.count;
}

int cq_held_chord_cost(unsigned chord, const cq_voiced_chord* voicing)
{
  const bool is_whole = __builtin_popcount(chord) > 2;
  int cost = 0;
  for (cq_lower_voice voice = 0; voice < CQ_LOWER_VOICES; ++voice) {
    const int pitch = voicing->pitches[voice];
    if (pitch && chord && !cq_has_class(chord, pitch)) {
      const bool semitone = cq_has_class(chord, pitch - 1) || cq_has_class(chord, pitch + 1);
      cost += (semitone ? AGAINST_CHORD : 0) + (is_whole ? OUTSIDE_CHORD : OUTSIDE_CHORD / 4);
    }
  }
  return cost;
}
