#include "memory/manner.h"

#include "consequent/base.h"

#include <stdlib.h>
#include <string.h>

enum {
  STUDIED_NOTES = 512, // At a time, or
  STUDIED_BARS = 16,
  GHOST_VELOCITY = 60, // A softer stroke on a drum is no part of a groove
};

struct cq_manner {
  cq_ways ways;
  uint32_t piece;
  size_t count;
  cq_heard notes[STUDIED_NOTES]; // Not yet studied, all in one metre
  bool leads[STUDIED_NOTES];
  cq_tune tune;
  cq_cells cells;
};

cq_manner* cq_manner_new(void)
{
  cq_manner* manner = malloc(sizeof(cq_manner));
  if (manner) {
    memset(&manner->ways, 0, offsetof(cq_ways, backings));
    manner->piece = 0;
    manner->count = 0;
  }
  return manner;
}

void cq_manner_free(cq_manner* manner)
{
  free(manner);
}

const cq_ways* cq_manner_ways(const cq_manner* manner)
{
  return &manner->ways;
}

static void count_cells(cq_manner* manner)
{
  const cq_tune* tune = &manner->tune;
  const int last = tune->tones[tune->count - 1].at / tune->beat;
  cq_cells_init(&manner->cells, tune);
  int before = CQ_COMMON_CELLS;
  int empty = 0;
  for (int beat = tune->tones[0].at / tune->beat; beat < last; ++beat) {
    const int cell = cq_cells_find(&manner->cells, tune, beat);
    // A tune that rests for long has handed over to another part.
    empty = cell ? 0 : empty + 1;
    if (before < CQ_COMMON_CELLS && cell < CQ_COMMON_CELLS && empty < tune->beats) {
      ++manner->ways.cells[cq_cell_row(tune, beat, before)][cell];
    }
    before = cell;
  }
}

static void count_moves(cq_manner* manner)
{
  const cq_tune_tone* tones = manner->tune.tones;
  for (int i = 2; i < manner->tune.count; ++i) {
    const cq_key key = manner->notes[tones[i].origin].key;
    const int move = tones[i].pitch - tones[i - 1].pitch;
    ++manner->ways.degrees[key.minor][(tones[i].pitch + 12 - key.tonic) % 12];
    // Anything wider is a change of part.
    if (abs(move) < CQ_WIDEST_MOVE) {
      ++manner->ways
            .moves[cq_move_row(tones[i - 1].pitch - tones[i - 2].pitch)][move + CQ_WIDEST_MOVE];
    }
  }
}

size_t cq_backing_rhythm(const cq_backing* backing)
{
  uint64_t hash = cq_mix(cq_mix(backing->kind, backing->compound), (uint64_t)backing->beats);
  int onsets = 1;
  for (int i = 1; i < backing->count; ++i) {
    if (backing->notes[i].place != backing->notes[i - 1].place) {
      hash = cq_mix(hash, (uint64_t)backing->notes[i].place);
      ++onsets;
    }
  }
  return cq_mix(hash, (uint64_t)((backing->count + onsets / 2) / onsets)) % CQ_BACKING_RHYTHMS;
}

static void count_backing(cq_manner* manner, const cq_backing* found)
{
  cq_ways* ways = &manner->ways;
  ++ways->rhythms[cq_backing_rhythm(found)];
  cq_backing* rarest = ways->backings;
  for (cq_backing* known = ways->backings; known < ways->backings + ways->backing_count; ++known) {
    if (known->shape == found->shape && known->count == found->count) {
      for (int i = 0; i < found->count; ++i) {
        known->notes[i].pitch += found->notes[i].pitch;
        known->notes[i].length += found->notes[i].length;
        known->notes[i].velocity += found->notes[i].velocity;
      }
      ++known->seen;
      known->pieces += known->last_piece != manner->piece;
      known->last_piece = manner->piece;
      return;
    }
    // One that was in a single piece, and long ago, goes first.
    const bool rarer = known->pieces != rarest->pieces ? known->pieces < rarest->pieces
                       : known->last_piece != rarest->last_piece
                           ? known->last_piece < rarest->last_piece
                           : known->seen < rarest->seen;
    rarest = rarer ? known : rarest;
  }
  cq_backing* slot =
      ways->backing_count < CQ_MOST_BACKINGS ? &ways->backings[ways->backing_count++] : rarest;
  *slot = *found;
  slot->seen = 1;
  slot->pieces = 1;
  slot->last_piece = manner->piece;
}

// False if the note lies off the grid, or the backing is full.
static bool add_note(cq_backing* backing, const cq_note* note, int32_t beat, int pitch)
{
  if (note->in_bar * CQ_BACKING_GRID % beat || backing->count == CQ_MOST_BACKING_NOTES) {
    return false;
  }
  const int32_t length = (note->length * CQ_BACKING_GRID + beat / 2) / beat;
  backing->notes[backing->count++] =
      (cq_backing_note){note->in_bar * CQ_BACKING_GRID / beat, pitch,
                        CQ_CLAMP(length, 1, CQ_LONGEST_BACKING), note->velocity};
  return true;
}

