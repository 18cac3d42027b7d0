#include "consequent/instruments.h"

#include "consequent/base.h"
#include "consequent/midi.h"

static const double same_attack_seconds = 0.0403;

// An MPE controller sends a note's first timbre just before its note-on.
static const double preparation_seconds = 0.0103;

// After this long the player may have moved to another instrument.
static const double long_rest_seconds = 8.0071;

static const double longest_pad_seconds = 0.1303;
static const double longest_drum_seconds = 0.7003;

// What it takes to show MPE.
enum {
  ROTATING_NOTES = 7,
  RUN_ATTACKS = 3,
  MOST_CHORD_KEYS = 4, // On average. Larger chords are an ensemble's, a channel to a voice
  CHORD_KEYS = 3,      // Two may overlap on a member channel that is used again
};

// What it takes to show a kit, of the latest 16 notes.
enum {
  LEAST_STROKES = 6,
  LEAST_CLASHES = 2,
  LEAST_LINEAR_STROKES = 12,
  MOST_FOREIGN_IN_KIT = 8, // With more foreign notes it is a kit no longer
  MOST_AGAINST = 24,       // After so many other notes, a low passage is not taken for drums
};

#define KEY(pitch) ((uint64_t)1 << (pitch))

// General MIDI's keys, with the two that electronic kits use for the edge of the hi-hat.
static const uint64_t kicks = KEY(35U) | KEY(36U);
static const uint64_t snares = KEY(37U) | KEY(38U) | KEY(40U);
#define TIMEKEEPERS (KEY(22U) | KEY(26U) | KEY(42U) | KEY(44U) | KEY(46U) | KEY(51U))
static const uint64_t cymbals = TIMEKEEPERS | KEY(49U) | KEY(53U) | KEY(54U) | KEY(57U) | KEY(59U);
static const uint64_t kick_and_hat = KEY(36U) | KEY(42U);
static const uint64_t plainest_kit =
    KEY(36U) | KEY(38U) | KEY(40U) | KEY(42U) | KEY(46U) | KEY(49U);
enum {
  LOWEST_DRUM = 35,
  HIGHEST_OF_KIT = 59,
  SHAKER = 69, // And the key above it
};

static int count_of(unsigned bits)
{
  return __builtin_popcount(bits);
}

static void remember(uint16_t* history, bool is_so)
{
  *history = (uint16_t)((unsigned)*history << 1U | is_so);
}

// A left hand plays fourths, fifths, octaves and tenths down here. A drummer's keys make seconds,
// thirds, tritones, minor sixths and sevenths, and minor ninths.
static bool clashes_with(uint64_t others, unsigned pitch)
{
  static const uint64_t intervals = KEY(2U) | KEY(3U) | KEY(4U) | KEY(6U) | KEY(8U) | KEY(9U) |
                                    KEY(10U) | KEY(11U) | KEY(13U) | KEY(15U);
  const uint64_t skins = kicks | snares;
  others &= KEY(pitch) & cymbals ? skins : KEY(pitch) & skins ? cymbals | skins : 0;
  for (; others; others &= others - 1) {
    const unsigned other = (unsigned)__builtin_ctzll(others);
    if (KEY(CQ_MAX(other, pitch) - CQ_MIN(other, pitch)) & intervals) {
      return true;
    }
  }
  return false;
}

static bool may_be_kit(const cq_kit_evidence* kit)
{
  const int usual = count_of(kit->kicks | kit->snares | kit->cymbals);
  return kit->against <= MOST_AGAINST && count_of(kit->foreign) * 8 <= count_of(kit->heard) &&
         4 * usual >= 3 * count_of(kit->heard);
}

// A beat that nothing else could be: hi-hat or ride, with kick and snare struck against them.
static bool is_plain_beat(const cq_kit_evidence* kit)
{
  return count_of(kit->kicks) >= 2 && kit->snares && count_of(kit->timekeepers) >= 4 &&
         count_of(kit->clashes) >= 2 * LEAST_CLASHES &&
         count_of(kit->kicks | kit->snares | kit->cymbals) >= LEAST_LINEAR_STROKES;
}

static bool has_become_kit(const cq_kit_evidence* kit)
{
  const int strokes = count_of(kit->heard);
  const bool whole_kit = kit->kicks && kit->snares && 4 * count_of(kit->cymbals) >= strokes;
  const bool together = strokes >= LEAST_STROKES && count_of(kit->clashes) >= LEAST_CLASHES;
  const bool linear = strokes >= LEAST_LINEAR_STROKES && !kit->ringing &&
                      3 * count_of(kit->cymbals) >= strokes && !(kit->keys_used & ~plainest_kit) &&
                      !(~kit->keys_used & kick_and_hat);
  return (may_be_kit(kit) && whole_kit && (together || linear)) || is_plain_beat(kit);
}

// Percussion may crowd the kit's own keys out, but seldom all of them, and it is not held.
static bool is_still_kit(const cq_kit_evidence* kit)
{
  const int usual = count_of(kit->kicks | kit->snares | kit->cymbals);
  return count_of(kit->foreign) <= MOST_FOREIGN_IN_KIT || usual > (kit->ringing ? 4 : 0);
}

