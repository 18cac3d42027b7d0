// What a planner keeps. Callers see it only so that they can copy it.

#ifndef CQ_PRODUCTION_MELODY_PLANNER_STATE_H
#define CQ_PRODUCTION_MELODY_PLANNER_STATE_H

#include "production/melody/planner/plans.h"
#include "production/melody/planner/sources.h"

enum {
  CQ_MOST_REUSED = 12
};

// The pitch model's state at one level above the segments.
typedef struct {
  cq_tone boundary; // The last at this level, where the next move starts
  bool started;
  bool inferred; // The group under way was heard, not planned
  cq_position positions[CQ_SOURCES];
  cq_path plans[CQ_SOURCES];
  size_t used[CQ_SOURCES];
} cq_plan_level;

// A segment in working memory, as each source knows it.
typedef struct {
  cq_node_id terminals[CQ_SOURCES][CQ_ASPECTS];
  float salience;
} cq_reusable;

typedef struct {
  cq_note first;
  cq_key key;
  float centre; // The register to stay near
  float pace;   // The usual wait of late, as a logarithm of ticks to base 2; 0 before there is one

  cq_ticks pulse; // The last wait, if the one before was the same; else 0

  size_t heard;      // Notes in the last segment
  cq_tone recent[2]; // The last note, and the one before it
  cq_position positions[CQ_SOURCES][CQ_ASPECTS];
  bool finished; // The last segment takes no more notes
  bool own;

  size_t proposed; // Notes of the last proposal
  size_t awaited;  // Those of them not yet heard
  bool bounded;    // The proposal starts a segment
  unsigned opens;  // and groups up to this level

  unsigned source; // Of the phrase under way
  cq_plan_level levels[CQ_LEVELS - 1];
  cq_path rhythm_plan;
  cq_reusable reusable[CQ_MOST_REUSED];
} cq_planner;

#endif
