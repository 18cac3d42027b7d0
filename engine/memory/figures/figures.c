#include "memory/figures/figures.h"

#include <stdlib.h>

enum {
  PLACES_IN_SET = 8,   // A figure may lie in any place of the set that its shape chooses
  GHOST_VELOCITY = 60, // A softer stroke is no part of a groove's shape
  FILL_STROKES = 3,    // On the toms, or twice as many on the snare, in the last two beats
};

typedef enum {
  NO_DRUM,
  BASS_DRUM,
  SNARE,
  CYMBAL,
  TOM
} drum_family;

cq_figure_table* cq_figure_table_new(void)
{
  return calloc(1, sizeof(cq_figure_table));
}

void cq_figure_table_free(cq_figure_table* figures)
{
  free(figures);
}

static const unsigned roles_of[CQ_FIGURE_KINDS] = {
    [CQ_FIGURE_OF_ACCOMPANIMENT] = 1U << CQ_ROLE_BASS | 1U << CQ_ROLE_ACCOMPANIMENT,
    [CQ_FIGURE_OF_BASS] = 1U << CQ_ROLE_BASS,
    [CQ_FIGURE_OF_CHORDS] = 1U << CQ_ROLE_ACCOMPANIMENT,
    [CQ_FIGURE_OF_GROOVE] = 1U << CQ_ROLE_DRUMS,
    [CQ_FIGURE_OF_FILL] = 1U << CQ_ROLE_DRUMS,
};

bool cq_figure_has_role(cq_figure_role kind, cq_role role)
{
  return (roles_of[kind] >> role) & 1U;
}

// By General MIDI's keys. A groove is the same on any cymbal.
static drum_family family_of(const cq_kept_note* note)
{
  static const uint8_t families[CQ_PITCHES] = {
      [35] = BASS_DRUM, [36] = BASS_DRUM, [37] = SNARE,  [38] = SNARE,  [39] = SNARE,
      [40] = SNARE,     [41] = TOM,       [42] = CYMBAL, [43] = TOM,    [45] = TOM,
      [46] = CYMBAL,    [47] = TOM,       [48] = TOM,    [49] = CYMBAL, [50] = TOM,
      [51] = CYMBAL,    [53] = CYMBAL,    [55] = CYMBAL, [57] = CYMBAL, [59] = CYMBAL};
  const drum_family family = families[note->pitch];
  return family == SNARE && note->velocity < GHOST_VELOCITY ? NO_DRUM : family;
}

static bool is_fill(const cq_kept_bar* kept, const cq_kept_note* notes)
{
  const int32_t from = kept->bar.length - 2 * cq_figure_beat(kept->bar.metre);
  int halves = 0;
  for (const cq_kept_note* note = notes; note < notes + kept->note_count; ++note) {
    if (note->role == CQ_ROLE_DRUMS && note->in_bar >= from) {
      halves += 2 * (family_of(note) == TOM) + (family_of(note) == SNARE);
    }
  }
  return halves >= 2 * FILL_STROKES;
}

static cq_subdivision subdivision_of(const cq_kept_bar* kept, const cq_kept_note* notes)
{
  // Swing is written as straight eighths, the second of them late.
  const int32_t beat = cq_figure_beat(kept->bar.metre);
  int32_t lateness = 0;
  unsigned places = 0;
  for (const cq_kept_note* note = notes; note < notes + kept->note_count; ++note) {
    if (note->role != CQ_ROLE_MELODY) {
      places |= 1U << (unsigned)(cq_beat_place(note->in_bar, kept->bar.metre) % CQ_BEAT_PLACES);
      lateness += note->in_bar % beat == beat / 2 ? note->deviation - beat / 12 : 0;
    }
  }
  const unsigned thirds = 1U << 2U | 1U << 4U | 1U << 10U;
  const unsigned quarters = 1U << 3U | 1U << 9U;
  return places & thirds                       ? CQ_IN_TRIPLETS
         : places & quarters                   ? CQ_IN_SIXTEENTHS
         : places & (1U << 8U) || lateness > 0 ? CQ_SWUNG
         : places > 1                          ? CQ_IN_EIGHTHS
                                               : CQ_UNDIVIDED;
}

