#include "tests/support/stray_notes.h"

#include "consequent/base.h"

void stray_notes(uint64_t seed, cq_heard* notes, size_t count)
{
  cq_random random = {cq_mix(0, seed)};
  const size_t voices = 1 + cq_random_below(&random, CQ_MOST_VOICES);
  const float tempo =
      (float)(CQ_SLOWEST_TEMPO + cq_random_below(&random, CQ_FASTEST_TEMPO - CQ_SLOWEST_TEMPO));
  bool begun[CQ_MOST_VOICES] = {0};
  cq_ticks onset = 0;
  for (size_t i = 0; i < count; ++i) {
    onset += (cq_ticks)cq_random_below(&random, seed % 2 ? 4 * CQ_QUARTER : 3);
    onset += cq_random_below(&random, 300) ? 0 : (cq_ticks)CQ_QUARTER * INT32_MAX;
    const cq_metre metre = {(uint8_t)(1 + cq_random_below(&random, 12)),
                            (uint8_t)(1U << cq_random_below(&random, 7))};
    const uint8_t voice = (uint8_t)cq_random_below(&random, voices);
    const bool starts = !begun[voice] || cq_random_below(&random, 50) == 0;
    begun[voice] = true;
    notes[i] = (cq_heard){.note = {.onset = onset,
                                   .length = 1 + (int32_t)cq_random_below(
                                                     &random, i % 9 ? CQ_QUARTER : CQ_LONGEST_NOTE),
                                   .in_bar = (int32_t)(onset % cq_metre_bar(metre)),
                                   .tempo = tempo,
                                   .metre = metre,
                                   .channel = voice % CQ_CHANNELS,
                                   .pitch = (uint8_t)cq_random_below(&random, CQ_PITCHES),
                                   .velocity = 80},
                          .key = cq_key_of_mode((uint8_t)(i % 12), (cq_church_mode)(i % 7)),
                          .tag = (uint32_t)i,
                          .voice = voice,
                          .voice_start = starts,
                          .under_chord = !starts && cq_random_below(&random, 5) == 0};
  }
}
