// Fits and measures expectation.

#ifndef CQ_TESTS_BENCH_EXPECTATION_BENCH_H
#define CQ_TESTS_BENCH_EXPECTATION_BENCH_H

#include "memory/expectation/weights.h"
#include "midi/midi_file.h"

// The parts that can be switched off.
typedef enum {
  PART_NONE,
  PART_PRINCIPLES,
  PART_REPETITION,
  PART_VIEWPOINTS,
  PART_SITUATION,
  PART_ADAPTATION,
  PART_CUEING,
  PARTS
} part;

// Ends the program if an allocation failed.
void need(bool met);

// One for each of a file's notes, as the listener hears them. The caller frees them.
cq_heard* hear_file(const cq_midi_file* file);

// Zeroes the weights through which a part speaks about pitch.
void mute(cq_all_weights* weights, part off);

// Fits weights from nothing, with one part muted all along.
void fit(cq_all_weights* weights, part off);

void measure_bits(void);
void measure_parts(void);

#endif
