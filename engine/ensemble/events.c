#include "ensemble/events.h"

// Every eighth note holds six classes.
static const uint8_t steps_in_eighth[] = {0, 3, 4, 6, 8, 9};

size_t cq_net_classes(cq_net_head head)
{
  return head == CQ_NET_PITCH        ? CQ_NET_PITCHES
         : head == CQ_NET_INSTRUMENT ? CQ_NET_INSTRUMENTS
                                     : CQ_NET_TIMES;
}

int cq_net_steps(size_t time_class)
{
  const size_t count = CQ_COUNT(steps_in_eighth);
  return (int)(time_class / count) * CQ_NET_EIGHTH + steps_in_eighth[time_class % count];
}

uint8_t cq_net_time_class(int steps)
{
  static const uint8_t nearest[CQ_NET_EIGHTH] = {0, 0, 1, 1, 2, 3, 3, 3, 4, 5, 5, 6};
  const size_t within = (size_t)CQ_CLAMP(steps, 0, CQ_NET_LONGEST);
  return (uint8_t)(within / CQ_NET_EIGHTH * CQ_COUNT(steps_in_eighth) +
                   nearest[within % CQ_NET_EIGHTH]);
}

uint8_t cq_net_pitch_class(int pitch)
{
  return (uint8_t)(cq_octave_within(pitch, CQ_NET_LOWEST, CQ_NET_HIGHEST) - CQ_NET_LOWEST);
}

uint8_t cq_net_instrument(uint8_t program)
{
  // Each run of programs, by its last. What is struck or plucked counts as a piano or a guitar.
  static const uint8_t runs[][2] = {
      {15, 0},  {23, 1},  {31, 2},   {39, 3},  {40, 4},   {41, 5},  {42, 6},  {43, 7},  {45, 8},
      {46, 0},  {47, 9},  {51, 8},   {54, 10}, {55, 15},  {56, 11}, {57, 12}, {58, 13}, {59, 11},
      {60, 14}, {63, 15}, {67, 16},  {69, 17}, {70, 18},  {71, 19}, {79, 20}, {87, 21}, {103, 22},
      {107, 2}, {108, 0}, {109, 17}, {110, 4}, {111, 17}, {114, 0}, {119, 9}, {255, 22}};
  size_t run = 0;
  while (runs[run][0] < program) {
    ++run;
  }
  return runs[run][1];
}

uint8_t cq_net_program(uint8_t instrument)
{
  // Table 4.1
  static const uint8_t programs[CQ_NET_INSTRUMENTS] = {
      0, 16, 27, 33, 40, 41, 42, 43, 48, 47, 52, 56, 57, 58, 60, 61, 66, 69, 70, 71, 73, 80, 88};
  return programs[instrument];
}

void cq_net_place_open(cq_net_place* place, int length)
{
  for (size_t i = 0; i < place->count; ++i) {
    place->notes[i].end = (int16_t)CQ_MAX(place->notes[i].end - place->length, 0);
  }
  place->now = 0;
  place->length = (int16_t)length;
  place->begun = false;
}

void cq_net_place_wait(cq_net_place* place, size_t offset)
{
  if (offset && place->struck) {
    uint8_t kept = 0;
    for (size_t i = 0; i < place->count; ++i) {
      place->notes[kept] = place->notes[i];
      kept = (uint8_t)(kept + (place->notes[i].end > place->now));
    }
    place->count = kept;
    place->struck = 0;
  }
  place->now = (int16_t)(place->now + cq_net_steps(offset));
}

void cq_net_place_sound(cq_net_place* place, cq_net_event event)
{
  place->begun = true;
  place->last = event;
  if (!event.of[CQ_NET_DURATION]) {
    return;
  }
  place->struck = (uint8_t)CQ_MIN(place->struck + 1, CQ_NET_MOST_RINGING);
  if (place->count < CQ_NET_MOST_RINGING) {
    place->notes[place->count].end =
        (int16_t)(place->now + cq_net_steps(event.of[CQ_NET_DURATION]));
    place->notes[place->count].pitch = event.of[CQ_NET_PITCH];
    place->notes[place->count++].instrument = event.of[CQ_NET_INSTRUMENT];
  }
}
