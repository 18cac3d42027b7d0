// Random draws for the tools that make up or vary their own examples.

#ifndef CQ_TOOLS_SUPPORT_CHANCE_H
#define CQ_TOOLS_SUPPORT_CHANCE_H

#include "consequent/base.h"

static inline double random_between(cq_random* random, double low, double high)
{
  return low + (high - low) * cq_random_unit(random);
}

static inline bool random_chance(cq_random* random, double chance)
{
  return cq_random_unit(random) < chance;
}

#endif
