#include "perception/chords/steps.h"

#include "consequent/base.h"

#include <stdlib.h>

enum {
  LONGEST_SILENCE = 8, // In steps
  HIGHEST_NEW_BASS = 57,
};

// The running means follow about a dozen notes.
static const float following = 0.08F;

static cq_step* open_step(cq_steps* steps)
{
  return &steps->steps[(steps->count - 1) % CQ_KEPT_STEPS];
}

// The highest key that was struck earlier and is still down well after the last onset, or -1.
static int highest_held(const cq_steps* steps, int32_t step)
{
  cq_pitch_set left = steps->sounding;
  int pitch = cq_pitch_set_take_highest(&left);
  while (pitch >= 0 && (cq_pitch_set_has(&steps->struck, pitch) ||
                        steps->keys[pitch].key_up < steps->onset + step / 4)) {
    pitch = cq_pitch_set_take_highest(&left);
  }
  return pitch;
}

// How many other keys within a tenth were struck with this one and come up at about the same time.
static int companions(const cq_steps* steps, int pitch)
{
  const cq_ticks length = steps->keys[pitch].key_up - steps->onset;
  int count = 0;
  for (int other = pitch - 16; other <= pitch + 16; ++other) {
    count +=
        other != pitch && cq_pitch_set_has(&steps->struck, other) &&
        llabs(steps->keys[other].key_up - steps->keys[pitch].key_up) < length / 5 + CQ_QUARTER / 10;
  }
  return count;
}

static void sort_key(cq_steps* steps, int pitch, bool covered, int lower_keys)
{
  cq_step* step = open_step(steps);
  const int class = pitch % 12;
  const int together = companions(steps, pitch);
  // A note an octave below the top line is no part of it, and nor is the top of a block chord.
  const float height = CQ_CLAMP(1.2F - (steps->ceiling - (float)pitch) / 10, 0.0F, 1.0F);
  const float top = covered ? 0.0F : together > 1 ? height / 3 : height;
  const bool late = 2 * (steps->onset - step->start) >= step->length;
  const bool held_on = steps->keys[pitch].key_up > step->start + step->length * 5 / 4;
  const bool pushed = late && top < 0.5F && (held_on || (together > 0 && lower_keys > 1));
  steps->keys[pitch].top = top;
  steps->keys[pitch].pushed = pushed;
  if (pushed) {
    step->sounds[CQ_SOUND_PUSHED][class] += 1.0F;
    step->pushed_bass = (uint8_t)CQ_MIN(step->pushed_bass, pitch);
    return;
  }
  float* depth = &step->sounds[CQ_SOUND_DEPTH][class];
  *depth = CQ_MAX(*depth, cq_depth_of(pitch));
  step->sounds[covered ? CQ_SOUND_COVERED : CQ_SOUND_EXPOSED][class] += 1.0F - top;
  step->sounds[CQ_SOUND_TOP][class] += top;
  step->sounds[CQ_SOUND_IN_CHORD][class] += (float)CQ_MIN(together, 2) / 2;
  step->sounds[CQ_SOUND_ON_BEAT][class] += (float)(steps->onset <= step->start);
  step->lowest = (uint8_t)CQ_MIN(step->lowest, pitch);
}

// Sorts the keys that were struck at the last onset, now that all are known.
static void sort_struck(cq_steps* steps)
{
  const int count = cq_pitch_set_count(&steps->struck);
  if (count == 0) {
    return;
  }
  cq_step* step = open_step(steps);
  const int held = highest_held(steps, step->length);
  const bool first = step->lowest == CQ_PITCHES;
  cq_pitch_set left = steps->struck;
  const int highest = cq_pitch_set_take_highest(&left);
  // With two keys at one onset, the upper is as likely the tune as half of a shell.
  const int lower_keys = count - (held < highest && (float)highest + 6 > steps->ceiling);
  steps->ceiling = CQ_MAX(steps->ceiling, (float)highest);
  for (int pitch = highest; pitch >= 0; pitch = cq_pitch_set_take_highest(&left)) {
    sort_key(steps, pitch, pitch < CQ_MAX(highest, held), lower_keys);
    step->polyphony += following * ((float)(count > 1 || held >= 0) - step->polyphony);
  }
  if (first && step->lowest < CQ_PITCHES) {
    // A new bass note takes over from one that a late pedal still holds.
    const bool takes_over = step->bass < CQ_PITCHES &&
                            steps->keys[step->bass].key_up <= steps->onset + step->length / 4 &&
                            step->lowest < CQ_MIN(step->bass + 12, HIGHEST_NEW_BASS);
    step->bass = takes_over ? step->lowest : CQ_MIN(step->bass, step->lowest);
  }
  steps->struck = (cq_pitch_set){0};
}

