#include "engine/music/time.h"

cq_accent cq_metre_accent(cq_metre metre, int32_t in_bar)
{
  const int32_t bar = cq_metre_bar(metre);
  const int32_t beat = cq_metre_beat(metre);
  const int32_t divisions = cq_metre_is_compound(metre) ? 3 : 2;
  if (in_bar % bar == 0) {
    return CQ_ACCENT_DOWNBEAT;
  }
  if (in_bar % beat == 0) {
    return 2 * in_bar == bar && bar > 2 * beat ? CQ_ACCENT_HALF_BAR : CQ_ACCENT_BEAT;
  }
  if (in_bar * divisions % beat == 0) {
    return CQ_ACCENT_DIVISION;
  }
  return in_bar * divisions * 2 % beat == 0 ? CQ_ACCENT_SUBDIVISION : CQ_ACCENT_NONE;
}