// What the notes of one onset, lowest first, add to a shape. `before` is the last onset's lowest.
static uint64_t stroke_shape(const cq_chart_bar* bar, const cq_kept_note* lowest, int count,
                             const cq_kept_note* before)
{
  // The root, a second, either third, a fourth, any fifth, a sixth and either seventh.
  static const uint8_t members[12] = {0, 1, 1, 2, 2, 3, 4, 4, 5, 5, 6, 6};
  const int root = cq_chart_bar_chord(bar, lowest->in_bar).root;
  const bool one_chord = before && cq_chart_bar_chord(bar, before->in_bar).root == root;
  const int move = one_chord ? lowest->pitch - before->pitch : 0;
  const uint64_t shape = (uint64_t)(CQ_MIN(count, 3) * 3 + 1 + (move > 0) - (move < 0));
  // A chord is the same figure in any inversion, but a bass or an arpeggio is not.
  return count > 1 && lowest->role != CQ_ROLE_BASS
             ? 0
             : shape * 8 + members[cq_pitch_class(lowest->pitch - root)];
}

// Drummers seldom play a bar twice, so a groove is known by its bass drum and snare, and by whether
// its cymbals mark the eighths. A fill is known by the rhythm of its last beat.
static uint64_t drums_shape(const cq_chart_bar* bar, cq_figure_role kind, int32_t in_bar,
                            unsigned families)
{
  const int32_t beat = cq_figure_beat(bar->metre);
  if (kind == CQ_FIGURE_OF_FILL) {
    return in_bar >= bar->length - beat ? 1U + (families >> TOM) : 0;
  }
  return (families & (1U << BASS_DRUM | 1U << SNARE)) | (in_bar == beat / 2);
}

// Whether a bar could have a figure of a kind. A style's bar of drums has the kind that it was
// given.
static bool may_have(const cq_kept_bar* kept, const cq_kept_note* notes, cq_figure_role kind)
{
  if (kept->note_count == CQ_MOST_BAR_NOTES || kept->bar.length != cq_metre_bar(kept->bar.metre)) {
    return false;
  }
  if (cq_figure_has_role(kind, CQ_ROLE_DRUMS)) {
    return !kept->weight || is_fill(kept, notes) == (kind == CQ_FIGURE_OF_FILL);
  }
  return cq_is_chord(kept->bar.chords[0].chord);
}

cq_known_figure cq_figure_in(const cq_bars* bars, uint32_t number, cq_figure_role kind)
{
  const cq_kept_bar* kept = &bars->bars[number];
  const cq_chart_bar* bar = &kept->bar;
  const cq_kept_note* notes = &bars->notes[kept->first_note];
  cq_known_figure figure = {.bar = number, .last_piece = kept->piece, .pieces = 1, .seen = 1};
  if (!may_have(kept, notes, kind)) {
    return figure;
  }
  uint64_t shape =
      cq_mix((uint64_t)bar->length, bar->chord_count > 1 && kind < CQ_FIGURE_OF_GROOVE);
  const cq_kept_note* before = NULL;
  bool marks_downbeat = false;
  for (const cq_kept_note* note = notes; note < notes + kept->note_count;) {
    const cq_kept_note* lowest = NULL;
    unsigned drums = 0;
    int count = 0;
    for (const int in_bar = note->in_bar; note < notes + kept->note_count && note->in_bar == in_bar;
         ++note) {
      const bool drum = note->role == CQ_ROLE_DRUMS;
      if (cq_figure_has_role(kind, note->role) && (!drum || family_of(note))) {
        lowest = count++ ? lowest : note;
        drums |= drum ? 1U << family_of(note) : 0;
      }
    }
    if (lowest) {
      const uint64_t stroke = drums ? drums_shape(bar, kind, lowest->in_bar, drums)
                                    : 1 + stroke_shape(bar, lowest, count, before);
      const uint64_t place = (uint64_t)cq_beat_place(lowest->in_bar, bar->metre);
      shape = stroke ? cq_mix(shape, stroke << 16U | place) : shape;
      marks_downbeat |= !lowest->in_bar;
      before = lowest;
      ++figure.onsets;
    }
  }
  // Only chords may leave the downbeat to others, and fewer strokes than beats are a break.
  const int fewest = kind == CQ_FIGURE_OF_GROOVE ? bar->length / cq_metre_beat(bar->metre) : 1;
  if (figure.onsets >= fewest && (marks_downbeat || kind == CQ_FIGURE_OF_CHORDS)) {
    figure.shape = (uint32_t)shape | 1U;
    figure.subdivision = (uint8_t)subdivision_of(kept, notes);
  }
  return figure;
}

