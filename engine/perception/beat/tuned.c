#include "engine/perception/beat/model.h"
const float cq_beat_tuned[CQ_TUNED_COUNT] = {0.012F, 0.035F, 0.035F, 0.05F, 0.4F, 0.8F, 0.02F,
                                             0.7F,   0.7F,   1.0F,   0.7F,  1.0F, 9.0F, 1.0F};
