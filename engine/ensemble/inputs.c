#include "ensemble/inputs.h"

enum {
  BEATS = 8,
  CROWDS = 9
};

static const uint8_t widths[] = {1,
                                 CQ_NET_TIMES,
                                 CQ_NET_TIMES,
                                 CQ_NET_PITCHES,
                                 CQ_NET_INSTRUMENTS,
                                 BEATS,
                                 CQ_NET_PITCHES,
                                 CQ_NET_INSTRUMENTS,
                                 1,
                                 CQ_NET_TIMES,
                                 CQ_NET_TIMES,
                                 3 * CROWDS,
                                 CQ_NET_PITCHES,
                                 12,
                                 CQ_NET_PITCHES,
                                 CQ_NET_INSTRUMENTS};

size_t cq_net_input_width(unsigned sections)
{
  size_t width = 0;
  for (unsigned i = 0; i < CQ_COUNT(widths); ++i) {
    width += sections >> i & 1U ? widths[i] : 0U;
  }
  return width;
}

// Lists the pitches, pitch classes or instruments of the notes that sound or were just released.
static size_t map_of(unsigned section, const cq_net_place* place, uint32_t* ones)
{
  const bool released = section & (CQ_IN_RELEASED_PITCHES | CQ_IN_RELEASED_INSTRUMENTS);
  const bool instruments = section & (CQ_IN_ACTIVE_INSTRUMENTS | CQ_IN_RELEASED_INSTRUMENTS);
  bool seen[CQ_NET_PITCHES] = {false};
  size_t count = 0;
  for (size_t i = 0; i < place->count; ++i) {
    const uint32_t pitch = place->notes[i].pitch;
    const uint32_t one = instruments                      ? place->notes[i].instrument
                         : section == CQ_IN_ACTIVE_CHROMA ? pitch % 12
                                                          : pitch;
    if ((place->notes[i].end <= place->now) == released && !seen[one]) {
      seen[one] = true;
      ones[count++] = one;
    }
  }
  return count;
}

static size_t crowd_of(const cq_net_place* place, uint32_t* ones)
{
  uint32_t active = 0;
  for (size_t i = 0; i < place->count; ++i) {
    active += place->notes[i].end > place->now;
  }
  ones[0] = CQ_MIN(active, CROWDS - 1U);
  ones[1] = CROWDS + CQ_MIN(place->count - active, CROWDS - 1U);
  ones[2] = 2 * CROWDS + CQ_MIN(place->struck, CROWDS - 1U);
  return 3;
}

static uint32_t next_release(const cq_net_place* place)
{
  int soonest = 0;
  for (size_t i = 0; i < place->count; ++i) {
    const int left = place->notes[i].end - place->now;
    soonest = left > 0 && (!soonest || left < soonest) ? left : soonest;
  }
  return cq_net_time_class(soonest);
}

static size_t section_of(unsigned section, const cq_net_event* event, const cq_net_place* place,
                         uint32_t* ones)
{
  switch (section) {
  case CQ_IN_OFFSET:
  case CQ_IN_DURATION:
    *ones = event->of[section == CQ_IN_OFFSET ? CQ_NET_OFFSET : CQ_NET_DURATION];
    return 1;
  case CQ_IN_PITCH:
  case CQ_IN_INSTRUMENT:
    *ones = event->of[section == CQ_IN_PITCH ? CQ_NET_PITCH : CQ_NET_INSTRUMENT];
    return event->of[CQ_NET_DURATION] != 0;
  case CQ_IN_BEAT:
    *ones = (uint32_t)event->at / CQ_NET_EIGHTH % BEATS;
    return event->at % CQ_NET_EIGHTH == 0;
  case CQ_IN_TIME_LEFT:
    *ones = cq_net_time_class(place->length - place->now);
    return 1;
  case CQ_IN_NEXT_RELEASE:
    *ones = next_release(place);
    return 1;
  case CQ_IN_CROWD:
    return crowd_of(place, ones);
  case CQ_IN_LAST_PITCH:
    *ones = place->last.of[CQ_NET_PITCH];
    return place->struck != 0;
  default:
    return map_of(section, place, ones);
  }
}

size_t cq_net_inputs(unsigned sections, const cq_net_event* event, const cq_net_place* place,
                     uint32_t* ones)
{
  size_t count = 0;
  uint32_t first = 0;
  for (unsigned i = 0; sections >> i; ++i) {
    const unsigned section = sections & 1U << i;
    if (section == CQ_IN_BIAS || (section == CQ_IN_START && !event)) {
      ones[count++] = first;
    } else if (section && section != CQ_IN_START && event) {
      for (size_t n = section_of(section, event, place, ones + count); n; --n) {
        ones[count++] += first;
      }
    }
    first += section ? widths[i] : 0U;
  }
  return count;
}
