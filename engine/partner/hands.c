#include "partner/hands.h"

#include "consequent/base.h"

#include <string.h>

void cq_hands_press(cq_hands* hands, cq_moment now, uint8_t channel, uint8_t pitch,
                    double rest_seconds)
{
  const double gap = hands->held ? 0.0 : now.seconds - hands->lifted.seconds;
  if (hands->has_played && gap < rest_seconds) {
    hands->gaps_seconds[hands->gap_count++ % CQ_COUNT(hands->gaps_seconds)] = gap;
  }
  hands->held += !hands->down[channel][pitch];
  hands->down[channel][pitch] = true;
  hands->has_played = true;
}

void cq_hands_release(cq_hands* hands, cq_moment now, uint8_t channel, uint8_t pitch)
{
  if (hands->down[channel][pitch]) {
    hands->down[channel][pitch] = false;
    --hands->held;
    hands->lifted = now;
  }
}

void cq_hands_release_all(cq_hands* hands, cq_moment now)
{
  if (hands->held) {
    memset(hands->down, 0, sizeof(hands->down));
    hands->held = 0;
    hands->lifted = now;
  }
}

void cq_hands_forget(cq_hands* hands)
{
  hands->has_played = hands->held > 0;
  hands->gap_count = 0;
  memset(hands->gaps_seconds, 0, sizeof(hands->gaps_seconds));
}

double cq_hands_gap_seconds(const cq_hands* hands)
{
  double longest = 0.0;
  for (size_t i = 0; i < CQ_COUNT(hands->gaps_seconds); ++i) {
    longest = CQ_MAX(longest, hands->gaps_seconds[i]);
  }
  // A longer note, as detached as the last ones, leaves a longer gap.
  return longest + CQ_MIN(longest, 0.25);
}
