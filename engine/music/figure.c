#include "music/figure.h"

#include "consequent/base.h"

#include <stdlib.h>

enum {
  LOWEST_BASS = 28, // E1, unless the figure itself goes lower
  HIGHEST_BASS = 55,
  LOWEST_CLOSE = 48,    // Below C3, thirds and seconds are muddy
  MOST_STRUCK = 8,      // Notes of one chord that are inverted together
  WIDEST_APPROACH = 2,  // Semitones from the next bass
  MISSING_TONE_COST = 7 // Semitones of motion that a chord's third or seventh is worth
};

// The key's scale, unless the chord is borrowed from another: then the nearest that holds it, round
// the circle of fifths. A raised third alone makes a secondary dominant, which stays in the key.
static unsigned nearest_scale(cq_chord chord, cq_key key)
{
  const unsigned scale = cq_key_of_mode(key.tonic, key.mode).scale;
  const unsigned classes = cq_chord_classes(chord);
  const unsigned major_third = cq_class_bit(chord.root + 4);
  for (int i = 1; i < 12 && classes & ~(scale | major_third); ++i) {
    const int fifths = i % 2 ? -(i + 1) / 2 : i / 2;
    const unsigned other = cq_classes_above(scale, -7 * fifths);
    if (!(classes & ~other)) {
      return other;
    }
  }
  return scale;
}

// The semitones above the root of each degree of a chord's scale.
static void find_degrees(cq_chord chord, cq_key key, int degrees[7])
{
  // Each degree's forms, the plainer first.
  static const int forms[7][3] = {{0, 0, 0}, {2, 1, 2}, {4, 3, 4},   {5, 6, 5},
                                  {7, 6, 8}, {9, 8, 9}, {10, 11, 10}};
  const unsigned sets[] = {cq_classes_above(cq_chord_classes(chord), chord.root),
                           cq_classes_above(cq_chord_tones(chord), chord.root),
                           cq_classes_above(nearest_scale(chord, key), chord.root)};
  for (int degree = 0; degree < 7; ++degree) {
    degrees[degree] = forms[degree][0];
    for (int i = (int)CQ_COUNT(sets) * 3; i--;) {
      const int form = forms[degree][i % 3];
      degrees[degree] = cq_has_class(sets[i / 3], form) ? form : degrees[degree];
    }
  }
  // A suspended fourth goes with a minor seventh.
  degrees[6] = chord.quality == CQ_CHORD_SUS4 && !cq_has_class(sets[1], 11) ? 10 : degrees[6];
  // A diminished fifth is no raised fourth, nor an augmented fifth a minor sixth.
  degrees[3] = degrees[3] == degrees[4] ? 5 : degrees[3];
  degrees[5] = degrees[5] == degrees[4] ? 9 : degrees[5];
}

unsigned cq_chord_scale(cq_chord chord, cq_key key)
{
  if (!cq_is_chord(chord)) {
    return key.scale;
  }
  int degrees[7];
  find_degrees(chord, key, degrees);
  unsigned classes = cq_chord_tones(chord);
  for (int degree = 0; degree < 7; ++degree) {
    classes |= cq_class_bit(chord.root + degrees[degree]);
  }
  return classes;
}

// From -6 to 5.
static int shortest(int semitones)
{
  return cq_pitch_class(semitones + 6) - 6;
}

