#include "consequent/timeline.h"

cq_accent cq_metre_accent(cq_metre metre, int32_t in_bar)
{
  const int32_t bar = cq_metre_bar(metre);
  const int32_t beat = cq_metre_beat(metre);
  const int32_t divisions = cq_metre_is_compound(metre) ? 3 : 2;
  // Each level lies on all the finer ones. They are counted, as branches would be hard to foresee.
  const int32_t in_beat = in_bar % beat;
  const int32_t parts = in_beat * divisions * 2;
  const bool on_beat = in_beat == 0;
  const bool on_bar = in_bar % bar == 0;
  const bool on_half = on_beat & (2 * in_bar == bar) & (bar > 2 * beat);
  return (cq_accent)((parts % beat == 0) + (parts % (2 * beat) == 0) + on_beat + on_half +
                     2 * on_bar);
}
