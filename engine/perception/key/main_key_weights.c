// Written by `fit_key main`. One weight for each cq_main_cue.

#include "perception/key/main_key.h"

// clang-format off
const float cq_main_key_weights[CQ_MAIN_CUES] = {
   0.62F,  0.17F,  2.53F,  0.61F,  1.12F, -0.07F,  1.38F,  1.03F,  1.15F,  0.90F,
};
