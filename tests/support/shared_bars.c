#include "tests/support/shared_bars.h"

#include "tests/support/require.h"

#include <math.h>
#include <stdlib.h>

enum {
  MOST_RUNS = 128, // Of each length
  MOST_FIGURES = 64,
  PHRASE_BARS = 4,
  HIGHEST_IN_FIGURE = 72,
  LONG_RUN = 12,
};

// A bar at which something starts, and then all the bars at which the same does.
typedef struct {
  uint64_t hash;
  uint32_t number;
  uint8_t onsets; // Of a figure
} sighting;

typedef struct {
  const sighting* first;
  size_t count;
  unsigned pieces;
} group;

static int by_hash(const void* a, const void* b)
{
  const sighting* one = a;
  const sighting* other = b;
  return one->hash != other->hash ? (one->hash > other->hash) - (one->hash < other->hash)
                                  : (one->number > other->number) - (one->number < other->number);
}

static int by_pieces(const void* a, const void* b)
{
  const group* one = a;
  const group* other = b;
  return CQ_ORDER(CQ_SIGN(other->pieces, one->pieces),
                  CQ_ORDER(CQ_SIGN(other->count, one->count), by_hash(one->first, other->first)));
}

// Writes the groups that enough pieces have, commonest first, and returns how many.
static size_t find_groups(const cq_bars* bars, sighting* sightings, size_t count, unsigned least,
                          group* groups)
{
  qsort(sightings, count, sizeof(sighting), by_hash);
  size_t found = 0;
  for (size_t i = 0; i < count;) {
    group same = {&sightings[i], 0, 0};
    for (; i < count && sightings[i].hash == same.first->hash; ++i) {
      same.pieces += !same.count++ || bars->bars[sightings[i].number].piece !=
                                          bars->bars[sightings[i - 1].number].piece;
    }
    groups[found] = same;
    found += same.pieces >= least;
  }
  qsort(groups, found, sizeof(group), by_pieces);
  return found;
}

// 0 if the run has a gap, ends in another key, has few chords, or stands on one for more than two
// bars. A long one must start with a phrase.
static uint64_t run_hash(const cq_bars* bars, uint32_t number, int length)
{
  const cq_kept_bar* first = &bars->bars[number];
  const cq_key key = first->bar.key;
  if (!cq_bars_reach(bars, number, length - 1) || first[length - 1].bar.key.tonic != key.tonic ||
      (length == LONG_RUN && first->in_section % PHRASE_BARS)) {
    return 0;
  }
  uint64_t hash =
      cq_mix(key.minor + 2U * (first->bar.metre.count % 3 == 0), first->in_section % PHRASE_BARS);
  int unchanged = 0;
  unsigned last = 0;
  unsigned roots = 0;
  for (const cq_kept_bar* kept = first; kept < first + length; ++kept) {
    for (int sample = 0; sample < CQ_OUTLINE_SAMPLES; ++sample) {
      const unsigned triad = cq_classes_moved(kept->outline.triads[sample], 12U - key.tonic);
      unchanged = triad == last ? unchanged + 1 : 0;
      if (!triad || unchanged >= 2 * CQ_OUTLINE_SAMPLES) {
        return 0;
      }
      hash = cq_mix(hash, last = triad);
      roots |= 1U << kept->outline.roots[sample];
    }
  }
  return __builtin_popcount(roots) >= CQ_MIN(length, PHRASE_BARS) - (length == PHRASE_BARS) ? hash
                                                                                            : 0;
}