static uint64_t shape_of(const cq_backing* backing)
{
  uint64_t shape = cq_backing_rhythm(backing);
  int bass = 0;
  for (int i = 0; i < backing->count; ++i) {
    const cq_backing_note* note = &backing->notes[i];
    int trait = 0;
    if (backing->kind == CQ_BACKING_GROOVE) {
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

static void study_groove(cq_manner* manner, size_t first, size_t stop)
{
  const int32_t beat = manner->tune.beat;
  cq_backing found = {.kind = CQ_BACKING_GROOVE,
                      .compound = cq_metre_is_compound(manner->tune.metre),
                      .beats = CQ_MIN(manner->tune.beats, CQ_GROOVE_BEATS)};
  for (size_t i = first; i < stop && manner->notes[i].note.in_bar < found.beats * beat; ++i) {
    const cq_note* note = &manner->notes[i].note;
    const int drum = cq_note_is_drum(note) ? groove_drum(note) : 0;
    if (drum < 0 || (drum && !add_note(&found, note, beat, drum))) {
      return;
    }
  }
  // Fewer strokes are a break, not a groove.
  if (found.count >= 2 * found.beats && !found.notes[0].place) {
    found.shape = shape_of(&found);
    count_backing(manner, &found);
  }
}

// A first beat of three notes or more is a figure by itself, if the second is just as busy.
static void find_period(cq_backing* figure)
{
  int count = 1;
  while (count < figure->count && figure->notes[count].place < CQ_BACKING_GRID) {
    ++count;
  }
  const int last = figure->notes[count - 1].place;
  if (count >= 3 && last && figure->notes[figure->count - 1].place == last + CQ_BACKING_GRID) {
    figure->beats = 1;
    figure->count = count;
  }
}

// Leaves only the first chord of a figure that moves with the line, and has as many onsets.
static void find_chords(cq_backing* figure, int tones, int struck_with_line)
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
    figure->kind = CQ_BACKING_CHORDS;
    figure->beats = 1;
    figure->count = first_chord;
  }
}

static void study_figure(cq_manner* manner, size_t first, size_t stop, int line)
{
  const int32_t beat = manner->tune.beat;
  cq_backing found = {.compound = cq_metre_is_compound(manner->tune.metre),
                      .beats = CQ_FIGURE_BEATS};
  int tones = 0;
  int struck_with_line = 0;
  int waiting = 0; // Notes of this onset so far, which the line's would follow
  int bass = 0;
  for (size_t i = first; i < stop && manner->notes[i].note.in_bar < CQ_FIGURE_BEATS * beat; ++i) {
    const cq_note* note = &manner->notes[i].note;
    waiting = i > first && note->onset == manner->notes[i - 1].note.onset ? waiting : 0;
    if (manner->leads[i]) {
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
    count_backing(manner, &found);
  }
}

static void study_bar(cq_manner* manner, size_t first, size_t stop)
{
  int line = 0;
  int tones = 0;
  int drums = 0;
  for (size_t i = first; i < stop; ++i) {
    line += manner->leads[i] ? manner->notes[i].note.pitch : 0;
    tones += manner->leads[i];
    drums += cq_note_is_drum(&manner->notes[i].note);
  }
  if (drums) {
    manner->ways.drummed += !tones;
    study_groove(manner, first, stop);
  }
  if (tones) {
    ++manner->ways.bars;
    const uint32_t unders = (uint32_t)(stop - first) - (uint32_t)(tones + drums);
    manner->ways.accompanied += unders > 0;
    manner->ways.beats += unders ? (uint32_t)manner->tune.beats : 0;
    manner->ways.unders += unders;
    study_figure(manner, first, stop, line / tones);
  }
}

static cq_ticks bar_line(const cq_heard* heard)
{
  return heard->note.onset - heard->note.in_bar;
}

static void study(cq_manner* manner)
{
  // Duple time in halves is counted in quarters, as its tempo is.
  cq_metre metre = manner->notes[0].note.metre;
  if (metre.unit < 4 && (metre.count == 2 || metre.count == 4)) {
    metre = (cq_metre){4, 4};
  }
  cq_tune_take(&manner->tune, manner->notes, manner->count, metre);
  memset(manner->leads, 0, manner->count);
  for (int i = 0; i < manner->tune.count; ++i) {
    manner->leads[manner->tune.tones[i].origin] = true;
  }
  if (manner->tune.count) {
    count_cells(manner);
    count_moves(manner);
  }
  for (size_t first = 0, stop = 0; first < manner->count; first = stop) {
    while (stop < manner->count &&
           bar_line(&manner->notes[stop]) == bar_line(&manner->notes[first])) {
      ++stop;
    }
    study_bar(manner, first, stop);
  }
  manner->count = 0;
}

void cq_manner_learn(cq_manner* manner, const cq_heard* heard)
{
  const cq_heard* first = manner->notes;
  if (manner->count) {
    const bool new_bar = bar_line(heard) != bar_line(&first[manner->count - 1]);
    const cq_ticks bars = (heard->note.onset - first->note.onset) / cq_metre_bar(first->note.metre);
    if (manner->count == STUDIED_NOTES || !cq_metre_equals(heard->note.metre, first->note.metre) ||
        (new_bar && (bars >= STUDIED_BARS || manner->count > STUDIED_NOTES * 3 / 4))) {
      study(manner);
    }
  }
  manner->notes[manner->count++] = *heard;
}

void cq_manner_end_piece(cq_manner* manner)
{
  if (manner->count) {
    study(manner);
  }
  ++manner->piece;
}

cq_status cq_manner_read(cq_manner* manner, cq_reader* reader)
{
  cq_ways_read(&manner->ways, reader);
  return reader->failed ? CQ_DAMAGED : CQ_OK;
}
