#include "memory/idiom/idiom.h"

#include "consequent/base.h"

#include <stdlib.h>
#include <string.h>

enum {
  STUDIED_NOTES = 512, // At a time, or
  STUDIED_BARS = 16,
  GHOST_VELOCITY = 60, // A softer stroke on a drum is no part of a groove
};

struct cq_idiom {
  cq_idiom_counts counts;
  uint32_t piece;
  size_t count;
  cq_heard notes[STUDIED_NOTES]; // Not yet studied, all in one metre
  bool leads[STUDIED_NOTES];
  cq_tune tune;
  cq_cells cells;
};

cq_idiom* cq_idiom_new(void)
{
  cq_idiom* idiom = malloc(sizeof(cq_idiom));
  if (idiom) {
    memset(&idiom->counts, 0, offsetof(cq_idiom_counts, figures));
    idiom->piece = 0;
    idiom->count = 0;
  }
  return idiom;
}

void cq_idiom_free(cq_idiom* idiom)
{
  free(idiom);
}

const cq_idiom_counts* cq_idiom_counts_of(const cq_idiom* idiom)
{
  return &idiom->counts;
}

static void count_cells(cq_idiom* idiom)
{
  const cq_tune* tune = &idiom->tune;
  const int last = tune->tones[tune->count - 1].at / tune->beat;
  cq_cells_init(&idiom->cells, tune);
  int before = CQ_COMMON_CELLS;
  int empty = 0;
  for (int beat = tune->tones[0].at / tune->beat; beat < last; ++beat) {
    const int cell = cq_cells_find(&idiom->cells, tune, beat);
    // A tune that rests for long has handed over to another part.
    empty = cell ? 0 : empty + 1;
    if (before < CQ_COMMON_CELLS && cell < CQ_COMMON_CELLS && empty < tune->beats) {
      ++idiom->counts.cells[cq_cell_row(tune, beat, before)][cell];
    }
    before = cell;
  }
}

static void count_moves(cq_idiom* idiom)
{
  const cq_tune_tone* tones = idiom->tune.tones;
  for (int i = 2; i < idiom->tune.count; ++i) {
    const cq_key key = idiom->notes[tones[i].origin].key;
    const int move = tones[i].pitch - tones[i - 1].pitch;
    ++idiom->counts.degrees[key.minor][(tones[i].pitch + 12 - key.tonic) % 12];
    // Anything wider is a change of part.
    if (abs(move) < CQ_WIDEST_MOVE) {
      ++idiom->counts
            .moves[cq_move_row(tones[i - 1].pitch - tones[i - 2].pitch)][move + CQ_WIDEST_MOVE];
    }
  }
}

size_t cq_figure_rhythm(const cq_learnt_figure* figure)
{
  uint64_t hash = cq_mix(cq_mix(figure->kind, figure->compound), (uint64_t)figure->beats);
  int onsets = 1;
  for (int i = 1; i < figure->count; ++i) {
    if (figure->notes[i].place != figure->notes[i - 1].place) {
      hash = cq_mix(hash, (uint64_t)figure->notes[i].place);
      ++onsets;
    }
  }
  return cq_mix(hash, (uint64_t)((figure->count + onsets / 2) / onsets)) % CQ_FIGURE_RHYTHMS;
}

static void count_figure(cq_idiom* idiom, const cq_learnt_figure* found)
{
  cq_idiom_counts* counts = &idiom->counts;
  ++counts->rhythms[cq_figure_rhythm(found)];
  cq_learnt_figure* rarest = counts->figures;
  for (cq_learnt_figure* known = counts->figures; known < counts->figures + counts->figure_count;
       ++known) {
    if (known->shape == found->shape && known->count == found->count) {
      for (int i = 0; i < found->count; ++i) {
        known->notes[i].pitch += found->notes[i].pitch;
        known->notes[i].length += found->notes[i].length;
        known->notes[i].velocity += found->notes[i].velocity;
      }
      ++known->seen;
      known->pieces += known->last_piece != idiom->piece;
      known->last_piece = idiom->piece;
      return;
    }
    // One that was in a single piece, and long ago, goes first.
    const bool rarer = known->pieces != rarest->pieces ? known->pieces < rarest->pieces
                       : known->last_piece != rarest->last_piece
                           ? known->last_piece < rarest->last_piece
                           : known->seen < rarest->seen;
    rarest = rarer ? known : rarest;
  }
  cq_learnt_figure* slot = counts->figure_count < CQ_MOST_LEARNT_FIGURES
                               ? &counts->figures[counts->figure_count++]
                               : rarest;
  *slot = *found;
  slot->seen = 1;
  slot->pieces = 1;
  slot->last_piece = idiom->piece;
}

