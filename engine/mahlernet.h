// MahlerNet (Elias Lousseief, "MahlerNet: Unbounded Orchestral Music with Neural Networks", 2019),
// for those who train it, measure it, or generate with it away from the plugin.

#ifndef CQ_MAHLERNET_H
#define CQ_MAHLERNET_H

#include "engine/ensemble/generation.h"
#include "engine/ensemble/network_file.h"
#include "engine/ensemble/preprocessor.h"
#include "engine/ensemble/recipe.h"

#endif