// The quality and bass that most of a group have at one place, in C.
static cq_chord usual_chord(const cq_bars* bars, const group* same, int bar, int sample)
{
  int votes[CQ_QUALITIES][12] = {{0}};
  int most = 0;
  cq_chord usual = {0};
  for (const sighting* each = same->first; each < same->first + same->count; ++each) {
    const cq_chart_bar* first = &bars->bars[each->number].bar;
    const cq_chart_bar* there = &bars->bars[each->number + (uint32_t)bar].bar;
    const int32_t place = there->length / (2 * CQ_OUTLINE_SAMPLES) * (2 * sample + 1);
    const cq_chord chord = cq_chord_moved(cq_chart_bar_chord(there, place), -first->key.tonic);
    if (++votes[chord.quality][chord.bass] > most) {
      most = votes[chord.quality][chord.bass];
      usual = cq_chord_of(chord.root, chord.quality);
      usual.bass = chord.bass;
    }
  }
  return usual;
}

static void add_run(cq_model* style, const cq_bars* bars, const group* same, int length)
{
  const cq_kept_bar* first = &bars->bars[same->first->number];
  const cq_metre metre = first->bar.metre.count % 3 ? (cq_metre){4, 4} : first->bar.metre;
  const int32_t step = cq_metre_chord_step(metre);
  size_t openings = 0;
  for (const sighting* each = same->first; each < same->first + same->count; ++each) {
    openings += !bars->bars[each->number].in_section;
  }
  const int in_section =
      first->in_section % PHRASE_BARS + (4 * openings < same->count ? PHRASE_BARS : 0);
  for (int bar = 0; bar < length; ++bar) {
    cq_kept_bar kept = {.bar = {.length = cq_metre_bar(metre),
                                .metre = metre,
                                .key = cq_key_numbered(12 * first->bar.key.minor)},
                        .next =
                            bar + 1 < length ? usual_chord(bars, same, bar + 1, 0) : (cq_chord){0},
                        .tempo = CQ_DEFAULT_TEMPO,
                        .weight = (uint16_t)same->pieces,
                        .in_section = (uint8_t)(in_section + bar)};
    for (int sample = 0; sample < CQ_OUTLINE_SAMPLES; ++sample) {
      const uint16_t* triads = first[bar].outline.triads;
      const int32_t middle = kept.bar.length / (2 * CQ_OUTLINE_SAMPLES) * (2 * sample + 1);
      const int32_t in_bar = middle / step * step;
      const int count = kept.bar.chord_count;
      if (!count ||
          (triads[sample] != triads[sample - 1] && in_bar > kept.bar.chords[count - 1].in_bar)) {
        kept.bar.chords[kept.bar.chord_count++] =
            (cq_chart_chord){usual_chord(bars, same, bar, sample), count ? in_bar : 0};
      }
    }
    require_memory(cq_bars_add(style->bars, &kept, NULL) == CQ_OK);
  }
  require_memory(cq_bars_end_piece(style->bars) == CQ_OK);
}

static void add_runs(cq_model* style, const cq_bars* pieces, unsigned least, int length)
{
  sighting* sightings = calloc(pieces->count + 1, sizeof(sighting));
  group* groups = calloc(pieces->count + 1, sizeof(group));
  require_memory(sightings && groups);
  size_t count = 0;
  for (uint32_t number = 0; number < pieces->count; ++number) {
    sightings[count] = (sighting){run_hash(pieces, number, length), number, 0};
    count += sightings[count].hash != 0;
  }
  // Cueing links are followed from the latest back, so the commonest go last.
  const size_t found = find_groups(pieces, sightings, count, least, groups);
  for (size_t left = CQ_MIN(found, MOST_RUNS); left-- > 0;) {
    add_run(style, pieces, &groups[left], length);
  }
  free(groups);
  free(sightings);
}

void style_add_shared_progressions(cq_model* style, const cq_bars* pieces, unsigned least)
{
  static const int lengths[] = {2, 3, 4, 6, 8};
  for (size_t i = 0; i < CQ_COUNT(lengths); ++i) {
    add_runs(style, pieces, least, lengths[i]);
  }
}

void style_add_long_progressions(cq_model* style, const cq_bars* pieces)
{
  add_runs(style, pieces, 1, LONG_RUN);
}

