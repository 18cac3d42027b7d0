#include "motifs/miner.h"

#include <math.h>
#include <string.h>

enum {
  HOP = CQ_MINED_WINDOW / 2
};

static const float HALF_LIFE = 4096; // In notes, after which a motif makes way for one half as good

void cq_miner_expect(cq_miner* miner, size_t notes)
{
  miner->expected = miner->heard + notes;
}

static void fade_and_merge(cq_catalogue* catalogue, float kept, const cq_catalogue* found)
{
  for (int i = 0; i < catalogue->count; ++i) {
    catalogue->themes[i].salience *= kept;
  }
  cq_catalogue_merge(catalogue, found, 1);
}

void cq_miner_flush(cq_miner* miner)
{
  if (miner->fresh < CQ_SHORTEST_THEME) {
    return;
  }
  const size_t era = (miner->heard - 1) / CQ_MINED_ERA;
  if (miner->expected <= (era + 2) * CQ_MINED_ERA) {
    cq_catalogue found;
    cq_catalogue_mine(&found, miner->notes, miner->count, NULL);
    const float kept = exp2f(-(float)miner->fresh / HALF_LIFE);
    fade_and_merge(&miner->catalogue, kept, &found);
    fade_and_merge(&miner->young, kept, &found);
  }
  miner->fresh = 0;
}

void cq_miner_hear(cq_miner* miner, const cq_heard* heard)
{
  if (miner->heard++ % CQ_MINED_ERA == 0) {
    miner->catalogue = miner->young;
    miner->young.count = 0;
  }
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
