#include "realtime/lost_keys.h"

#include "consequent/base.h"

#include <math.h>

// A player who has moved no key for this long begins a new phrase with the next.
static const double phrase_gap_seconds = 3.003;

// Once a key has been down for the first of these times, a gap of the second begins a new phrase.
static const double old_key_seconds = 30.03;
static const double breath_seconds = 1.003;

// A lone key that stays down from the middle of a phrase is less likely to be a drone, so this
// shorter gap puts it in doubt.
static const double stray_gap_seconds = 1.503;

// A drone may sound alone for this long before the first phrase that is played over it. After a
// longer wait, anything less than a chord is given up as soon as the player goes on.
static const double drone_alone_seconds = 10.03;

// A key in doubt is given up once it has sounded alone for the first of these times, and has been
// down for the second.
static const double rest_seconds = 0.503;
static const double slow_bar_seconds = 5.003;

// Any key is given up once nothing has been played for this long.
static const double longest_hold_seconds = 120.03;

// The length that we give to a note from a pad.
static const double hit_seconds = 0.2003;

enum {
  RESTRIKES_OF_PADS = 2, // One key struck twice may only have lost a note-off
  KEYS_OF_CHORD = 3,
};

static bool is_pad(const cq_lost_keys* keys, cq_key_id key)
{
  return keys->channels[key / CQ_PITCHES].restrikes >= RESTRIKES_OF_PADS;
}

static size_t held_with(const cq_lost_keys* keys, cq_key_id key)
{
  return cq_keys_count_on(&keys->down, (uint8_t)(key / CQ_PITCHES));
}

// Whether a key struck now would begin a later phrase than the one that a held key belongs to.
static bool begins_later_phrase(const cq_lost_keys* keys, cq_key_id held, double seconds)
{
  const double struck = keys->struck_seconds[held];
  const bool sounds_alone =
      keys->released_seconds <= keys->phrase_seconds && struck >= keys->phrase_seconds;
  const bool strays = held_with(keys, held) == 1 && struck > keys->phrase_seconds + hit_seconds;
  const double gap = seconds - struck > old_key_seconds ? breath_seconds
                     : sounds_alone                     ? drone_alone_seconds
                     : strays                           ? stray_gap_seconds
                                                        : phrase_gap_seconds;
  return seconds - keys->moved_seconds > gap;
}

// A lost note is taken to have ended with its phrase.
static double phrase_end_seconds(const cq_lost_keys* keys, cq_key_id key)
{
  return CQ_MAX(keys->moved_seconds, keys->struck_seconds[key] + hit_seconds);
}

static void doubt_held_keys(cq_lost_keys* keys, double seconds)
{
  for (cq_key_id key = cq_keys_next(&keys->down, 0); key < (cq_key_id)CQ_KEY_IDS;
       key = cq_keys_next(&keys->down, key + 1U)) {
    if (!cq_keys_has(&keys->doubted, key) && begins_later_phrase(keys, key, seconds)) {
      keys->ended_seconds[key] = phrase_end_seconds(keys, key);
      cq_keys_set(&keys->doubted, key, true);
    }
  }
}

void cq_lost_keys_press(cq_lost_keys* keys, cq_key_id key, double seconds, bool expected)
{
  if (cq_keys_has(&keys->down, key) && !expected && !is_pad(keys, key)) {
    ++keys->channels[key / CQ_PITCHES].restrikes;
    keys->channels[key / CQ_PITCHES].found_seconds = seconds;
  }
  doubt_held_keys(keys, seconds);
  if (seconds - keys->moved_seconds > phrase_gap_seconds) {
    keys->phrase_seconds = seconds;
  }
  cq_keys_set(&keys->down, key, true);
  cq_keys_set(&keys->doubted, key, false);
  keys->struck_seconds[key] = keys->moved_seconds = seconds;
  keys->due_seconds = 0;
}

void cq_lost_keys_release(cq_lost_keys* keys, cq_key_id key, double seconds, bool stays_down)
{
  keys->channels[key / CQ_PITCHES].restrikes = 0;
  keys->due_seconds = 0;
  if (cq_keys_has(&keys->down, key)) {
    cq_keys_set(&keys->down, key, stays_down);
    keys->released_seconds = keys->moved_seconds = seconds;
  }
}

void cq_lost_keys_forget(cq_lost_keys* keys, const cq_keys* lifted)
{
  for (cq_key_id key = cq_keys_next(lifted, 0); key < (cq_key_id)CQ_KEY_IDS;
       key = cq_keys_next(lifted, key + 1U)) {
    cq_keys_set(&keys->down, key, false);
  }
  keys->due_seconds = 0;
}

static double due_seconds(const cq_lost_keys* keys, cq_key_id key, bool all_doubted)
{
  const double struck = keys->struck_seconds[key];
  if (is_pad(keys, key)) {
    // A sequencer's repeated chord also strikes keys that are down, so its note-offs get time to
    // come.
    return CQ_MAX(struck, keys->channels[key / CQ_PITCHES].found_seconds) + hit_seconds;
  }
  return all_doubted ? CQ_MAX(keys->moved_seconds + rest_seconds, struck + slow_bar_seconds)
                     : keys->moved_seconds + longest_hold_seconds;
}

bool cq_lost_keys_next(cq_lost_keys* keys, double seconds, bool pressing, cq_lost_key* lost)
{
  const bool resumes = pressing && seconds - keys->moved_seconds > drone_alone_seconds;
  if (!resumes && seconds < keys->due_seconds) {
    return false;
  }
  cq_key_id trusted = cq_keys_next(&keys->down, 0);
  while (trusted < CQ_KEY_IDS && cq_keys_has(&keys->doubted, trusted)) {
    trusted = cq_keys_next(&keys->down, trusted + 1U);
  }
  keys->due_seconds = INFINITY;
  for (cq_key_id key = cq_keys_next(&keys->down, 0); key < (cq_key_id)CQ_KEY_IDS;
       key = cq_keys_next(&keys->down, key + 1U)) {
    const bool doubted = cq_keys_has(&keys->doubted, key);
    const double due = due_seconds(keys, key, trusted == CQ_KEY_IDS);
    keys->due_seconds = CQ_MIN(keys->due_seconds, due);
    if (seconds >= due || (resumes && (doubted || held_with(keys, key) < KEYS_OF_CHORD))) {
      cq_keys_set(&keys->down, key, false);
      keys->due_seconds = 0;
      const double ended = doubted             ? keys->ended_seconds[key]
                           : is_pad(keys, key) ? seconds
                                               : phrase_end_seconds(keys, key);
      *lost = (cq_lost_key){key, ended, is_pad(keys, key)};
      return true;
    }
  }
  return false;
}
