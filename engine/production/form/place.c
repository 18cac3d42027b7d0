#include "production/form/place.h"

#include "consequent/base.h"
#include "perception/form/outline.h"

#include <math.h>
#include <stdlib.h>

enum {
  MOST_BARS_AFTER = 96, // Of ours or of known music, so that the player's stay in the chart
  LONGEST_BREATH = 4,   // Bars
  SIDE_BARS = 4,        // On each side of a gap, that are matched
};

// Returns how many of some notes lie before a time.
static size_t count_before(const cq_heard* notes, size_t count, cq_ticks time)
{
  size_t before = 0;
  while (before < count && notes[before].note.onset < time) {
    ++before;
  }
  return before;
}

// Whether a bar lacks a layer that an earlier one has, or stops short of it where the player
// stopped.
static bool is_broken_off(const cq_place* place, int32_t number, int32_t earlier)
{
  const cq_piece_bar* bar = cq_piece_bar_at(&place->piece, number);
  const cq_piece_bar* whole = cq_piece_bar_at(&place->piece, earlier);
  const bool last = number + 1 >= place->end || !cq_piece_bar_at(&place->piece, number + 1)->played;
  for (cq_texture_layer layer = CQ_LAYER_FIGURE; layer < CQ_TEXTURE_LAYERS; ++layer) {
    // It stops short if the two rhythms first differ after its last note.
    const uint64_t rhythm = bar->halves[layer][1].rhythm;
    const uint64_t differences = whole->halves[layer][1].rhythm ^ rhythm;
    const uint64_t first_difference = differences & (0 - differences);
    if ((last && first_difference > rhythm) ||
        (cq_layer_count(whole, layer) && !cq_layer_count(bar, layer))) {
      return true;
    }
  }
  return false;
}

int32_t cq_place_source(const cq_place* place, int32_t bar)
{
  const cq_piece* piece = &place->piece;
  const int32_t lag = place->sequel.lag;
  if (place->has_passage && cq_piece_has(piece, bar)) {
    return bar;
  }
  if (place->re_entry >= 0 && lag && cq_piece_has(piece, bar - lag) &&
      cq_piece_bar_at(piece, bar - lag)->count) {
    return bar - lag;
  }
  if (!lag) {
    return -1;
  }
  const int32_t round = abs(lag);
  const int32_t ahead = bar - place->rested - place->end;
  int32_t source = place->end - round + (int32_t)cq_floor_mod(ahead, round);
  const int32_t step =
      place->cycle.bars && round % place->cycle.bars == 0 ? place->cycle.bars : round;
  // In a trade the last time round may have been ours, and a later one the player's.
  for (int32_t later = source + step;
       later < place->end && cq_piece_has(piece, source) && !cq_piece_bar_at(piece, source)->played;
       later += step) {
    source = cq_piece_bar_at(piece, later)->played ? later : source;
  }
  for (int32_t earlier = source - step; cq_piece_has(piece, earlier); earlier -= step) {
    const cq_piece_bar* found = cq_piece_bar_at(piece, source);
    const cq_piece_bar* other = cq_piece_bar_at(piece, earlier);
    if ((other->count && !found->count) ||
        (other->played && (!found->played || is_broken_off(place, source, earlier)))) {
      source = earlier;
    }
  }
  return cq_piece_has(piece, source) ? source : -1;
}

// How like the bars on both sides of a gap are to those `lag` bars before them.
static float sides_likeness(const cq_place* place, const cq_outline* outline, int32_t lag)
{
  float sum = 0;
  for (int i = 0; i < 2 * SIDE_BARS; ++i) {
    const int distance = i / 2;
    const int32_t bar =
        (i % 2 ? place->re_entry + distance : place->end - 1 - distance) - outline->first;
    const int32_t other = bar - lag;
    if (CQ_MIN(bar, other) >= 0 && CQ_MAX(bar, other) < outline->count &&
        !outline->bars[bar].silent && !outline->bars[other].silent) {
      const float like = cq_chords_likeness(&outline->bars[bar], &outline->bars[other], 0) +
                         cq_notes_likeness(&outline->bars[bar], &outline->bars[other], 0);
      sum += (like - 0.5F) / (float)(1 + distance);
    }
  }
  return sum + (lag % 4 ? 0 : 0.25F) + (lag % 2 ? 0 : 0.25F);
}

