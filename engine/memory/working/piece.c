#include "memory/working/piece.h"

#include "consequent/base.h"

#include <stdlib.h>

enum {
  LOWEST_DOUBLING = 64, // Lower down, an octave with the tune is a chord tone like any other
  PLACES = 48,          // In a bar
  LATEST_BARS = 24,     // That tell how much the player repeats
};

void cq_piece_clear(cq_piece* piece)
{
  piece->chart.count = 0;
  piece->chart.sounds_till = 0;
  piece->chart.anticipated = (cq_chord){0};
}

// Whether a note goes with one of the tune that is struck with it: as its octave, or in its chord.
static bool doubles(const cq_heard* heard, const cq_heard* sung)
{
  const int below = sung->note.pitch - heard->note.pitch;
  const int32_t length = sung->note.length;
  const bool octave = abs(below) == 12 && heard->note.pitch >= LOWEST_DOUBLING &&
                      heard->note.channel == sung->note.channel &&
                      (below < 0 || 2 * abs(heard->note.length - length) < length);
  return octave || (heard->under_chord && sung->voice == heard->voice && below > 0 && below <= 12);
}

cq_texture_layer cq_layer_of(const cq_heard* notes, size_t count, size_t index)
{
  const cq_heard* heard = &notes[index];
  if (heard->note.kind != CQ_NOTE_PITCHED) {
    return cq_note_is_drum(&heard->note) ? CQ_LAYER_DRUMS : CQ_TEXTURE_LAYERS;
  }
  if (heard->role != CQ_ROLE_ACCOMPANIMENT) {
    return heard->role == CQ_ROLE_MELODY ? CQ_LAYER_TUNE : CQ_LAYER_FIGURE;
  }
  while (index && notes[index - 1].note.onset == heard->note.onset) {
    --index;
  }
  for (; index < count && notes[index].note.onset == heard->note.onset; ++index) {
    if (notes[index].role == CQ_ROLE_MELODY && doubles(heard, &notes[index])) {
      return CQ_LAYER_TUNE;
    }
  }
  return CQ_LAYER_FIGURE;
}

static void settle_line(cq_heard* first, cq_heard* stop)
{
  int line = 0;
  int tune = 0;
  for (const cq_heard* heard = first; heard < stop; ++heard) {
    line += heard->note.kind == CQ_NOTE_PITCHED;
    tune += heard->role == CQ_ROLE_MELODY;
  }
  for (cq_heard* heard = first; heard < stop; ++heard) {
    if (heard->note.kind == CQ_NOTE_PITCHED && 3 * tune >= line) {
      heard->role = CQ_ROLE_MELODY;
    } else if (heard->role == CQ_ROLE_MELODY) {
      heard->role = CQ_ROLE_ACCOMPANIMENT;
    }
  }
}

// In a bar of nothing but chords of one size, the top notes are one voice.
static void settle_chords(cq_heard* first, cq_heard* stop)
{
  ptrdiff_t size = 1;
  while (first + size < stop && first[size].note.onset == first->note.onset) {
    ++size;
  }
  bool sung = false;
  for (const cq_heard* heard = first; heard < stop; ++heard) {
    const cq_heard* lowest = heard - (heard - first) % size;
    if (heard->note.kind != CQ_NOTE_PITCHED || heard->note.onset != lowest->note.onset ||
        (lowest > first && lowest[-1].note.onset == lowest->note.onset)) {
      return;
    }
    sung = sung || heard->role == CQ_ROLE_MELODY;
  }
  for (ptrdiff_t top = size - 1; sung && size > 2 && top < stop - first; top += size) {
    first[top].role = CQ_ROLE_MELODY;
  }
}

