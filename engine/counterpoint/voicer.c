#include "counterpoint/voicer.h"

#include "music/sonority.h"

// The costs of rules that the hymns' counts are too few to teach.
static const float missing_member[CQ_MEMBERS] = {9, 8, 3, 4};
static const float doubled_tendency = 5; // A leading note, a seventh or a chromatic third
static const float six_four = 5;         // It is right only in a few idioms, which we do not detect
static const float missing_voice = 30;
static const float strain = 0.25F; // For each semitone near or past the end of a range

// These are for a counter-melody.
static const float dissonant_interval = 12;
static const float bare_fifth = 1;
static const float bare_octave = 2;
static const float crowded = 0.5F; // A third from the tune leaves it no room to come closer
static const float above_tune = 6;

enum {
  LOWEST_TUNE = 57, // Under this there is no room for others, and they go above
  TENTH = 16,
  TWELFTH = 19,
  WIDEST_COUNTER = 36,
};

typedef struct {
  int low;
  int high;
} range;

// G3 to D5, C3 to G4, and E2 to C4.
static const range choir[CQ_LOWER_VOICES] = {{55, 74}, {48, 67}, {40, 60}};
static const range counter_range = {48, 79};

typedef struct {
  const cq_voicing_task* task;
  unsigned tones;  // The pitch classes that the voices may take
  unsigned needed; // Those that make the chord whole
  int soprano;     // The tune, in an octave that leaves room for three parts under it
  range ranges[CQ_LOWER_VOICES];
} setting;

static bool has_place_for(const cq_shortlist* list, float cost)
{
  return list->count < CQ_MOST_CANDIDATES || cost < list->items[list->count - 1].cost;
}

void cq_shortlist_offer(cq_shortlist* list, cq_candidate candidate)
{
  if (!has_place_for(list, candidate.cost)) {
    return;
  }
  list->count += list->count < CQ_MOST_CANDIDATES;
  size_t place = list->count - 1;
  for (; place && list->items[place - 1].cost > candidate.cost; --place) {
    list->items[place] = list->items[place - 1];
  }
  list->items[place] = candidate;
}

static float strain_cost(range voice, int pitch)
{
  return strain * (float)CQ_MAX(0, CQ_MAX(voice.low + 3 - pitch, pitch - voice.high + 3));
}

// A second counts as a root, a fourth as a third, and a sixth as a seventh.
static cq_chord_member member_of(cq_chord chord, int pitch)
{
  return (cq_chord_member)(cq_pitch_class(pitch - chord.root) / 3);
}

static float doubling_cost(const cq_voice_costs* costs, cq_chord chord, int pitch)
{
  const cq_chord_member member = member_of(chord, pitch);
  const bool tends = member == CQ_SEVENTH || cq_pitch_class(pitch - costs->key.tonic) == 11 ||
                     (member == CQ_THIRD && !cq_key_holds(costs->key, pitch));
  return costs->doubled[member] + (tends ? doubled_tendency : 0);
}

// For the tones that a chord lacks, given the pitch classes that sound, and for its inversion.
static float spelling_cost(const setting* set, const cq_voiced_chord* voiced, unsigned sounding)
{
  const cq_chord chord = voiced->chord;
  const int bass = voiced->pitches[CQ_BASS] % 12;
  const bool is_six_four =
      member_of(chord, bass) == CQ_FIFTH && bass != chord.bass && __builtin_popcount(sounding) <= 3;
  float cost = is_six_four ? six_four : 0;
  for (unsigned missing = set->needed & ~sounding; missing; missing &= missing - 1) {
    cost += missing_member[member_of(chord, __builtin_ctz(missing))];
  }
  return cost;
}