// False if the note lies off the grid, or the figure is full.
static bool add_note(cq_learnt_figure* figure, const cq_note* note, int32_t beat, int pitch)
{
  if (note->in_bar * CQ_FIGURE_GRID % beat || figure->count == CQ_MOST_LEARNT_NOTES) {
    return false;
  }
  const int32_t length = (note->length * CQ_FIGURE_GRID + beat / 2) / beat;
  figure->notes[figure->count++] =
      (cq_learnt_note){note->in_bar * CQ_FIGURE_GRID / beat, pitch,
                       CQ_CLAMP(length, 1, CQ_LONGEST_FIGURE), note->velocity};
  return true;
}

static uint64_t shape_of(const cq_learnt_figure* figure)
{
  uint64_t shape = cq_figure_rhythm(figure);
  int bass = 0;
  for (int i = 0; i < figure->count; ++i) {
    const cq_learnt_note* note = &figure->notes[i];
    int trait = 0;
    if (figure->kind == CQ_FIGURE_GROOVE) {
      trait = note->pitch;
    } else if (i && note->place != note[-1].place) {
      const int move = note->pitch - bass;
      trait = (move > 0) + (move > 2) - (move < 0) - (move < -2);
      bass = note->pitch;
    }
    shape = cq_mix(cq_mix(shape, (uint64_t)note->place), (uint64_t)trait);
  }
  return shape;
}

// A groove is the same on any cymbal, so the kit comes down to General MIDI's bass drum, snare and
// closed hi-hat. A tom, which means a fill, gives -1, and what is no part of a groove 0.
static int groove_drum(const cq_note* note)
{
  const bool ghost = note->velocity < GHOST_VELOCITY;
  switch (note->pitch) {
  case 35:
  case 36:
    return note->velocity < GHOST_VELOCITY / 2 ? 0 : 36;
  case 37:
  case 38:
  case 40:
    return ghost ? 0 : 38;
  case 42:
  case 46:
  case 49:
  case 51:
  case 53:
  case 55:
  case 57:
  case 59:
    return 42;
  case 41:
  case 43:
  case 45:
  case 47:
  case 48:
  case 50:
    return -1;
  default:
    return 0;
  }
}

static void study_groove(cq_idiom* idiom, size_t first, size_t stop)
{
  const int32_t beat = idiom->tune.beat;
  cq_learnt_figure found = {.kind = CQ_FIGURE_GROOVE,
                            .compound = cq_metre_is_compound(idiom->tune.metre),
                            .beats = CQ_MIN(idiom->tune.beats, CQ_GROOVE_BEATS)};
  for (size_t i = first; i < stop && idiom->notes[i].note.in_bar < found.beats * beat; ++i) {
    const cq_note* note = &idiom->notes[i].note;
    const int drum = cq_note_is_drum(note) ? groove_drum(note) : 0;
    if (drum < 0 || (drum && !add_note(&found, note, beat, drum))) {
      return;
    }
  }
  // Fewer strokes are a break, not a groove.
  if (found.count >= 2 * found.beats && !found.notes[0].place) {
    found.shape = shape_of(&found);
    count_figure(idiom, &found);
  }
}

// A first beat of three notes or more is a figure by itself, if the second is just as busy.
static void find_period(cq_learnt_figure* figure)
{
  int count = 1;
  while (count < figure->count && figure->notes[count].place < CQ_FIGURE_GRID) {
    ++count;
  }
  const int last = figure->notes[count - 1].place;
  if (count >= 3 && last && figure->notes[figure->count - 1].place == last + CQ_FIGURE_GRID) {
    figure->beats = 1;
    figure->count = count;
  }
}

// Leaves only the first chord of a figure that moves with the line, and has as many onsets.
static void find_chords(cq_learnt_figure* figure, int tones, int struck_with_line)
{
  int onsets = 0;
  int first_chord = 0;
  for (int i = 0; i < figure->count; ++i) {
    onsets += !i || figure->notes[i].place != figure->notes[i - 1].place;
    first_chord += onsets == 1;
  }
  // Under a tune in even notes, a bass and chords in turn are a figure all the same.
  if (onsets == tones && struck_with_line == figure->count &&
      first_chord * onsets == figure->count) {
    figure->kind = CQ_FIGURE_CHORDS;
    figure->beats = 1;
    figure->count = first_chord;
  }
}