void style_add_figure(cq_model* style, cq_figure_role kind, cq_kept_bar bar,
                      const cq_kept_note* notes, uint16_t weight)
{
  bar.weight = 0;
  require_memory(cq_bars_add(style->bars, &bar, notes) == CQ_OK);
  cq_known_figure* figure = style->figures->of[kind];
  while (figure->shape) {
    require(++figure < style->figures->of[kind] + CQ_MOST_FIGURES, "a style", "is full of figures");
  }
  *figure = cq_figure_in(style->bars, (uint32_t)style->bars->count - 1, kind);
  figure->seen = weight;
  require(figure->shape, "a bar", "is no figure of its kind");
}

// Copies the notes that belong to a kind of figure, and returns how many.
static uint8_t notes_of(const cq_bars* bars, uint32_t number, cq_figure_role kind,
                        cq_kept_note notes[CQ_MOST_BAR_NOTES])
{
  const cq_kept_bar* kept = &bars->bars[number];
  uint8_t count = 0;
  for (size_t i = 0; i < kept->note_count; ++i) {
    notes[count] = bars->notes[kept->first_note + i];
    count += cq_figure_has_role(kind, notes[count].role);
  }
  return count;
}

// The bar that shows a figure best: as full as most, at its usual tempo, and all in its chords.
static uint32_t plainest(const cq_bars* bars, const group* same, cq_figure_role kind)
{
  cq_kept_note notes[CQ_MOST_BAR_NOTES];
  float usual_count = 0.0F;
  float usual_tempo = 0.0F;
  for (const sighting* each = same->first; each < same->first + same->count; ++each) {
    usual_count += (float)notes_of(bars, each->number, kind, notes) / (float)same->count;
    usual_tempo += bars->bars[each->number].tempo / (float)same->count;
  }
  uint32_t best = 0;
  float least = INFINITY;
  for (const sighting* each = same->first; each < same->first + same->count; ++each) {
    const cq_kept_bar* kept = &bars->bars[each->number];
    const size_t count = notes_of(bars, each->number, kind, notes);
    float cost = fabsf((float)count - usual_count) + 4.0F * fabsf(kept->tempo / usual_tempo - 1.0F);
    for (size_t i = 0; i < count && notes[i].role != CQ_ROLE_DRUMS; ++i) {
      const cq_chord chord = cq_chart_bar_chord(&kept->bar, notes[i].in_bar);
      cost += cq_has_class(cq_chord_classes(chord), notes[i].pitch) ? 0.0F : 2.0F;
      cost += chord.quality == CQ_CHORD_MAJ || chord.quality == CQ_CHORD_MIN ? 0.0F : 0.2F;
    }
    best = cost < least ? each->number : best;
    least = fminf(least, cost);
  }
  return best;
}

// Notes that stray from their chords, or lie high, are more likely a piece of some tune. A bass
// with two notes at once was doubled by another instrument.
static bool is_plain(const cq_bars* bars, uint32_t number, cq_figure_role kind)
{
  cq_kept_note notes[CQ_MOST_BAR_NOTES];
  const size_t count = notes_of(bars, number, kind, notes);
  size_t strays = 0;
  for (size_t i = 0; i < count; ++i) {
    const cq_chord chord = cq_chart_bar_chord(&bars->bars[number].bar, notes[i].in_bar);
    strays += !cq_has_class(cq_chord_classes(chord), notes[i].pitch);
    strays += notes[i].pitch > HIGHEST_IN_FIGURE ? count : 0;
    strays += kind == CQ_FIGURE_OF_BASS && i && notes[i].in_bar == notes[i - 1].in_bar ? count : 0;
  }
  return strays * (kind == CQ_FIGURE_OF_BASS ? 3 : 8) <= count;
}

