#include "production/accompaniment/reworking.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
  MIDDLE_C = 60,
  HEADROOM = 4,          // Semitones by which a figure may rise
  WIDEST_COMPLETION = 3, // Semitones that a note moves to complete its chord
};

typedef enum {
  INVERTING,
  THICKENING,
  FILLING,
  THINNING,
} device;

cq_reworking cq_draw_reworking(float amount, cq_random* random)
{
  const float fuller = 0.35F + 0.45F * (float)cq_random_normal(random);
  const float lot = (float)cq_random_unit(random);
  return (cq_reworking){.inverted = amount * amount * 1.6F * (float)cq_random_unit(random),
                        .thickened = amount * 1.4F * fmaxf(fuller, 0) * (1.3F - lot),
                        .filled = amount * amount * 0.9F * fmaxf(fuller, 0) * (0.3F + lot),
                        .thinned = amount * fmaxf(-fuller, 0),
                        .longer = amount * (0.3F + 0.25F * (float)cq_random_normal(random)),
                        .seed = cq_random_next(random)};
}

static bool is_chosen(const cq_reworking* how, device which, float share, int32_t in_bar)
{
  cq_random random = {cq_mix(cq_mix(how->seed, which), (uint64_t)in_bar)};
  return cq_random_unit(&random) < share;
}

// The next tone of a note's chord, up or down, that is not muddy with it.
static int next_tone(const cq_heard* heard, int direction)
{
  int pitch = heard->note.pitch + 3 * direction;
  while (!cq_chord_holds(heard->chord, pitch) ||
         (CQ_MIN(pitch, heard->note.pitch) < CQ_LOWEST_THIRD &&
          (pitch - heard->note.pitch) * direction < 5)) {
    pitch += direction;
  }
  return pitch;
}

typedef struct {
  const cq_reworking* how;
  const cq_chart_bar* bar;
  int highest;
  size_t count;
  cq_heard* notes;
} figure_work;

static void add(figure_work* work, const cq_heard* like, int pitch)
{
  if (work->count < CQ_MOST_FIGURE_NOTES && pitch >= 0 && pitch <= work->highest) {
    work->notes[work->count] = *like;
    cq_note* note = &work->notes[work->count++].note;
    const int32_t until = cq_chart_bar_chord_end(work->bar, note->in_bar);
    const int32_t room = CQ_MAX(note->length, until - note->in_bar - note->deviation);
    note->pitch = (uint8_t)pitch;
    note->length = CQ_CLAMP((int32_t)((float)note->length * exp2f(work->how->longer)), 1, room);
  }
}

// Whether a lone note would strike the pitch of the note before it or after it again. `after` may
// be NULL.
static bool stutters(const figure_work* work, int pitch, const cq_heard* after)
{
  return (work->count && work->notes[work->count - 1].note.pitch == pitch) ||
         (after && after->note.pitch == pitch);
}

static void rework_attack(figure_work* work, const cq_heard* first, const cq_heard* stop,
                          const cq_heard* after)
{
  const cq_reworking* how = work->how;
  const int32_t in_bar = first->note.in_bar;
  const bool thins = is_chosen(how, THINNING, how->thinned, in_bar);
  if (thins && in_bar % cq_metre_beat(work->bar->metre) && first->in_chord > 0) {
    return;
  }
  const bool inverts = is_chosen(how, INVERTING, how->inverted, in_bar);
  // One pattern in four turns down at middle C, as a left hand that keeps clear of the right does.
  const int ceiling = how->seed % 4 ? work->highest : CQ_MIN(work->highest, MIDDLE_C);
  const int direction = stop[-1].note.pitch + HEADROOM + 2 > ceiling ? -1 : 1;
  for (const cq_heard* heard = first; heard < stop; ++heard) {
    // In a band, a low note on the bass's pitch class may be another instrument's bass.
    const bool bass = heard->role == CQ_ROLE_BASS || (heard->note.pitch < CQ_LOWEST_THIRD &&
                                                      heard->note.pitch % 12 == heard->chord.bass);
    const bool in_chord = !bass && cq_chord_holds(heard->chord, heard->note.pitch);
    int pitch = inverts && in_chord ? next_tone(heard, direction) : heard->note.pitch;
    if (stop - first == 1 && pitch != heard->note.pitch && stutters(work, pitch, after)) {
      pitch = next_tone(heard, -direction);
      pitch = stutters(work, pitch, after) || pitch < CQ_LOWEST_THIRD ? heard->note.pitch : pitch;
    }
    if (!(thins && stop - first > 2 && heard == first + 1)) {
      add(work, heard, pitch <= work->highest ? pitch : heard->note.pitch);
    }
  }
  // Thickening the single notes of a broken chord would turn it into struck chords.
  if (work->count && is_chosen(how, THICKENING, how->thickened, in_bar)) {
    cq_heard top = work->notes[work->count - 1];
    const bool octave = top.role == CQ_ROLE_BASS && top.note.pitch % 12 == top.chord.bass;
    top.role = CQ_ROLE_ACCOMPANIMENT;
    if (cq_chord_holds(top.chord, top.note.pitch) &&
        (octave ? !stutters(work, top.note.pitch + 12, after) : stop - first > 1)) {
      add(work, &top, octave ? top.note.pitch + 12 : next_tone(&top, 1));
    }
  }
}