// The passage, earlier or later, that lies between the same music as a gap does.
static void match_both_sides(cq_place* place)
{
  const cq_piece* piece = &place->piece;
  cq_outline outline;
  cq_outline_make(&outline, &piece->chart, piece->chart.count);
  const int32_t bars = place->re_entry - place->end;
  float best = 0;
  for (int32_t start = outline.first; start + bars <= piece->chart.count; ++start) {
    int32_t whole = 0;
    while (whole < bars && cq_piece_bar_at(piece, start + whole)->played) {
      ++whole;
    }
    const int32_t lag = place->end - start;
    const float like = whole == bars && lag ? sides_likeness(place, &outline, lag) : 0;
    if (like > best) {
      best = like;
      place->sequel = (cq_sequel){lag, 0, fminf(like / 4, 1)};
    }
  }
}

// Adds the passage that is to be revised or varied, and the music that follows our turn.
static void add_known_music(cq_place* place, const cq_frame* frame)
{
  const cq_request* request = frame->request;
  const cq_ticks bar = cq_metre_bar(request->metre);
  const cq_ticks turn_end = frame->end + request->left;
  const size_t inside = count_before(request->ahead, request->ahead_count, turn_end);
  const size_t known =
      count_before(request->ahead, request->ahead_count, frame->entry + MOST_BARS_AFTER * bar);
  const bool revises = frame->original && (frame->tune || frame->revision == CQ_REVISE_TO_FIT);
  if (revises) {
    cq_piece_add(&place->piece, frame->original->notes, frame->original->count);
  } else if (request->varies && inside) {
    cq_piece_add(&place->piece, request->ahead, CQ_MIN(inside, known));
  }
  place->has_passage = revises || (request->varies && inside);
  if (known > inside) {
    cq_piece_add(&place->piece, request->ahead + inside, known - inside);
    const cq_ticks after = turn_end - (frame->entry - frame->in_bar);
    place->re_entry = place->first + (int32_t)((after + bar / 2) / bar);
  }
}

void cq_find_place(cq_place* place, const cq_frame* frame)
{
  cq_piece* piece = &place->piece;
  const cq_metre metre = frame->request->metre;
  const cq_ticks bar = cq_metre_bar(metre);
  const cq_ticks bar_line = frame->entry - frame->in_bar;
  const cq_note* last = &frame->notes[frame->played - 1].note;
  const cq_ticks last_bar_line = last->onset - last->in_bar;
  const bool near = bar_line - last_bar_line <= MOST_BARS_AFTER * bar;
  cq_piece_clear(piece);
  cq_piece_add(piece, frame->notes, frame->imagined ? 0 : near ? frame->count : frame->played);
  place->first = cq_piece_number(piece, bar_line, metre);
  place->end = frame->imagined ? 0 : cq_piece_number(piece, last_bar_line, last->metre) + 1;
  place->end = CQ_MIN(place->end, piece->chart.count);
  // If we come in during the first half of a bar, too little of it was played to count for the
  // form.
  place->end -= place->end > cq_chart_first(&piece->chart) + 1 && place->end == place->first + 1 &&
                2 * frame->in_bar < bar;
  place->cycle = cq_form_cycle(&piece->chart, place->end);
  place->sequel = cq_form_sequel(&piece->chart, place->end);
  place->sequel.lag += !place->sequel.lag && place->end;

  // Where nothing goes round, a breath after the player's phrase is not part of the form.
  int32_t resumed = place->end;
  while (resumed < place->first &&
         !(cq_piece_has(piece, resumed) && cq_piece_bar_at(piece, resumed)->count)) {
    resumed += resumed - place->end <= LONGEST_BREATH ? 1 : place->first - resumed;
  }
  const bool breathed = !place->cycle.bars && resumed - place->end <= LONGEST_BREATH;
  place->rested = breathed ? resumed - place->end : 0;

  place->re_entry = -1;
  add_known_music(place, frame);
  if (place->re_entry > place->end && !place->has_passage) {
    place->rested = 0;
    match_both_sides(place);
  }
}