// The same member of another chord, whose root lies `rise` semitones higher.
static int same_member(const cq_heard* model, const cq_heard* placed, int rise)
{
  static const int degree_of[12] = {0, 1, 1, 2, 2, 3, 4, 4, 5, 5, 6, 6};
  const int interval = cq_pitch_class(model->note.pitch - model->chord.root);
  const int moved = model->note.pitch + rise;
  const bool in_chord = cq_chord_holds(model->chord, model->note.pitch);
  if (!in_chord && !cq_has_class(cq_chord_scale(model->chord, model->key), model->note.pitch)) {
    return moved; // A chromatic note stays one
  }
  int degrees[7];
  find_degrees(placed->chord, placed->key, degrees);
  const int degree = degree_of[interval];
  const int pitch = moved - interval + degrees[degree];
  // Even in passing, a seventh would undo a sixth chord, and a third a suspension.
  const bool undoes =
      degree == 2 || (degree == 6 && cq_chord_holds(placed->chord, placed->chord.root + 9));
  if ((!in_chord && !undoes) || cq_chord_holds(placed->chord, pitch)) {
    return pitch;
  }
  // A seventh or a ninth that the new chord lacks goes to the root, and a third to a suspended
  // fourth.
  const int lean = degree == 6 && in_chord ? 1 : degree == 6 || degree == 1 ? -1 : 0;
  return cq_nearest_of(cq_chord_tones(placed->chord), pitch + lean);
}

// The notes of a figure, and what they become, side by side.
typedef struct {
  const cq_figure* figure;
  const cq_voicing* voicing;
  int lowest_bass;
  size_t count;
  const cq_heard* models[CQ_MOST_FIGURE_NOTES];
  cq_heard* notes;
} placement;

static bool is_pitched(const cq_heard* heard)
{
  return heard->note.kind == CQ_NOTE_PITCHED;
}

static cq_chord chord_at(const cq_voicing* voicing, int32_t in_bar)
{
  return in_bar >= voicing->bar->length && cq_is_chord(voicing->next)
             ? voicing->next
             : cq_chart_bar_chord(voicing->bar, in_bar);
}

// Whatever its role, the lowest note of a chord is its bass if it lies low and has that pitch
// class.
static bool is_bass(const cq_figure* figure, const cq_heard* heard)
{
  bool lowest = is_pitched(heard) && heard->note.pitch < HIGHEST_BASS &&
                cq_is_chord(heard->chord) && heard->note.pitch % 12 == heard->chord.bass;
  for (const cq_heard* other = figure->notes; lowest && other < figure->notes + figure->count;
       ++other) {
    lowest = other->note.pitch >= heard->note.pitch || !cq_chord_equals(other->chord, heard->chord);
  }
  return lowest || heard->role == CQ_ROLE_BASS;
}

// Adds a copy of a note, in order. Its pitch is still the model's.
static void add(placement* work, const cq_heard* model, int32_t in_bar, int32_t length)
{
  if (work->count == CQ_MOST_FIGURE_NOTES) {
    return;
  }
  size_t at = work->count++;
  for (; at && work->notes[at - 1].note.in_bar > in_bar; --at) {
    work->notes[at] = work->notes[at - 1];
    work->models[at] = work->models[at - 1];
  }
  const cq_chart_bar* bar = work->voicing->bar;
  const bool again = in_bar != model->note.in_bar;
  const int32_t due = in_bar - (again ? 0 : CQ_MIN(model->in_chord, 0));
  cq_heard* made = &work->notes[at];
  work->models[at] = model;
  *made = *model;
  made->note.onset = bar->start + in_bar;
  made->note.in_bar = in_bar;
  made->note.length = length;
  made->note.metre = bar->metre;
  made->role = is_bass(work->figure, model) ? CQ_ROLE_BASS : model->role;
  made->key = bar->key;
  made->chord = chord_at(work->voicing, due);
  made->in_chord =
      in_bar - (due >= bar->length ? bar->length : cq_chart_bar_change(bar, due)->in_bar);
}

// Whether the figure strikes a note of this role in the beat that follows a place.
static bool strikes_near(const placement* work, uint8_t role, int32_t in_bar)
{
  const int32_t beat = cq_metre_beat(work->voicing->bar->metre);
  for (size_t i = 0; i < work->figure->count; ++i) {
    const cq_heard* heard = &work->figure->notes[i];
    const int32_t due = heard->note.in_bar - CQ_MIN(heard->in_chord, 0);
    if (heard->role == role && due >= in_bar && due < in_bar + beat) {
      return true;
    }
  }
  return false;
}

