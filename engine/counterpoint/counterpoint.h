// Writes counterpoint in Fux's five species, or a cantus firmus.
//
// Dynamic programming finds the best line by the near rules, which need only three notes in a row.
// So the result is legal whenever its rhythm allows. Variable neighbourhood search then improves it
// by the wide rules too. With a learnt model there are no wide rules, and the search is left out.

#ifndef CQ_COUNTERPOINT_COUNTERPOINT_H
#define CQ_COUNTERPOINT_COUNTERPOINT_H

#include "counterpoint/dyads.h"
#include "counterpoint/fux.h"
#include "counterpoint/other_parts.h"

typedef struct {
  const uint8_t* cantus;
  size_t bars; // At least 1
  cq_species species;
  bool below;
  uint64_t seed;
  // Unless NULL, it takes the legal and singable line with the least cross-entropy under this.
  const cq_dyad_model* learnt;
  // Unless NULL, these are the costs against the piece's other notes, for each half of each bar.
  const cq_dissonances* dissonances;
} cq_counterpoint_task;

typedef struct {
  cq_exercise exercise;
  cq_fux_note* notes; // The exercise's
  uint8_t* pitches;
  cq_faults* faults;
  float score; // By Fux's rules
} cq_counterpoint;

// The caller frees the result of either, even on failure.
cq_status cq_write_counterpoint(const cq_counterpoint_task* task, cq_counterpoint* result);

// Of at least 3 bars, on a final from 12 to 115.
cq_status cq_write_cantus(uint8_t final, cq_church_mode mode, size_t bars, uint64_t seed,
                          cq_counterpoint* result);

void cq_counterpoint_free(cq_counterpoint* counterpoint);

#endif
