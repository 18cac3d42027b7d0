// Written by `build/tools/fit_beat tune`, in the order of cq_tuned.

#include "perception/beat/model.h"

const float cq_beat_tuned[CQ_TUNED_COUNT] = {
    0.0047F, 0.0350F, 0.0350F, 0.0500F, 0.6400F, 0.8000F, 0.0200F, 0.7000F,
    0.7000F, 1.6000F, 0.7000F, 1.0000F, 7.2000F, 8.0000F, 6.5536F,
};