// Whether the figure itself changed from a note's chord to another at a place.
static bool changed_by(const cq_figure* figure, const cq_heard* model, int32_t in_bar)
{
  for (const cq_heard* later = model; later < figure->notes + figure->count; ++later) {
    if (is_pitched(later) && later->note.in_bar - later->in_chord == in_bar &&
        !cq_chord_equals(later->chord, model->chord)) {
      return true;
    }
  }
  return false;
}

// Adds a note, and strikes it again at each new chord that it would be held into.
static void lay_rhythm(placement* work, const cq_heard* model)
{
  const cq_chart_bar* bar = work->voicing->bar;
  const int32_t shortest_restrike = cq_metre_beat(bar->metre) / 2;
  const int32_t end = model->note.in_bar + model->note.length;
  int32_t from = model->note.in_bar;
  for (int i = 1; i < bar->chord_count && is_pitched(model); ++i) {
    const int32_t change = bar->chords[i].in_bar;
    if (change > from - CQ_MIN(model->in_chord, 0) && change + shortest_restrike <= end &&
        !changed_by(work->figure, model, change)) {
      add(work, model, from, CQ_MAX(change - from - model->note.deviation, 1));
      if (strikes_near(work, model->role, change)) {
        return;
      }
      from = change;
    }
  }
  add(work, model, from, end - from);
}

// A chord that the figure did not have gets the last bass again, if it would have none.
static void add_missing_bass(placement* work, int index)
{
  const cq_chart_bar* bar = work->voicing->bar;
  const int32_t change = bar->chords[index].in_bar;
  const int32_t until = cq_chart_bar_chord_end(bar, change);
  const cq_heard* model = NULL;
  for (size_t i = 0; i < work->count && work->notes[i].note.in_bar < until; ++i) {
    const cq_heard* made = &work->notes[i];
    if (made->role == CQ_ROLE_BASS && made->note.in_bar - made->in_chord >= change) {
      return;
    }
    model = made->role == CQ_ROLE_BASS ? work->models[i] : model;
  }
  if (model && !changed_by(work->figure, model, change)) {
    add(work, model, change, CQ_MIN(model->note.length, until - change));
  }
}

static bool keeps_chord(const placement* work, size_t index)
{
  const cq_chord old = work->models[index]->chord;
  const cq_chord now = work->notes[index].chord;
  return !is_pitched(&work->notes[index]) || !cq_is_chord(old) || !cq_is_chord(now) ||
         cq_chord_equals(old, now);
}

// How far the root moves for a note's chord: the short way, unless that takes the bass too low or
// up among the chords over it.
static int root_motion(const placement* work, size_t index)
{
  const cq_chord old = work->models[index]->chord;
  int lowest = CQ_PITCHES;
  bool has_bass = false;
  int over_bass = 2 * CQ_PITCHES; // The lowest note that is struck in a chord above it
  for (size_t i = 0; i < work->count; ++i) {
    const cq_heard* model = work->models[i];
    if (is_pitched(model) && cq_chord_equals(model->chord, old)) {
      lowest = CQ_MIN(lowest, model->note.pitch);
      has_bass = has_bass || work->notes[i].role == CQ_ROLE_BASS;
      const bool struck = i && work->notes[i].role != CQ_ROLE_BASS &&
                          work->notes[i - 1].role != CQ_ROLE_BASS &&
                          work->models[i - 1]->note.in_bar == model->note.in_bar;
      over_bass = struck ? CQ_MIN(over_bass, work->models[i - 1]->note.pitch) : over_bass;
    }
  }
  int rise = shortest(work->notes[index].chord.root - old.root);
  // Only a group with its own bass may drop an octave, or it would sink under one that has sounded.
  rise -= has_bass && rise > 0 && lowest < HIGHEST_BASS && lowest + rise >= HIGHEST_BASS ? 12 : 0;
  rise -= rise > 2 && lowest < over_bass && lowest + rise + 3 > over_bass ? 12 : 0;
  return lowest + rise < work->lowest_bass ? rise + 12 : rise;
}