// Adds how long a key has sounded in the open step, until a time.
static void add_held(cq_steps* steps, int pitch, cq_ticks until)
{
  // Strings that only the pedal holds are dying away, and often blur one chord into the next.
  static const float under_pedal = 0.5F;
  cq_step* step = open_step(steps);
  const cq_ticks from = CQ_MAX(steps->keys[pitch].onset, step->start);
  const cq_ticks down = CQ_MAX(CQ_MIN(steps->keys[pitch].key_up, until) - from, 0);
  const cq_ticks sounds = CQ_MAX(CQ_MIN(steps->keys[pitch].silent, until) - from, 0);
  const float share = ((float)down + under_pedal * (float)(sounds - down)) / (float)step->length;
  if (!steps->keys[pitch].pushed || steps->keys[pitch].onset < step->start) {
    step->sounds[CQ_SOUND_TOP_HELD][pitch % 12] += share * steps->keys[pitch].top;
    step->sounds[CQ_SOUND_UNDER_HELD][pitch % 12] += share * (1.0F - steps->keys[pitch].top);
  }
}

// Finishes the open step, and returns the lowest pitch that sounds well into the next.
static uint8_t close_step(cq_steps* steps)
{
  sort_struck(steps);
  const cq_step* step = open_step(steps);
  const cq_ticks end = step->start + step->length;
  cq_pitch_set left = steps->sounding;
  int lowest = CQ_PITCHES;
  for (int pitch; (pitch = cq_pitch_set_take_highest(&left)) >= 0;) {
    add_held(steps, pitch, end);
    if (steps->keys[pitch].silent <= end) {
      cq_pitch_set_remove(&steps->sounding, pitch);
    }
    lowest = steps->keys[pitch].silent > end + step->length * 2 / 3 ? pitch : lowest;
  }
  return (uint8_t)lowest;
}

static void remember(cq_step* next, const cq_step* last)
{
  static const float lately_kept = 0.6F;
  static const float scale_kept = 0.96F;
  // The floor keeps an unused pitch class out of the slow subnormal numbers.
  static const float least = 1e-9F;
  for (int class = 0; class < 12; ++class) {
    const float struck = last->sounds[CQ_SOUND_COVERED][class] +
                         last->sounds[CQ_SOUND_EXPOSED][class] +
                         last->sounds[CQ_SOUND_TOP][class] / 2;
    const float amount = least + CQ_MIN(struck / 2 + last->sounds[CQ_SOUND_UNDER_HELD][class] +
                                            last->sounds[CQ_SOUND_TOP_HELD][class] / 2,
                                        1.0F);
    next->sounds[CQ_SOUND_LATELY][class] =
        lately_kept * last->sounds[CQ_SOUND_LATELY][class] + (1 - lately_kept) * amount;
    next->sounds[CQ_SOUND_SCALE][class] = scale_kept * last->sounds[CQ_SOUND_SCALE][class] + amount;
  }
  next->polyphony = last->polyphony;
  next->stepwise = last->stepwise;
}

