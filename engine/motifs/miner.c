#include "engine/motifs/miner.h"

#include <math.h>
#include <string.h>

enum {
  HOP = CQ_MINED_WINDOW / 2
};

static const float HALF_LIFE = 4096; // In notes, after which a motif makes way for one half as good

void cq_miner_flush(cq_miner* miner)
{
  if (miner->fresh < CQ_SHORTEST_THEME) {
    return;
  }
  cq_catalogue found;
  cq_catalogue_mine(&found, miner->notes, miner->count, NULL);
  const float kept = exp2f(-(float)miner->fresh / HALF_LIFE);
  for (int i = 0; i < miner->catalogue.count; ++i) {
    miner->catalogue.themes[i].salience *= kept;
  }
  cq_catalogue_merge(&miner->catalogue, &found, 1);
  miner->fresh = 0;
}

void cq_miner_hear(cq_miner* miner, const cq_heard* heard)
{
  if (miner->count == CQ_MINED_WINDOW) {
    miner->count -= HOP;
    memmove(miner->notes, miner->notes + HOP, miner->count * sizeof(cq_heard));
  }
  miner->notes[miner->count++] = *heard;
  ++miner->fresh;
  if (miner->count == CQ_MINED_WINDOW) {
    cq_miner_flush(miner);
  }
}