static void study_figure(cq_idiom* idiom, size_t first, size_t stop, int line)
{
  const int32_t beat = idiom->tune.beat;
  cq_learnt_figure found = {.compound = cq_metre_is_compound(idiom->tune.metre),
                            .beats = CQ_FIGURE_BEATS};
  int tones = 0;
  int struck_with_line = 0;
  int waiting = 0; // Notes of this onset so far, which the line's would follow
  int bass = 0;
  for (size_t i = first; i < stop && idiom->notes[i].note.in_bar < CQ_FIGURE_BEATS * beat; ++i) {
    const cq_note* note = &idiom->notes[i].note;
    waiting = i > first && note->onset == idiom->notes[i - 1].note.onset ? waiting : 0;
    if (idiom->leads[i]) {
      ++tones;
      struck_with_line += waiting;
    } else if (!cq_note_is_drum(note)) {
      const int from = found.count ? bass : line;
      bass = found.count ? bass : note->pitch;
      ++waiting;
      if (!add_note(&found, note, beat, note->pitch - from)) {
        return;
      }
    }
  }
  if (found.count && !found.notes[0].place && bass < line) {
    find_chords(&found, tones, struck_with_line);
    find_period(&found);
    found.shape = shape_of(&found);
    count_figure(idiom, &found);
  }
}

static void study_bar(cq_idiom* idiom, size_t first, size_t stop)
{
  int line = 0;
  int tones = 0;
  int drums = 0;
  for (size_t i = first; i < stop; ++i) {
    line += idiom->leads[i] ? idiom->notes[i].note.pitch : 0;
    tones += idiom->leads[i];
    drums += cq_note_is_drum(&idiom->notes[i].note);
  }
  if (drums) {
    idiom->counts.drummed += !tones;
    study_groove(idiom, first, stop);
  }
  if (tones) {
    ++idiom->counts.bars;
    const uint32_t accompanying = (uint32_t)(stop - first) - (uint32_t)(tones + drums);
    idiom->counts.accompanied += accompanying > 0;
    idiom->counts.beats += accompanying ? (uint32_t)idiom->tune.beats : 0;
    idiom->counts.accompanying += accompanying;
    study_figure(idiom, first, stop, line / tones);
  }
}

static cq_ticks bar_line(const cq_heard* heard)
{
  return heard->note.onset - heard->note.in_bar;
}

static void study(cq_idiom* idiom)
{
  // Duple time in halves is counted in quarters, as its tempo is.
  cq_metre metre = idiom->notes[0].note.metre;
  if (metre.unit < 4 && (metre.count == 2 || metre.count == 4)) {
    metre = (cq_metre){4, 4};
  }
  cq_tune_take(&idiom->tune, idiom->notes, idiom->count, metre);
  memset(idiom->leads, 0, idiom->count);
  for (int i = 0; i < idiom->tune.count; ++i) {
    idiom->leads[idiom->tune.tones[i].origin] = true;
  }
  if (idiom->tune.count) {
    count_cells(idiom);
    count_moves(idiom);
  }
  for (size_t first = 0, stop = 0; first < idiom->count; first = stop) {
    while (stop < idiom->count && bar_line(&idiom->notes[stop]) == bar_line(&idiom->notes[first])) {
      ++stop;
    }
    study_bar(idiom, first, stop);
  }
  idiom->count = 0;
}

void cq_idiom_learn(cq_idiom* idiom, const cq_heard* heard)
{
  const cq_heard* first = idiom->notes;
  if (idiom->count) {
    const bool new_bar = bar_line(heard) != bar_line(&first[idiom->count - 1]);
    const cq_ticks bars = (heard->note.onset - first->note.onset) / cq_metre_bar(first->note.metre);
    if (idiom->count == STUDIED_NOTES || !cq_metre_equals(heard->note.metre, first->note.metre) ||
        (new_bar && (bars >= STUDIED_BARS || idiom->count > STUDIED_NOTES * 3 / 4))) {
      study(idiom);
    }
  }
  idiom->notes[idiom->count++] = *heard;
}

void cq_idiom_end_piece(cq_idiom* idiom)
{
  if (idiom->count) {
    study(idiom);
  }
  ++idiom->piece;
}

cq_status cq_idiom_read(cq_idiom* idiom, cq_reader* reader)
{
  cq_idiom_counts_read(&idiom->counts, reader);
  return reader->failed ? CQ_DAMAGED : CQ_OK;
}