// Adds the chord's next tone an eighth before the end of a gap of a beat or more, or else between
// two eighths.
static void fill_gap(figure_work* work, const cq_heard* before, int32_t until)
{
  const cq_metre metre = work->bar->metre;
  const int32_t beat = cq_metre_beat(metre);
  const int32_t eighth = beat / (cq_metre_is_compound(metre) ? 3 : 2);
  const bool quick = until - before->note.in_bar == eighth && work->how->sixteenths;
  const int32_t division = quick ? eighth / 2 : eighth;
  const int32_t in_bar = (int32_t)cq_floor_to(until - division, division);
  const cq_chord chord = cq_chart_bar_chord(work->bar, in_bar);
  if (in_bar - before->note.in_bar < division || !chord.quality ||
      !cq_chord_equals(chord, before->chord) ||
      !is_chosen(work->how, FILLING, work->how->filled * (quick ? 0.8F : 1), in_bar)) {
    return;
  }
  cq_heard made = *before;
  made.in_chord += in_bar - made.note.in_bar;
  made.note.onset += in_bar - made.note.in_bar;
  made.note.in_bar = in_bar;
  made.note.length = CQ_MIN(made.note.length, until - in_bar);
  made.note.velocity = (uint8_t)(made.note.velocity - made.note.velocity / 6);
  made.note.deviation = 0;
  made.role = CQ_ROLE_ACCOMPANIMENT;
  // It swings as the figure's other notes do at that place in the beat.
  for (size_t i = 0; i < work->count; ++i) {
    const cq_note* note = &work->notes[i].note;
    made.note.deviation = (note->in_bar - in_bar) % beat ? made.note.deviation : note->deviation;
  }
  add(work, &made, next_tone(&made, 1));
}

// Low notes that lie close together do not sound at once: the earlier gives way, or the upper
// rises.
static void clear_mud(cq_heard* notes, size_t count)
{
  for (size_t later = 1; later < count; ++later) {
    for (size_t earlier = 0; earlier < later; ++earlier) {
      cq_note* one = &notes[earlier].note;
      cq_note* other = &notes[later].note;
      const int apart = abs(one->pitch - other->pitch);
      const int32_t room = other->in_bar - one->in_bar;
      if (!apart || apart >= 5 || CQ_MIN(one->pitch, other->pitch) >= CQ_LOWEST_THIRD) {
        continue;
      }
      if (room) {
        one->length = CQ_MAX(CQ_MIN(one->length, room - one->deviation), 1);
      } else {
        (one->pitch > other->pitch ? one : other)->pitch += 12;
      }
    }
  }
}

size_t cq_rework_figure(const cq_reworking* how, const cq_chart_bar* bar,
                        cq_heard notes[CQ_MOST_FIGURE_NOTES], size_t count)
{
  cq_heard old[CQ_MOST_FIGURE_NOTES];
  memcpy(old, notes, count * sizeof(cq_heard));
  figure_work work = {how, bar, .notes = notes};
  bool triplets = false;
  for (size_t i = 0; i < count; ++i) {
    work.highest = CQ_CLAMP(old[i].note.pitch + HEADROOM, work.highest, CQ_PITCHES - 1);
    triplets = triplets || old[i].note.in_bar * 8 % cq_metre_beat(bar->metre);
  }
  for (size_t first = 0, stop = 0; first < count; first = stop) {
    while (stop < count && old[stop].note.in_bar == old[first].note.in_bar) {
      ++stop;
    }
    rework_attack(&work, old + first, old + stop, stop < count ? old + stop : NULL);
    if (!triplets || cq_metre_is_compound(bar->metre)) {
      fill_gap(&work, &old[first], stop < count ? old[stop].note.in_bar : bar->length);
    }
  }
  if (how->inverted > 0) {
    clear_mud(notes, work.count);
  }
  return work.count;
}

