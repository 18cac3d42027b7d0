#include "production/accompaniment/drums.h"

#include <string.h>

enum {
  SNARES = 2,
  LATEST_BARS = 32,
  LEAST_FILL = 2, // Strokes on the toms
};

// General MIDI's snares and toms, in the order in which a fill goes round them.
static const uint8_t round_the_kit[] = {38, 40, 50, 48, 47, 45, 43, 41};

static int toms_from(const cq_heard* notes, size_t count, int32_t in_bar)
{
  int toms = 0;
  for (const cq_heard* heard = notes; heard < notes + count; ++heard) {
    toms += cq_note_is_drum(&heard->note) && heard->note.in_bar >= in_bar &&
            memchr(round_the_kit + SNARES, heard->note.pitch, sizeof round_the_kit - SNARES);
  }
  return toms;
}

// The number of the first of the player's latest bars.
static int32_t oldest_bar(const cq_piece* piece)
{
  int32_t number = piece->chart.count;
  for (int played = 0; number > cq_chart_first(&piece->chart) && played < LATEST_BARS;) {
    played += cq_piece_bar_at(piece, --number)->played;
  }
  return number;
}

static void insert(cq_bar_notes* bar, const cq_heard* like, int32_t in_bar)
{
  if (bar->count == CQ_MOST_FIGURE_NOTES) {
    return;
  }
  size_t at = bar->count++;
  for (; at && bar->notes[at - 1].note.in_bar > in_bar; --at) {
    bar->notes[at] = bar->notes[at - 1];
  }
  bar->notes[at] = *like;
  bar->notes[at].note.in_bar = in_bar;
}

static void cut_from(cq_bar_notes* bar, int32_t in_bar)
{
  while (bar->count && bar->notes[bar->count - 1].note.in_bar >= in_bar) {
    --bar->count;
  }
}

// The player's loudest stroke on each drum, or NULL.
static void find_loudest(const cq_piece* piece, const cq_heard* loudest[CQ_PITCHES])
{
  for (int32_t number = oldest_bar(piece); number < piece->chart.count; ++number) {
    const cq_piece_bar* bar = cq_piece_bar_at(piece, number);
    for (size_t i = 0; i < bar->count; ++i) {
      const cq_heard* heard = &bar->notes[i];
      const cq_heard** best = &loudest[heard->note.pitch];
      if (cq_note_is_drum(&heard->note) && !heard->own &&
          (!*best || heard->note.velocity >= (*best)->note.velocity)) {
        *best = heard;
      }
    }
  }
}

// Even strokes that grow louder, as fast as a drummer's hands go at this tempo.
static void go_round_the_kit(cq_bar_notes* bar, const cq_piece* piece, cq_metre metre, float tempo)
{
  const cq_heard* loudest[CQ_PITCHES] = {0};
  const cq_heard* drums[CQ_COUNT(round_the_kit)];
  int drum_count = 0;
  find_loudest(piece, loudest);
  for (size_t i = 0; i < CQ_COUNT(round_the_kit); ++i) {
    drums[drum_count] = loudest[round_the_kit[i]];
    drum_count += drums[drum_count] != NULL;
  }
  const int32_t beat = cq_metre_beat(metre);
  const int32_t from = cq_metre_bar(metre) - beat;
  bool triplets = cq_metre_is_compound(metre);
  for (size_t i = 0; i < bar->count; ++i) {
    const int32_t in_beat = (bar->notes[i].note.in_bar + bar->notes[i].note.deviation) % beat;
    triplets = triplets || (12 * in_beat > 7 * beat && 24 * in_beat < 17 * beat);
  }
  const int strokes = triplets ? 3 : beat * cq_seconds_per_tick(tempo) > 0.36 ? 4 : 2;
  cut_from(bar, drum_count ? from + 1 : INT32_MAX);
  for (int i = 0; i < strokes && drum_count; ++i) {
    cq_heard stroke = *drums[i * drum_count / strokes];
    stroke.note.deviation = 0;
    stroke.note.velocity =
        (uint8_t)(stroke.note.velocity - stroke.note.velocity * (strokes - 1 - i) / 12);
    insert(bar, &stroke, from + i * beat / strokes);
  }
}

void cq_add_fill(cq_bar_notes* bar, const cq_piece* piece, cq_metre metre, float tempo,
                 cq_random* random)
{
  const int32_t half = cq_half_bar_line(metre);
  const int usual = toms_from(bar->notes, bar->count, half);
  const cq_piece_bar* fill = NULL;
  size_t fills = 0;
  for (int32_t number = oldest_bar(piece); number < piece->chart.count; ++number) {
    const cq_piece_bar* other = cq_piece_bar_at(piece, number);
    if (other->played && toms_from(other->notes, other->count, half) >= usual + LEAST_FILL &&
        !cq_random_below(random, ++fills)) {
      fill = other;
    }
  }
  if (fill) {
    cut_from(bar, half);
    for (const cq_heard* heard = fill->notes; heard < fill->notes + fill->count; ++heard) {
      if (cq_note_is_drum(&heard->note) && heard->note.in_bar >= half) {
        insert(bar, heard, heard->note.in_bar);
      }
    }
  } else if (usual < LEAST_FILL) {
    go_round_the_kit(bar, piece, metre, tempo);
  }
}

void cq_add_ghost_note(cq_bar_notes* bar, const cq_piece* piece, cq_metre metre, cq_random* random)
{
  const cq_heard* loudest[CQ_PITCHES] = {0};
  find_loudest(piece, loudest);
  const int32_t beat = cq_metre_beat(metre);
  const cq_heard* ghost = NULL;
  size_t ghosts = 0;
  for (int32_t number = oldest_bar(piece); number < piece->chart.count; ++number) {
    const cq_piece_bar* other = cq_piece_bar_at(piece, number);
    for (size_t i = 0; i < other->count; ++i) {
      const cq_heard* heard = &other->notes[i];
      const cq_heard* accent = loudest[heard->note.pitch];
      if (accent && !heard->own && cq_note_is_drum(&heard->note) && heard->note.in_bar % beat &&
          2 * heard->note.velocity < accent->note.velocity && !cq_random_below(random, ++ghosts)) {
        ghost = heard;
      }
    }
  }
  if (ghost) {
    const size_t beats = (size_t)(cq_metre_bar(metre) / beat);
    const int32_t in_bar =
        (int32_t)cq_random_below(random, beats) * beat + ghost->note.in_bar % beat;
    for (size_t i = 0; i < bar->count; ++i) {
      if (bar->notes[i].note.in_bar == in_bar && bar->notes[i].note.pitch == ghost->note.pitch) {
        return;
      }
    }
    insert(bar, ghost, in_bar);
  }
}
