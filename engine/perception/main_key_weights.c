// Written by `fit_key main`. One weight for each cq_main_cue.

#include "engine/perception/main_key.h"

// clang-format off
const float cq_main_key_weights[CQ_MAIN_CUES] = {
   0.04F, -0.33F,  2.87F,  0.26F,  1.85F,  0.36F,  1.68F,  0.57F,  1.53F,
};