void cq_settle_roles(cq_heard* notes, size_t count)
{
  size_t first = 0; // Of the present stretch
  size_t bar = 0;   // The first note of the present bar
  cq_ticks held = INT64_MIN;
  bool overlaps = false;
  for (size_t i = 0; i <= count; ++i) {
    const cq_note* note = &notes[CQ_MIN(i, count - 1)].note;
    if (i == count ||
        note->onset - note->in_bar != notes[bar].note.onset - notes[bar].note.in_bar) {
      if (overlaps && !notes[bar].own) {
        settle_chords(notes + bar, notes + i);
      }
      if (overlaps || i == count || notes[i].own || notes[bar].own) {
        settle_line(notes + first, notes + (overlaps || notes[bar].own ? bar : i));
        first = i;
      }
      bar = i;
      overlaps = false;
    }
    if (note->kind == CQ_NOTE_PITCHED) {
      overlaps = overlaps || note->onset < held;
      held = CQ_MAX(held, note->onset + note->length * 3 / 5 + 1);
    }
  }
}

cq_piece_bar cq_bar_of_notes(const cq_heard* notes, size_t count)
{
  cq_piece_bar bar = {.notes = notes, .count = count};
  for (size_t i = 0; i < count; ++i) {
    const cq_note* note = &notes[i].note;
    const cq_texture_layer layer = cq_layer_of(notes, count, i);
    bar.played = bar.played || !notes[i].own;
    if (layer == CQ_TEXTURE_LAYERS) {
      continue;
    }
    const int32_t length = cq_metre_bar(note->metre);
    const uint64_t place =
        (uint64_t)CQ_CLAMP(note->in_bar, 0, length - 1) * PLACES / (uint64_t)length;
    cq_half_bar* half = &bar.halves[layer][note->in_bar >= cq_half_bar_line(note->metre)];
    half->rhythm |= 1ULL << place;
    half->notes |= 1ULL << cq_mix(place, note->pitch) % 64;
    half->lowest = half->count ? CQ_MIN(half->lowest, note->pitch) : note->pitch;
    half->highest = CQ_MAX(half->highest, note->pitch);
    ++half->count;
  }
  return bar;
}

void cq_piece_add(cq_piece* piece, const cq_heard* notes, size_t count)
{
  cq_chart* chart = &piece->chart;
  for (size_t first = 0, i = 0; i < count; ++i) {
    const int32_t bars = chart->count;
    cq_chart_hear(chart, &notes[i]);
    if (chart->count > bars && i > first) {
      piece->bars[(bars - 1) % CQ_CHART_BARS] = cq_bar_of_notes(notes + first, i - first);
      first = i;
    }
    for (int32_t empty = bars; empty < chart->count; ++empty) {
      piece->bars[empty % CQ_CHART_BARS] = (cq_piece_bar){0};
    }
    if (i + 1 == count) {
      piece->bars[(chart->count - 1) % CQ_CHART_BARS] =
          cq_bar_of_notes(notes + first, count - first);
    }
  }
}

int32_t cq_piece_number(const cq_piece* piece, cq_ticks bar_line, cq_metre metre)
{
  const cq_chart* chart = &piece->chart;
  const int32_t bar = cq_metre_bar(metre);
  const int32_t before = cq_chart_find(chart, bar_line + bar / 2);
  if (before < 0) {
    return cq_chart_first(chart);
  }
  const cq_ticks after = (bar_line + bar / 2 - cq_chart_bar_at(chart, before)->start) / bar;
  return before + (int32_t)CQ_MIN(after, INT32_MAX / 2);
}

static bool are_twins(const cq_half_bar* one, const cq_half_bar* other)
{
  return one[0].notes == other[0].notes && one[1].notes == other[1].notes;
}

float cq_piece_repetition(const cq_piece* piece, int32_t end, cq_texture_layer layer)
{
  const int32_t first = cq_chart_first(&piece->chart);
  int bars = 0;
  int repeated = 0;
  end = CQ_MIN(end, piece->chart.count);
  for (int32_t number = end - 1; number >= first && bars < LATEST_BARS; --number) {
    const cq_piece_bar* bar = cq_piece_bar_at(piece, number);
    if (!bar->played || !cq_layer_count(bar, layer)) {
      continue;
    }
    bool twinned = false;
    for (int32_t other = first; other < end && !twinned; ++other) {
      const cq_piece_bar* twin = cq_piece_bar_at(piece, other);
      twinned =
          other != number && twin->played && are_twins(bar->halves[layer], twin->halves[layer]);
    }
    ++bars;
    repeated += twinned;
  }
  return ((float)repeated + 0.25F) / ((float)bars + 0.5F);
}