// `next` has its place in time. `struck` is whether a note is about to be added to it.
static void open_next(cq_steps* steps, cq_step next, bool struck)
{
  // A tune that rests for a bar or two keeps its place above the accompaniment.
  static const float ceiling_falls = 1.0F;
  static const float some_polyphony = 0.1F;
  next.length = cq_metre_chord_step(next.metre);
  next.lowest = next.bass = next.pushed_bass = CQ_PITCHES;
  next.starts_bar = next.may_change = true;
  if (steps->count > 0) {
    const cq_step* last = open_step(steps);
    next.bass = close_step(steps);
    remember(&next, last);
    next.starts_bar = next.start - next.in_bar != last->start - last->in_bar;
    // A tune alone implies two chords in a bar at most, but a quick arpeggio may spell out more.
    const bool thick = last->polyphony > some_polyphony || last->notes > 2;
    const bool halves = 2 * next.in_bar == cq_metre_bar(next.metre);
    next.may_change = next.starts_bar || (struck && (thick || halves)) ||
                      last->pushed_bass < CQ_PITCHES || steps->unchanged + 1 == CQ_LONGEST_SPAN;
  }
  steps->unchanged = next.may_change ? 0 : (uint8_t)(steps->unchanged + 1);
  steps->ceiling = CQ_MAX(steps->ceiling - ceiling_falls, 0.0F);
  ++steps->count;
  *open_step(steps) = next;
}

static cq_step step_after(const cq_step* step)
{
  return (cq_step){.start = step->start + step->length,
                   .in_bar = (step->in_bar + step->length) % cq_metre_bar(step->metre),
                   .metre = step->metre,
                   .seconds = step->seconds};
}

// Marks the short notes that a new one follows on from by a tone or a semitone.
static void mark_passing(cq_steps* steps, const cq_note* note)
{
  cq_step* step = open_step(steps);
  bool passes = false;
  for (int pitch = CQ_MAX(note->pitch - 2, 0); pitch <= CQ_MIN(note->pitch + 2, CQ_PITCHES - 1);
       ++pitch) {
    const cq_ticks since = note->onset - steps->keys[pitch].onset;
    if (pitch != note->pitch && steps->keys[pitch].silent > 0 && since > 0 &&
        since <= step->length && llabs(steps->keys[pitch].key_up - note->onset) <= since / 2) {
      const bool earlier = steps->keys[pitch].onset < step->start && steps->count > 1;
      steps->steps[(steps->count - 1 - earlier) % CQ_KEPT_STEPS]
          .sounds[CQ_SOUND_PASSING][pitch % 12] += 1.0F;
      passes = true;
    }
  }
  step->stepwise += following * ((float)passes - step->stepwise);
}

static void add_note(cq_steps* steps, const cq_note* note)
{
  if (note->onset != steps->onset) {
    sort_struck(steps);
    steps->onset = note->onset;
  }
  mark_passing(steps, note);
  const int pitch = note->pitch;
  if (cq_pitch_set_has(&steps->sounding, pitch) && !cq_pitch_set_has(&steps->struck, pitch)) {
    add_held(steps, pitch, note->onset);
  }
  steps->keys[pitch].onset = note->onset;
  steps->keys[pitch].key_up = note->onset + note->length;
  steps->keys[pitch].silent = note->onset + note->length + note->sustain;
  cq_pitch_set_add(&steps->sounding, pitch);
  cq_pitch_set_add(&steps->struck, pitch);
  cq_step* step = open_step(steps);
  step->notes = (uint8_t)CQ_MIN(step->notes + 1, UINT8_MAX);
}

bool cq_steps_hear(cq_steps* steps, const cq_note* note)
{
  const int32_t length = cq_metre_chord_step(note->metre);
  const int32_t late = note->in_bar % length;
  const cq_ticks start = note->onset - late;
  const cq_step* open = steps->count ? open_step(steps) : NULL;
  if (open && 2 * (start - open->start) >= (cq_ticks)3 * open->length &&
      open->start - steps->onset < (cq_ticks)LONGEST_SILENCE * open->length) {
    open_next(steps, step_after(open), false);
    return false;
  }
  if (!open || start > open->start) {
    const float seconds = (float)(length * cq_seconds_per_tick(note->tempo));
    open_next(steps,
              (cq_step){.start = start,
                        .in_bar = note->in_bar - late,
                        .metre = note->metre,
                        .seconds = seconds},
              true);
  }
  add_note(steps, note);
  return true;
}

bool cq_steps_go_on(cq_steps* steps)
{
  open_next(steps, step_after(open_step(steps)), false);
  const cq_step* step = open_step(steps);
  const bool pushed = cq_steps_at(steps, steps->count - 2)->pushed_bass < CQ_PITCHES;
  return pushed || (!step->starts_bar && step->bass < CQ_PITCHES && steps->unchanged > 0);
}