// Of the notes of one chord, the one that can best move to a pitch class that they lack, or NULL.
static const cq_heard* find_spare(const cq_heard* first, const cq_heard* stop, unsigned wanted)
{
  const cq_heard* best = NULL;
  int least = INT32_MAX;
  for (const cq_heard* heard = first; heard < stop; ++heard) {
    const int pitch = heard->note.pitch;
    bool doubled = false;
    for (const cq_heard* other = first; other < stop; ++other) {
      doubled = doubled || (other->note.pitch < pitch && other->note.pitch % 12 == pitch % 12);
    }
    const bool fifth = cq_pitch_class(pitch - heard->chord.root) == 7;
    const int goal = cq_nearest_of(wanted, pitch);
    const int cost = abs(goal - pitch) + (doubled ? 0 : 3);
    if (heard->role != CQ_ROLE_BASS && (doubled || fifth) &&
        abs(goal - pitch) <= WIDEST_COMPLETION && goal >= CQ_LOWEST_THIRD && goal < CQ_PITCHES &&
        cost < least) {
      least = cost;
      best = heard;
    }
  }
  return best;
}

static void complete_chord(cq_heard* first, cq_heard* stop)
{
  unsigned classes = 0;
  for (const cq_heard* heard = first; heard < stop; ++heard) {
    classes |= cq_class_bit(heard->note.pitch);
  }
  const unsigned lacking = cq_chord_tones(first->chord) & ~classes;
  // From the seventh down, since that says most about the chord.
  for (int interval = 11; interval > 0 && __builtin_popcount(classes) >= 3; --interval) {
    const unsigned wanted = lacking & cq_class_bit(first->chord.root + interval);
    const cq_heard* spare = wanted && interval != 7 ? find_spare(first, stop, wanted) : NULL;
    const int old = spare ? spare->note.pitch : -1;
    for (cq_heard* heard = first; heard < stop; ++heard) {
      if (heard->note.pitch == old && heard->role != CQ_ROLE_BASS) {
        heard->note.pitch = (uint8_t)cq_nearest_of(wanted, old);
      }
    }
  }
}

void cq_complete_chords(cq_heard* notes, size_t count)
{
  for (size_t first = 0, stop = 0; first < count; first = stop) {
    while (stop < count && cq_chord_equals(notes[stop].chord, notes[first].chord)) {
      ++stop;
    }
    if (cq_is_chord(notes[first].chord)) {
      complete_chord(notes + first, notes + stop);
    }
  }
}

static bool clash(const cq_heard* one, const cq_heard* other)
{
  const int apart = abs(one->note.pitch - other->note.pitch);
  return (apart == 1 || apart == 13) && one->note.kind == CQ_NOTE_PITCHED &&
         other->note.kind == CQ_NOTE_PITCHED;
}

size_t cq_mend_clashes(cq_heard* notes, size_t count, cq_ticks from, cq_ticks until)
{
  size_t kept = 0;
  for (size_t i = 0; i < count; ++i) {
    cq_heard heard = notes[i];
    bool dropped = false;
    const bool yields =
        heard.role == CQ_ROLE_ACCOMPANIMENT && heard.note.onset >= from && heard.note.onset < until;
    for (size_t j = 0; yields && j < count && notes[j].note.onset < cq_note_end(&heard.note); ++j) {
      const cq_note* other = &notes[j].note;
      const bool is_stale = j >= kept && j <= i;
      if (!is_stale && notes[j].role == CQ_ROLE_MELODY && clash(&heard, &notes[j]) &&
          cq_note_end(other) > heard.note.onset) {
        dropped = dropped || other->onset <= heard.note.onset;
        heard.note.length =
            (int32_t)CQ_CLAMP(other->onset - cq_note_start(&heard.note), 1, heard.note.length);
      }
    }
    notes[kept] = heard;
    kept += !dropped;
  }
  return kept;
}