// Returns whether it is a kit now.
static bool hear_stroke(cq_kit_evidence* kit, bool is_kit, double seconds, uint8_t pitch)
{
  const uint64_t key = pitch <= HIGHEST_OF_KIT ? KEY(pitch) : 0;
  const bool is_cymbal = key & cymbals || pitch == SHAKER || pitch == SHAKER + 1;
  if (seconds - kit->attack_seconds > long_rest_seconds && !is_kit) {
    *kit = (cq_kit_evidence){0};
  }
  if (seconds - kit->attack_seconds > same_attack_seconds) {
    kit->attack_seconds = seconds;
    kit->together = 0;
  }
  remember(&kit->heard, true);
  remember(&kit->foreign, !is_cymbal && (pitch < LOWEST_DRUM || pitch > HIGHEST_OF_KIT));
  remember(&kit->kicks, key & kicks);
  remember(&kit->snares, key & snares);
  remember(&kit->cymbals, is_cymbal);
  remember(&kit->timekeepers, key & TIMEKEEPERS);
  remember(&kit->clashes, key && clashes_with(kit->together, pitch));
  remember(&kit->ringing, false);
  kit->together |= key;
  kit->keys_used |= key;
  is_kit = is_kit ? is_still_kit(kit) : has_become_kit(kit);
  kit->against += !is_kit && !may_be_kit(kit) && kit->against <= MOST_AGAINST;
  return is_kit;
}

static void extend(cq_channel_run* run, bool goes_on, bool new_attack, uint8_t channel)
{
  *run = goes_on ? (cq_channel_run){run->notes + 1, run->attacks + new_attack,
                                    CQ_MAX(run->highest, channel)}
                 : (cq_channel_run){1, 1, channel};
}

// Some controllers step over the drums' channel, and all come round to the zone's start.
static bool is_next_member(uint8_t last, uint8_t channel)
{
  return channel == last + 1 || (last + 1 == CQ_DRUM_CHANNEL && channel == last + 2) ||
         (last >= ROTATING_NOTES && channel <= 1);
}

static bool zones_are_open(cq_setup setup)
{
  return setup.input == CQ_INPUT_AUTO && !setup.lower_members && !setup.upper_members &&
         !setup.drums;
}

static void hear_channel(cq_instruments* self, double seconds, uint8_t channel, size_t held)
{
  const unsigned bit = 1U << channel;
  if (held >= CHORD_KEYS) {
    self->chordal |= (uint16_t)bit;
    self->setup.evident_members =
        channel && channel <= self->setup.evident_members ? 0 : self->setup.evident_members;
  }
  const bool new_attack = seconds - self->last_seconds > same_attack_seconds;
  const bool single = !(self->chordal & bit) && held == 1;
  const bool prepared = single && channel && self->timbre_sent & bit &&
                        seconds - self->timbre_seconds[channel] < preparation_seconds;
  extend(&self->rotating, single && is_next_member(self->last_channel, channel), new_attack,
         channel);
  extend(&self->prepared, channel != self->last_channel, new_attack, channel);
  self->prepared = prepared ? self->prepared : (cq_channel_run){0};
  self->timbre_sent &= (uint16_t)~bit;
  self->last_channel = channel;
  self->last_seconds = seconds;

  if (self->rotating.notes >= ROTATING_NOTES && self->rotating.attacks >= RUN_ATTACKS &&
      MOST_CHORD_KEYS * self->rotating.attacks >= self->rotating.notes) {
    self->setup.evident_members = CQ_MAX(self->setup.evident_members, self->rotating.highest);
  }
  if (self->prepared.attacks >= (self->setup.evident_members ? 1 : RUN_ATTACKS)) {
    self->setup.evident_members = CQ_MAX(self->setup.evident_members, self->prepared.highest);
  }
}

void cq_instruments_declare(cq_instruments* self, cq_setup setup)
{
  if (!cq_setup_declares_alike(self->setup, setup)) {
    *self = (cq_instruments){.setup = setup};
    self->setup.evident_members = 0;
    self->setup.evident_drums = 0;
  }
}

void cq_instruments_strike(cq_instruments* self, double seconds, uint8_t channel, uint8_t pitch,
                           size_t held)
{
  if (zones_are_open(self->setup)) {
    hear_channel(self, seconds, channel, held);
  }
  const unsigned bit = 1U << channel;
  const unsigned others = self->setup.evident_drums & ~bit;
  const bool is_kit =
      hear_stroke(&self->kits[channel], self->setup.evident_drums & bit, seconds, pitch);
  self->setup.evident_drums = (uint16_t)(others | (is_kit ? bit : 0));
}

void cq_instruments_release(cq_instruments* self, uint8_t channel, double held_seconds)
{
  cq_kit_evidence* kit = &self->kits[channel];
  kit->ringing |= held_seconds > longest_pad_seconds;
  kit->foreign |= held_seconds > longest_drum_seconds && !cq_setup_is_drums(self->setup, channel);
}

void cq_instruments_express(cq_instruments* self, double seconds, cq_expression expression)
{
  if (expression.controller == CQ_SUSTAIN && expression.value >= CQ_PEDAL_DOWN) {
    self->kits[expression.channel].against = MOST_AGAINST + 1;
  } else if (expression.controller == CQ_TIMBRE) {
    self->timbre_sent |= (uint16_t)(1U << expression.channel);
    self->timbre_seconds[expression.channel] = seconds;
  }
}

bool cq_instruments_in_doubt(const cq_instruments* self, uint8_t channel)
{
  const cq_setup setup = self->setup;
  const cq_kit_evidence* kit = &self->kits[channel];
  const bool may_be_drums = setup.input == CQ_INPUT_AUTO && kit->heard < UINT16_MAX &&
                            may_be_kit(kit) && !cq_setup_is_drums(setup, channel);
  const bool first_of_channel = kit->heard == 1 && channel == self->last_channel;
  const bool may_be_member =
      zones_are_open(setup) && channel > setup.evident_members &&
      (first_of_channel || self->rotating.notes > 1 || self->prepared.notes > 0);
  return may_be_drums || may_be_member;
}