static int move_with_root(const placement* work, size_t index)
{
  const cq_heard* model = work->models[index];
  const cq_heard* made = &work->notes[index];
  const int rise = root_motion(work, index);
  if (made->role != CQ_ROLE_BASS || model->note.pitch % 12 != model->chord.bass) {
    return same_member(model, made, rise);
  }
  // The bass goes to the new bass, and stays under the notes that moved with the root.
  const int moved = model->note.pitch + rise;
  const int below = moved - cq_pitch_class(moved - made->chord.bass);
  return below < work->lowest_bass || moved - below > 7 ? below + 12 : below;
}

// The tones that a voicing should have before any others: the third, the seventh and the colours.
static unsigned guide_tones(cq_chord chord)
{
  return cq_chord_tones(chord) &
         ~(1U << chord.root | 1U << chord.bass | cq_class_bit(chord.root + 7));
}

// Tries each way to give the notes distinct, rising tones of the chord near their old pitches.
typedef struct {
  int count;
  int old[MOST_STRUCK];
  unsigned tones;
  unsigned guides;
  int floor;
  int tried[MOST_STRUCK];
  int best[MOST_STRUCK];
  int least;
} inversion;

// NOLINTNEXTLINE(misc-no-recursion): at most MOST_STRUCK deep
static void invert_from(inversion* search, int index, unsigned used, int cost)
{
  if (index == search->count) {
    cost += MISSING_TONE_COST * __builtin_popcount(search->guides & ~used);
    for (int i = 0; i < search->count && cost < search->least; ++i) {
      search->best[i] = search->tried[i];
    }
    search->least = CQ_MIN(search->least, cost);
    return;
  }
  const int below = index ? search->tried[index - 1] : search->floor;
  for (int i = 0; i < 11; ++i) {
    const int pitch = search->old[index] + (i % 2 ? -(i + 1) / 2 : i / 2);
    const int gap = pitch - below;
    const int more = abs(pitch - search->old[index]) + (cq_has_class(used, pitch) ? 3 : 0) +
                     (gap == 1 ? 4 : 0) + (below < LOWEST_CLOSE && gap < 5 ? 5 : 0);
    if (gap > 0 && cq_has_class(search->tones, pitch) && cost + more < search->least) {
      search->tried[index] = pitch;
      invert_from(search, index + 1, used | cq_class_bit(pitch), cost + more);
    }
  }
}

// The notes above the bass in a struck chord. Bare fifths and octaves are left to move in parallel.
static void invert(placement* work, size_t first, size_t stop, int* pitches)
{
  inversion search = {.least = INT32_MAX};
  size_t members[MOST_STRUCK];
  bool hollow = true;
  for (size_t i = first; i < stop && search.count < MOST_STRUCK; ++i) {
    const cq_heard* model = work->models[i];
    if (!keeps_chord(work, i) && work->notes[i].role != CQ_ROLE_BASS &&
        cq_chord_holds(model->chord, model->note.pitch)) {
      const int interval = cq_pitch_class(model->note.pitch - model->chord.root);
      hollow = hollow && (interval == 0 || interval == 7);
      members[search.count] = i;
      search.old[search.count++] = model->note.pitch;
    }
  }
  if (search.count < 2 || hollow) {
    return;
  }
  const cq_chord chord = work->notes[members[0]].chord;
  // The bass has moved already, and nothing may lie under it.
  search.floor = work->notes[first].role == CQ_ROLE_BASS ? pitches[first] : -CQ_PITCHES;
  search.tones = cq_chord_tones(chord);
  search.guides = guide_tones(chord);
  invert_from(&search, 0, 0, 0);
  for (int i = 0; i < search.count && search.least < INT32_MAX; ++i) {
    pitches[members[i]] = search.best[i];
  }
}

