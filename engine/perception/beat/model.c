#include "perception/beat/model.h"

const cq_beat_model cq_beat_learnt = {
#include "perception/beat/learnt.generated.inc"
};

const float cq_beat_tuned[CQ_TUNED_COUNT] = {
#include "perception/beat/tuned.generated.inc"
};
