#include "counterpoint/species.h"

#include "music/sonority.h"

enum {
  HALF = CQ_BAR_EIGHTHS / 2,
  WIDEST_INTERVAL = 19, // A twelfth
};

typedef struct {
  uint8_t lengths[CQ_MOST_SPECIES_NOTES + 1]; // In eighths, up to a 0
  float after_tie;                            // Its weight in the fifth species after a half note,
  float otherwise;                            // and after any other
} bar_rhythm;

enum {
  WHOLE,
  UPBEAT, // After a half rest
  HALVES,
  QUARTERS,
  RHYTHMS = 8
};

static const bar_rhythm rhythms[RHYTHMS] = {
    [WHOLE] = {{8}, 0, 0},     [UPBEAT] = {{4}, 0, 0},
    [HALVES] = {{4, 4}, 2, 3}, [QUARTERS] = {{2, 2, 2, 2}, 2, 2},
    {{4, 2, 2}, 2, 2},         {{2, 2, 4}, 2, 3},
    {{2, 1, 1, 4}, 2, 0.5F},   {{2, 1, 1, 2, 2}, 1, 0.5F},
};

cq_key cq_cantus_mode(const uint8_t* cantus, size_t bars)
{
  // If several modes fit, one on the white keys wins, as Fux wrote them. After that the first does.
  static const cq_church_mode modes[] = {CQ_IONIAN,   CQ_AEOLIAN, CQ_DORIAN, CQ_MIXOLYDIAN,
                                         CQ_PHRYGIAN, CQ_LYDIAN,  CQ_LOCRIAN};
  const uint16_t white_keys = cq_key_of_mode(0, CQ_IONIAN).scale;
  cq_key best = {0};
  size_t most = 0;
  for (size_t i = 0; i < CQ_COUNT(modes); ++i) {
    const cq_key mode = cq_key_of_mode(cantus[bars - 1] % 12, modes[i]);
    size_t fit = mode.scale == white_keys && modes[i] != CQ_LOCRIAN;
    for (size_t bar = 0; bar < bars; ++bar) {
      fit += cq_key_holds(mode, cantus[bar]) ? 2 : 0;
    }
    if (fit > most) {
      most = fit;
      best = mode;
    }
  }
  return best;
}

static bool ends_with_half(size_t rhythm)
{
  const uint8_t* last = rhythms[rhythm].lengths;
  while (last[1]) {
    ++last;
  }
  return *last == HALF;
}

// No bar is like the one before, and the last two before the final make a suspension.
static size_t florid_rhythm(size_t before, size_t bars_left, cq_random* random)
{
  float weights[RHYTHMS];
  for (size_t i = 0; i < RHYTHMS; ++i) {
    const bool fits = i != before && (bars_left > 2 || ends_with_half(i));
    weights[i] = !fits ? 0 : ends_with_half(before) ? rhythms[i].after_tie : rhythms[i].otherwise;
  }
  return bars_left == 1 ? HALVES : cq_random_choose(random, weights, RHYTHMS);
}

size_t cq_species_rhythm(cq_species species, const uint8_t* cantus, size_t bars, cq_random* random,
                         cq_fux_note* notes)
{
  size_t count = 0;
  size_t before = WHOLE;
  for (size_t bar = 0; bar < bars; ++bar) {
    const size_t left = bars - bar - 1;
    const size_t rhythm = species <= CQ_FIRST_SPECIES || !left ? WHOLE
                          : species == CQ_THIRD_SPECIES        ? QUARTERS
                          : !bar                               ? UPBEAT
                          : species == CQ_FIFTH_SPECIES        ? florid_rhythm(before, left, random)
                                                               : HALVES;
    const bool ties = species >= CQ_FOURTH_SPECIES && left && ends_with_half(before);
    uint8_t start = rhythm == UPBEAT ? HALF : 0;
    for (const uint8_t* length = rhythms[rhythm].lengths; *length; start += *length++) {
      notes[count++] = (cq_fux_note){bar, start, *length, cantus[bar], ties && !start};
    }
    before = rhythm;
  }
  return count;
}

// The mode's own notes, B flat where it mends the tritone, and the raised notes of the cadence.
static bool is_available(const cq_exercise* exercise, const cq_fux_note* note, int pitch)
{
  const cq_key mode = exercise->mode;
  const int degree = cq_pitch_class(pitch - mode.tonic);
  const bool cadence = note->bar + 2 == exercise->bars;
  return cq_key_holds(mode, pitch) || cq_pitch_class(pitch - note->cantus) == 0 ||
         (mode.mode == CQ_DORIAN && degree == 8) || (mode.mode == CQ_LYDIAN && degree == 5) ||
         (cadence && (degree == 11 || (degree == 9 && mode.mode == CQ_AEOLIAN)));
}

// A cantus starts on its final, is at least a fourth above it halfway, and comes down to it by
// step.
static bool suits_cantus(const cq_exercise* exercise, const cq_fux_note* note, int pitch)
{
  const int above = pitch - note->cantus;
  const size_t left = exercise->bars - note->bar - 1;
  const int lowest = !note->bar || !left               ? 0
                     : left == 1                       ? 1
                     : note->bar == exercise->bars / 2 ? 5
                                                       : -3;
  const int highest = !note->bar || !left ? 0 : left == 1 ? 2 : 12;
  return cq_key_holds(exercise->mode, pitch) && above >= lowest && above <= highest;
}

static bool suits_counterpoint(const cq_exercise* exercise, const cq_fux_note* note, int pitch)
{
  const int interval = exercise->below ? note->cantus - pitch : pitch - note->cantus;
  return interval >= 0 && is_available(exercise, note, pitch) &&
         (note->start || note->ties || cq_is_consonant(interval));
}

cq_pitch_choices cq_species_choices(const cq_exercise* exercise, size_t note)
{
  const cq_fux_note* place = &exercise->notes[note];
  const int highest = CQ_MIN(place->cantus + WIDEST_INTERVAL, CQ_PITCHES - 1);
  cq_pitch_choices choices = {0};
  for (int pitch = CQ_MAX(place->cantus - WIDEST_INTERVAL, 0); pitch <= highest; ++pitch) {
    if (exercise->species == CQ_CANTUS_FIRMUS ? suits_cantus(exercise, place, pitch)
                                              : suits_counterpoint(exercise, place, pitch)) {
      choices.pitches[choices.count++] = (uint8_t)pitch;
    }
  }
  return choices;
}