// A groove needs a bass drum and a snare, and no key that General MIDI lacks. A crash is for the
// start of a section, not for every bar.
static bool is_playable(const cq_bars* bars, uint32_t number, cq_figure_role kind)
{
  cq_kept_note notes[CQ_MOST_BAR_NOTES];
  const size_t count = notes_of(bars, number, kind, notes);
  if (kind < CQ_FIGURE_OF_GROOVE) {
    return is_plain(bars, number, kind);
  }
  bool bass_drum = false;
  bool snare = false;
  for (size_t i = 0; i < count && notes[i].role == CQ_ROLE_DRUMS; ++i) {
    const bool crashes = notes[i].pitch == 49 || notes[i].pitch == 57;
    if (notes[i].pitch < 35 || notes[i].pitch > 81 || (crashes && kind == CQ_FIGURE_OF_GROOVE)) {
      return false;
    }
    bass_drum |= notes[i].pitch <= 36;
    snare |= notes[i].pitch > 36 && notes[i].pitch <= 40;
  }
  return kind != CQ_FIGURE_OF_GROOVE || (bass_drum && snare);
}

// In the older music a bass off the beat is a run or a lead-in, and no figure to keep up.
static bool has_bass_off_beat(const cq_bars* bars, uint32_t number, cq_figure_role kind)
{
  cq_kept_note notes[CQ_MOST_BAR_NOTES];
  const size_t count = notes_of(bars, number, kind, notes);
  const int32_t beat = cq_figure_beat(bars->bars[number].bar.metre);
  int balance = 0;
  for (size_t i = 0; i < count; ++i) {
    balance += notes[i].role != CQ_ROLE_BASS ? 0 : notes[i].in_bar % beat ? 3 : -1;
  }
  return balance > 0;
}

void style_add_shared_figures(cq_model* style, const cq_bars* pieces, unsigned least,
                              cq_figure_role kind, unsigned weight)
{
  sighting* sightings = calloc(pieces->count + 1, sizeof(sighting));
  group* groups = calloc(pieces->count + 1, sizeof(group));
  require_memory(sightings && groups);
  size_t count = 0;
  for (uint32_t number = 0; number < pieces->count; ++number) {
    // Many pieces share a lone chord at an ending or a rest, but it would make a poor groove.
    const cq_known_figure figure = cq_figure_in(pieces, number, kind);
    sightings[count] = (sighting){figure.shape, number, figure.onsets};
    count += figure.shape && (figure.onsets > 1 || kind == CQ_FIGURE_OF_BASS) &&
             is_playable(pieces, number, kind) &&
             !(least == 1 && kind == CQ_FIGURE_OF_ACCOMPANIMENT &&
               has_bass_off_beat(pieces, number, kind));
  }
  size_t found = find_groups(pieces, sightings, count, least, groups);
  found = CQ_MIN(found, MOST_FIGURES);
  // Busy figures differ more and so are shared less. Those that are stand for all that are as busy.
  size_t seen[UINT8_MAX + 1] = {0};
  size_t shared[UINT8_MAX + 1] = {0};
  for (size_t i = 0; i < count; ++i) {
    ++seen[sightings[i].onsets];
  }
  for (size_t i = 0; i < found; ++i) {
    shared[groups[i].first->onsets] += groups[i].pieces;
  }
  for (size_t i = 0; i < found; ++i) {
    const uint32_t number = plainest(pieces, &groups[i], kind);
    cq_kept_note notes[CQ_MOST_BAR_NOTES];
    cq_kept_bar kept = pieces->bars[number];
    kept.note_count = notes_of(pieces, number, kind, notes);
    const uint8_t onsets = groups[i].first->onsets;
    const size_t share = seen[onsets] * weight * groups[i].pieces / (shared[onsets] * count);
    style_add_figure(style, kind, kept, notes, (uint16_t)(1 + share));
    require_memory(cq_bars_end_piece(style->bars) == CQ_OK);
  }
  free(groups);
  free(sightings);
}
