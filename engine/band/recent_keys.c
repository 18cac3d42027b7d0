#include "band/recent_keys.h"

void cq_recent_keys_add(cq_recent_keys* keys, cq_recent_key key)
{
  keys->ring[keys->count++ % CQ_RECENT_KEYS] = key;
}

void cq_recent_keys_release(cq_recent_keys* keys, cq_ticks now, uint8_t channel, int pitch)
{
  for (size_t i = 0; i < CQ_MIN(keys->count, CQ_RECENT_KEYS); ++i) {
    cq_recent_key* key = &keys->ring[i];
    if (pitch == CQ_PITCHES || (key->pitch == pitch && key->channel == channel)) {
      key->up = CQ_MIN(key->up, now);
    }
  }
}

cq_chord_beat cq_chord_beat_near(const cq_grid* grid, double time)
{
  const int32_t step = cq_metre_chord_step(grid->metre);
  const int32_t bar = cq_metre_bar(grid->metre);
  const double length = grid->stretch * step;
  const cq_ticks number = llround((time - grid->clock_bar_line) / length);
  const int32_t in_bar = (int32_t)cq_floor_mod(number * step, bar) / step * step;
  const cq_bar_place place = !in_bar             ? CQ_ON_BAR_LINE
                             : 2 * in_bar == bar ? CQ_IN_MID_BAR
                                                 : CQ_ON_WEAK_BEAT;
  return (cq_chord_beat){grid->clock_bar_line + length * (double)number, length, in_bar, place};
}

cq_beat_keys cq_keys_at_beat(const cq_recent_keys* keys, cq_chord_beat beat, int highest)
{
  cq_beat_keys found = {.lowest = CQ_PITCHES, .highest = -1, .highest_held = -1, .last = -1};
  cq_ticks last_down = INT64_MIN;
  for (size_t i = keys->count - CQ_MIN(keys->count, CQ_RECENT_KEYS); i < keys->count; ++i) {
    const cq_recent_key* key = &keys->ring[i % CQ_RECENT_KEYS];
    const int pitch = key->pitch;
    const double place = ((double)key->down - beat.start) / beat.length;
    if (pitch > highest || place >= 1 - CQ_ATTACK_EARLY) {
      continue;
    }
    if (place > CQ_ATTACK_LATE) {
      found.later |= cq_class_bit(pitch);
    } else if (place >= -CQ_ATTACK_EARLY) {
      found.struck |= cq_class_bit(pitch);
      found.is_spread |= found.count++ && key->down != last_down;
      found.lowest = CQ_MIN(found.lowest, pitch);
      found.highest = CQ_MAX(found.highest, pitch);
    } else {
      found.last = key->down == last_down ? CQ_MAX(found.last, pitch) : pitch;
      found.just_before[pitch % 12] += place > -0.6 ? 0.5F + cq_depth_of(pitch) : 0;
      if ((double)key->up > beat.start + CQ_ROUNDING) {
        found.held |= cq_class_bit(pitch);
        found.highest_held = CQ_MAX(found.highest_held, pitch);
        found.holds_low |= pitch < CQ_HIGHEST_LEFT_HAND;
      }
    }
    last_down = key->down;
  }
  return found;
}

int cq_keys_before_beat(const cq_recent_keys* keys, cq_chord_beat beat, int beats,
                        float classes[12])
{
  const double until = beat.start - CQ_ATTACK_EARLY * beat.length;
  const double from = until - beats * beat.length;
  int lowest = CQ_PITCHES;
  for (size_t i = 0; i < CQ_MIN(keys->count, CQ_RECENT_KEYS); ++i) {
    const cq_recent_key* key = &keys->ring[i];
    // A short note may be held by the pedal, and is heard for longer than it lasts.
    const double end = CQ_MAX((double)key->up, (double)key->down + beat.length / 4);
    const double length = CQ_MIN(end, until) - CQ_MAX((double)key->down, from);
    if (length > beat.length / 8) {
      classes[key->pitch % 12] += (float)(length / beat.length);
      lowest = CQ_MIN(lowest, key->pitch);
    }
  }
  return lowest;
}
