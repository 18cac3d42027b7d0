// What a planner keeps. It is in a header only so that a planner can be copied.

#ifndef CQ_PRODUCTION_PLANNER_STATE_H
#define CQ_PRODUCTION_PLANNER_STATE_H

typedef struct {
  cq_place place;
} cq_planner;

#endif
