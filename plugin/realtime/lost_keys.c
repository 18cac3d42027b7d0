#include "realtime/lost_keys.h"

#include "consequent/base.h"

#include <math.h>

// A player who has moved no key for this long begins a new phrase with the next.
static const double phrase_gap_seconds = 3.003;

// A key that has been down this long is in doubt, and then a mere breath begins a new phrase.
static const double old_key_seconds = 30.03;
static const double breath_seconds = 1.003;

// A drone may sound alone for this long before the first phrase that is played over it.
static const double drone_alone_seconds = 10.03;

// No key is respected for longer than this while nothing else is played.
static const double longest_hold_seconds = 120.03;

// The length that we give to a note from a pad.
static const double hit_seconds = 0.2003;

// One key struck twice may only have lost a note-off.
enum {
  RESTRIKES_OF_PADS = 2
};

static bool is_pad(const cq_lost_keys* keys, cq_key_id key)
{
  return keys->channels[key / CQ_PITCHES].restrikes >= RESTRIKES_OF_PADS;
}

void cq_lost_keys_press(cq_lost_keys* keys, cq_key_id key, double seconds, bool expected)
{
  if (cq_keys_has(&keys->down, key) && !expected && !is_pad(keys, key)) {
    ++keys->channels[key / CQ_PITCHES].restrikes;
    keys->channels[key / CQ_PITCHES].found_seconds = seconds;
  }
  if (seconds - keys->moved_seconds > phrase_gap_seconds) {
    keys->phrase_seconds = seconds;
  }
  cq_keys_set(&keys->down, key, true);
  keys->struck_seconds[key] = keys->moved_seconds = seconds;
}

void cq_lost_keys_release(cq_lost_keys* keys, cq_key_id key, double seconds, bool stays_down)
{
  keys->channels[key / CQ_PITCHES].restrikes = 0;
  if (cq_keys_has(&keys->down, key)) {
    cq_keys_set(&keys->down, key, stays_down);
    keys->released_seconds = keys->moved_seconds = seconds;
  }
}

static double due_seconds(const cq_lost_keys* keys, cq_key_id key)
{
  if (!is_pad(keys, key)) {
    return keys->moved_seconds + longest_hold_seconds;
  }
  // A sequencer's repeated chord also strikes keys that are down, so its note-offs get time to
  // come.
  return CQ_MAX(keys->struck_seconds[key], keys->channels[key / CQ_PITCHES].found_seconds) +
         hit_seconds;
}

// Whether a key struck now would begin a later phrase than the one that a held key belongs to.
static bool begins_later_phrase(const cq_lost_keys* keys, cq_key_id held, double seconds)
{
  const double struck = keys->struck_seconds[held];
  const bool sounds_alone =
      keys->released_seconds <= keys->phrase_seconds && struck >= keys->phrase_seconds;
  const double gap = seconds - struck > old_key_seconds ? breath_seconds
                     : sounds_alone                     ? drone_alone_seconds
                                                        : phrase_gap_seconds;
  return seconds - keys->moved_seconds > gap;
}

bool cq_lost_keys_next(cq_lost_keys* keys, double seconds, bool pressing, cq_lost_key* lost)
{
  for (cq_key_id key = cq_keys_next(&keys->down, 0); key < CQ_KEY_IDS;
       key = cq_keys_next(&keys->down, key + 1U)) {
    if (seconds >= due_seconds(keys, key) ||
        (pressing && begins_later_phrase(keys, key, seconds))) {
      cq_keys_set(&keys->down, key, false);
      // Its note is taken to have ended with its phrase.
      const double ended = CQ_MAX(keys->moved_seconds, keys->struck_seconds[key] + hit_seconds);
      *lost = (cq_lost_key){key, is_pad(keys, key) ? seconds : ended, is_pad(keys, key)};
      return true;
    }
  }
  return false;
}

double cq_lost_keys_due_seconds(const cq_lost_keys* keys)
{
  double due = INFINITY;
  for (cq_key_id key = cq_keys_next(&keys->down, 0); key < CQ_KEY_IDS;
       key = cq_keys_next(&keys->down, key + 1U)) {
    const double own = due_seconds(keys, key);
    due = CQ_MIN(due, own);
  }
  return due;
}