// Tries each pitch for a voice, and then the voices under it. Returns false if it finds no room.
static bool offer_three_parts(const setting* set, cq_candidate upper, cq_lower_voice voice,
                              unsigned sounding, cq_shortlist* list)
{
  if (!has_place_for(list, upper.cost)) {
    return true;
  }
  if (voice == CQ_LOWER_VOICES) {
    upper.cost += spelling_cost(set, &upper.voiced, sounding);
    cq_shortlist_offer(list, upper);
    return true;
  }
  const cq_voicing_task* task = set->task;
  const int above = voice ? upper.voiced.pitches[voice - 1] : set->soprano;
  const range room = set->ranges[voice];
  const int low = CQ_MAX(room.low, above - (voice == CQ_BASS ? TWELFTH : 12));
  bool found = false;
  for (int pitch = CQ_MIN(room.high, above - 1); pitch >= low; --pitch) {
    if (cq_has_class(set->tones, pitch) && cq_limits_allow(task->limits, pitch)) {
      cq_candidate next = upper;
      next.voiced.pitches[voice] = (uint8_t)pitch;
      next.cost += task->costs->spacing[voice][above - pitch] + strain_cost(room, pitch) +
                   task->dissonances.of[pitch % 12];
      if (cq_has_class(sounding, pitch)) {
        next.cost += doubling_cost(task->costs, upper.voiced.chord, pitch);
      }
      found |= offer_three_parts(set, next, voice + 1, sounding | cq_class_bit(pitch), list);
    }
  }
  return found;
}

// Sets each voice's range. It is the choir's, moved as far as Lowest and Highest require.
static void find_room(setting* set)
{
  const cq_voicing_limits* limits = set->task->limits;
  for (cq_lower_voice voice = 0; voice < CQ_LOWER_VOICES; ++voice) {
    const int from_top = 4 * (int)voice;
    const int low = CQ_MIN(choir[voice].low, limits->highest - 11 - from_top);
    const int high = CQ_MAX(choir[voice].high, limits->lowest + TWELFTH - from_top);
    set->ranges[voice] = (range){CQ_MAX(low, limits->lowest), CQ_MIN(high, limits->highest)};
  }
  range* alto = &set->ranges[CQ_ALTO];
  while (set->soprano > alto->high + 9) {
    set->soprano -= 12;
  }
  while (set->soprano < CQ_MAX(alto->low + LOWEST_TUNE - choir[CQ_ALTO].low, limits->lowest + 12)) {
    set->soprano += 12;
  }
  // The lowest tunes still need an alto a fourth under them.
  alto->low = CQ_MIN(alto->low, set->soprano - 5);
}

static float interval_cost(int tune, int pitch)
{
  const int size = abs(pitch - tune);
  const float kind = !cq_is_consonant(size) ? dissonant_interval
                     : size % 12 == 0       ? bare_octave
                     : size % 12 == 7       ? bare_fifth
                                            : 0;
  return kind + strain * (float)CQ_MAX(size - TENTH, 0) + (size < 5 ? crowded : 0) +
         (pitch > tune && tune >= LOWEST_TUNE ? above_tune : 0);
}

static void offer_counter_notes(const setting* set, cq_candidate bare, cq_shortlist* list)
{
  const cq_voicing_task* task = set->task;
  const int centre = CQ_CLAMP(task->tune, task->limits->lowest, task->limits->highest);
  for (int pitch = centre - WIDEST_COUNTER; pitch <= centre + WIDEST_COUNTER; ++pitch) {
    if (pitch != task->tune && cq_has_class(set->tones, pitch) &&
        cq_limits_allow(task->limits, pitch)) {
      cq_candidate note = bare;
      note.voiced.pitches[CQ_BASS] = (uint8_t)pitch;
      note.cost += interval_cost(task->tune, pitch) + strain_cost(counter_range, pitch) +
                   task->dissonances.of[pitch % 12];
      cq_shortlist_offer(list, note);
    }
  }
}

void cq_offer_voicings(const cq_voicing_task* task, cq_candidate bare, cq_shortlist* list)
{
  const cq_chord chord = bare.voiced.chord;
  setting set = {task, cq_chord_tones(chord), cq_chord_classes(chord), .soprano = task->tune};
  if (task->limits->kind == CQ_THREE_PARTS) {
    find_room(&set);
    if (offer_three_parts(&set, bare, CQ_ALTO, cq_class_bit(task->tune), list)) {
      return;
    }
    bare.cost += 2 * missing_voice;
  }
  offer_counter_notes(&set, bare, list);
  bare.cost += missing_voice;
  cq_shortlist_offer(list, bare);
}
