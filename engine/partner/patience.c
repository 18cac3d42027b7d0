#include "partner/patience.h"

#include "consequent/base.h"

// The first five values were chosen on half of the jazz solos, with tests/bench/turns.c.

// Few breaths are longer than this, and it leaves room to find a beat before the longest wait.
static const double most_patience_seconds = 1.4507;

// A player's next long breath may well be this much longer than those so far.
static const double breath_margin = 2;

// A phrase sounds finished if its last note is held this much longer than the pace of the others.
static const double closing_length = 1.3;

// After one that does not, we wait this many times as long as Pause says.
static const double unfinished_pauses = 2;

// A player who has gone on for this long is past their first phrase.
static const double first_phrase_seconds = 20.03;

// Just short of two seconds, so that rounding to a frame cannot take an entry past them.
static const double longest_wait_seconds = 1.9993;

// An answer that the player lets run for this long came at the right time. Each such answer
// shortens the breath that we allow for by a factor.
static const double welcome_seconds = 1.003;
static const double breath_decay = 0.75;

// A longer silence is a break, and says nothing of how the player breathes.
static const double longest_breath_seconds = 3.003;

// Keys that go down this close together are one chord.
static const double chord_seconds = 0.0503;

// The weight of the latest interval in the pace.
static const double pace_weight = 0.25;

void cq_patience_hear(cq_patience* patience, double seconds, double silence_seconds,
                      double answered_seconds)
{
  const double interval = seconds - patience->struck_seconds;
  if (!patience->attacks) {
    patience->first_seconds = seconds;
  } else if (interval < chord_seconds) {
    return;
  } else if (answered_seconds >= welcome_seconds) {
    patience->breath_seconds *= breath_decay;
  } else if (silence_seconds < longest_breath_seconds) {
    // Being cut off teaches the most, as the silence was then longer than all our patience.
    patience->breath_seconds = CQ_MAX(patience->breath_seconds, silence_seconds);
    const double weight = patience->pace_seconds > 0 ? pace_weight : 1;
    patience->pace_seconds += weight * (interval - patience->pace_seconds);
  }
  patience->has_been_answered |= answered_seconds > 0;
  patience->struck_seconds = seconds;
  ++patience->attacks;
}

cq_entry_window cq_patience_window(const cq_patience* patience, double lifted_seconds,
                                   double pause_seconds, double bar_seconds)
{
  const bool sounds_finished =
      lifted_seconds - patience->struck_seconds >= closing_length * patience->pace_seconds;
  const double wait = CQ_MAX(breath_margin * patience->breath_seconds,
                             sounds_finished ? 0 : unfinished_pauses * pause_seconds);
  // Someone who tries a first phrase needs to hear soon that we are there.
  const bool is_first = !patience->has_been_answered &&
                        lifted_seconds - patience->first_seconds < first_phrase_seconds;
  const double latest = is_first ? CQ_MIN(bar_seconds, longest_wait_seconds) : longest_wait_seconds;
  return (cq_entry_window){CQ_MIN(wait, most_patience_seconds), latest};
}
