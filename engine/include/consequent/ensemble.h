// MahlerNet (Elias Lousseief, "MahlerNet: Unbounded Orchestral Music with Neural Networks", 2019),
// for those who train it, measure it, or generate with it away from the plugin.

#ifndef CQ_ENSEMBLE_H
#define CQ_ENSEMBLE_H

#include "ensemble/generation.h"
#include "ensemble/network_file.h"
#include "ensemble/preprocessor.h"
#include "ensemble/recipe.h"

#endif