// Which of two figures gives way when the table is full: the one that fewer pieces had, or longer
// ago.
static bool is_weaker(const cq_known_figure* one, const cq_known_figure* other)
{
  return one->pieces != other->pieces           ? one->pieces < other->pieces
         : one->last_piece != other->last_piece ? one->last_piece < other->last_piece
                                                : one->seen < other->seen;
}

static void count_figure(cq_known_figure all[CQ_MOST_FIGURES], cq_known_figure found)
{
  if (!found.shape) {
    return;
  }
  cq_known_figure* set =
      &all[(size_t)found.shape / 2 % (CQ_MOST_FIGURES / PLACES_IN_SET) * PLACES_IN_SET];
  cq_known_figure* weakest = set;
  for (cq_known_figure* known = set; known < set + PLACES_IN_SET; ++known) {
    if (known->shape == found.shape) {
      // The latest bar stands for it, so that it is played as the player does now.
      found.seen = (uint16_t)CQ_MIN(known->seen + 1, UINT16_MAX);
      found.pieces =
          (uint16_t)CQ_MIN(known->pieces + (known->last_piece != found.last_piece), UINT16_MAX);
      *known = found;
      return;
    }
    weakest = is_weaker(known, weakest) ? known : weakest;
  }
  *weakest = found;
}

void cq_figure_table_learn(cq_figure_table* figures, const cq_bars* bars)
{
  for (; figures->learnt < bars->count; ++figures->learnt) {
    const cq_kept_bar* kept = &bars->bars[figures->learnt];
    unsigned roles = 0;
    for (size_t i = 0; i < kept->note_count; ++i) {
      roles |= 1U << bars->notes[kept->first_note + i].role;
    }
    for (cq_figure_role kind = 0; kind < CQ_FIGURE_KINDS; ++kind) {
      if (roles & roles_of[kind]) {
        count_figure(figures->of[kind], cq_figure_in(bars, (uint32_t)figures->learnt, kind));
      }
    }
  }
}

void cq_figure_table_write(const cq_figure_table* figures, cq_bytes* bytes)
{
  for (cq_figure_role kind = 0; kind < CQ_FIGURE_KINDS; ++kind) {
    for (size_t i = 0; i < CQ_MOST_FIGURES; ++i) {
      const cq_known_figure* figure = &figures->of[kind][i];
      cq_put_unsigned(bytes, figure->seen);
      if (figure->seen) {
        cq_put_unsigned(bytes, figure->bar);
      }
    }
  }
}

void cq_figure_table_read(cq_figure_table* figures, const cq_bars* bars, cq_reader* reader)
{
  for (cq_figure_role kind = 0; kind < CQ_FIGURE_KINDS; ++kind) {
    for (size_t i = 0; i < CQ_MOST_FIGURES; ++i) {
      const uint16_t seen = (uint16_t)cq_get_unsigned(reader, UINT16_MAX);
      const uint32_t number = seen ? (uint32_t)cq_get_unsigned(reader, UINT32_MAX) : 0;
      reader->failed |= seen && number >= bars->count;
      if (seen && !reader->failed) {
        figures->of[kind][i] = cq_figure_in(bars, number, kind);
        figures->of[kind][i].seen = seen;
      }
    }
  }
  figures->learnt = bars->count;
}
