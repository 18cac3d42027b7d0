#include "consequent/cues.h"

#include "consequent/base.h"

cq_key cq_controls_key(const float controls[CQ_CONTROL_COUNT])
{
  // In the order of the `scale` port. Bit n is the note n semitones above the tonic.
  static const struct {
    cq_church_mode mode;
    unsigned notes;
  } scales[] = {
      {CQ_IONIAN, 0xAB5},  {CQ_AEOLIAN, 0x5AD},    {CQ_DORIAN, 0x6AD},  {CQ_PHRYGIAN, 0x5AB},
      {CQ_LYDIAN, 0xAD5},  {CQ_MIXOLYDIAN, 0x6B5}, {CQ_AEOLIAN, 0x9AD}, {CQ_IONIAN, 0x295},
      {CQ_AEOLIAN, 0x4A9}, {CQ_AEOLIAN, 0x4E9},
  };
  const int choice = (int)controls[CQ_CONTROL_KEY];
  if (!choice) {
    return (cq_key){0};
  }
  const unsigned tonic = (unsigned)choice - 1;
  const size_t scale = (size_t)controls[CQ_CONTROL_SCALE];
  cq_key key = cq_key_of_mode((uint8_t)tonic, scales[scale].mode);
  key.scale = (uint16_t)cq_classes_moved(scales[scale].notes, tonic);
  return key;
}

cq_voicing_limits cq_controls_limits(const float controls[CQ_CONTROL_COUNT])
{
  const uint8_t low = (uint8_t)controls[CQ_CONTROL_LOWEST];
  const uint8_t high = (uint8_t)controls[CQ_CONTROL_HIGHEST];
  return (cq_voicing_limits){controls[CQ_CONTROL_ACCOMPANIMENT] > 0 ? CQ_THREE_PARTS
                                                                    : CQ_COUNTER_MELODY,
                             CQ_MIN(low, high), CQ_MAX(low, high), cq_controls_key(controls)};
}

bool cq_controls_accompany(const float controls[CQ_CONTROL_COUNT])
{
  return controls[CQ_CONTROL_MODE] == CQ_MODE_ACCOMPANY && controls[CQ_CONTROL_ENABLED] > 0 &&
         controls[CQ_CONTROL_GENERATE] > 0;
}

bool cq_controls_have_band(const float controls[CQ_CONTROL_COUNT])
{
  return cq_controls_accompany(controls) && controls[CQ_CONTROL_ACCOMPANIMENT] >= CQ_LINEUP_KEYS;
}

// The next channel up that is not the drums', the player's or the steering one.
static unsigned next_free_channel(const float controls[CQ_CONTROL_COUNT], unsigned input,
                                  unsigned channel)
{
  do {
    channel = (channel + 1) % CQ_CHANNELS;
  } while (channel == CQ_DRUM_CHANNEL || channel == input ||
           channel + 1 == (unsigned)controls[CQ_CONTROL_STEER_CHANNEL]);
  return channel;
}

// On the player's own channel the band would lose every key that the player holds.
static uint8_t band_channel(const float controls[CQ_CONTROL_COUNT], uint8_t input, unsigned part)
{
  const unsigned chosen = (unsigned)controls[CQ_CONTROL_CHANNEL];
  const unsigned first = chosen ? chosen - 1 : next_free_channel(controls, input, input);
  return (uint8_t)(part == CQ_BAND_DRUMS   ? CQ_DRUM_CHANNEL
                   : part == CQ_BAND_FIRST ? first
                                           : next_free_channel(controls, input, first));
}

uint8_t cq_controls_channel(const float controls[CQ_CONTROL_COUNT], uint8_t input, unsigned part)
{
  if (part >= CQ_BAND_FIRST) {
    return band_channel(controls, input, part);
  }
  const unsigned chosen = (unsigned)controls[CQ_CONTROL_CHANNEL];
  unsigned channel = chosen ? chosen - 1 : input;
  // Under the player's tune we have none of our own, so the first voice takes the chosen channel.
  const bool leads = chosen && part && controls[CQ_CONTROL_MODE] == CQ_MODE_ACCOMPANY;
  for (unsigned step = leads; controls[CQ_CONTROL_SEPARATE_CHANNELS] > 0 && step < part; ++step) {
    channel = (channel + (channel + 1 == CQ_DRUM_CHANNEL ? 2 : 1)) % CQ_CHANNELS;
  }
  return (uint8_t)channel;
}

uint8_t cq_accompanying_velocity(cq_accompaniment kind, uint8_t tune)
{
  return (uint8_t)(tune - tune / (kind == CQ_THREE_PARTS ? 4 : 8));
}