// A note that has moved stays above the bass of its chord.
static void keep_over_bass(const placement* work, int* pitches)
{
  for (size_t bass = work->count, i = 0; i < work->count; ++i) {
    if (work->notes[i].role == CQ_ROLE_BASS) {
      bass = i;
    } else if (bass < i && !keeps_chord(work, i) &&
               cq_chord_equals(work->notes[i].chord, work->notes[bass].chord)) {
      pitches[i] += (int)cq_ceil_to(CQ_MAX(pitches[bass] - pitches[i], 0), 12);
    }
  }
}

// If the figure's last bass note led by step to the next chord's bass, it is aimed at the new next
// one.
static void aim_last_bass(const placement* work, int* pitches)
{
  const cq_chord old = work->figure->next;
  const cq_chord next = work->voicing->next;
  const cq_chart_bar* bar = work->voicing->bar;
  size_t last = work->count;
  while (last && work->notes[last - 1].role != CQ_ROLE_BASS) {
    --last;
  }
  if (!last-- || !cq_is_chord(old) || !cq_is_chord(next)) {
    return;
  }
  const cq_heard* model = work->models[last];
  const int step = shortest(model->note.pitch - old.bass);
  const bool steps = step && abs(step) <= WIDEST_APPROACH && model->in_chord > 0 &&
                     model->note.pitch % 12 != model->chord.bass &&
                     model->note.in_bar >= bar->length - cq_metre_beat(bar->metre);
  if (steps && (old.bass != next.bass || !keeps_chord(work, last))) {
    const int pitch = pitches[last] + shortest(next.bass + step - pitches[last]);
    const bool chromatic =
        !cq_has_class(cq_chord_scale(model->chord, model->key), model->note.pitch);
    const bool in_scale = cq_has_class(cq_chord_scale(work->notes[last].chord, bar->key), pitch);
    pitches[last] = chromatic || in_scale ? pitch
                    : abs(step) == 1      ? pitch + step
                                          : pitch - step / 2;
    pitches[last] += pitches[last] < work->lowest_bass ? 12 : 0;
  }
}

static int into_range(const cq_voicing* voicing, int pitch)
{
  const int lowest = CQ_MAX(voicing->lowest, 0);
  const int highest = CQ_MIN(voicing->highest, CQ_PITCHES - 1);
  return CQ_MIN(cq_octave_within(pitch, lowest, highest), CQ_MAX(highest, lowest));
}

size_t cq_voice_figure(const cq_figure* figure, const cq_voicing* voicing,
                       cq_heard voiced[CQ_MOST_FIGURE_NOTES])
{
  placement work = {figure, voicing, LOWEST_BASS, .notes = voiced};
  for (size_t i = 0; i < CQ_MIN(figure->count, CQ_MOST_FIGURE_NOTES); ++i) {
    const cq_heard* model = &figure->notes[i];
    if (model->note.in_bar < voicing->bar->length) {
      lay_rhythm(&work, model);
      work.lowest_bass = CQ_MIN(work.lowest_bass, is_pitched(model) ? model->note.pitch : 127);
    }
  }
  work.lowest_bass = CQ_MAX(work.lowest_bass, voicing->lowest);
  for (int i = 1; i < voicing->bar->chord_count && !voicing->adds_no_bass; ++i) {
    add_missing_bass(&work, i);
  }

  int pitches[CQ_MOST_FIGURE_NOTES];
  for (size_t first = 0, i = 0; i < work.count; ++i) {
    pitches[i] = keeps_chord(&work, i) ? voiced[i].note.pitch : move_with_root(&work, i);
    if (i + 1 == work.count || voiced[i + 1].note.in_bar != voiced[i].note.in_bar) {
      invert(&work, first, i + 1, pitches);
      first = i + 1;
    }
  }
  keep_over_bass(&work, pitches);
  aim_last_bass(&work, pitches);
  for (size_t i = 0; i < work.count; ++i) {
    if (is_pitched(&voiced[i])) {
      voiced[i].note.pitch = (uint8_t)into_range(voicing, pitches[i]);
    }
  }
  return work.count;
}
