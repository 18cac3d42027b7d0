// The linker puts these in place of the Cueing Model's answers, in a copy of the plugin that
// learning.py compares with the real one.

#include "memory/recall.h"
#include "production/melody/planner.h"

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,misc-unused-parameters)
#pragma GCC diagnostic ignored "-Wunused-parameter"

__typeof__(cq_recall_bars) __wrap_cq_recall_bars;
__typeof__(cq_vote_on_chords) __wrap_cq_vote_on_chords;
__typeof__(cq_propose) __wrap_cq_propose;

bool __wrap_cq_recall_bars(const cq_recall_request* request, cq_recalled* recalled)
{
  return false;
}

void __wrap_cq_vote_on_chords(const cq_recall_request* request, cq_chord chords[CQ_VOTED_HALVES])
{
}

void __wrap_cq_propose(const cq_plan_request* request, cq_random* random, cq_proposal* proposal)
{
  proposal->count = 0;
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,misc-unused-parameters)
