// For each bar of a phrase, the earlier bar that it takes up; and whether the phrase closes.

#include "production/steps.h"

#include "consequent/base.h"

enum {
  LONGEST_CUE_GAP = 4, // Bars after the last note, beyond which it cues nothing
  SETTLED_BARS = 8,    // After so many, a cycle is followed whatever memory knows
};

_Static_assert(LONGEST_CUE_GAP + CQ_MOST_PLAN_BARS < CQ_MOST_RECALLED_BARS,
               "One recall must cover a rest, a phrase and the bar after it");

// A cycle of chords predicts itself well, so memory overrules it only at this familiarity or more.
static const float unmistakable = 0.8F;

// Up to this likeness the piece's own sequel is only a guess, which similar songs may better.
static const float doubtful = 0.5F;

static void transpose_model(cq_sheet_bar* bar, cq_bar_notes* copy, int shift)
{
  copy->count = CQ_MIN(bar->model.count, CQ_MOST_BAR_NOTES);
  for (size_t i = 0; i < copy->count; ++i) {
    copy->notes[i] = cq_heard_moved(bar->model.notes[i], shift);
  }
  bar->model = cq_bar_of_notes(copy->notes, copy->count);
}

// Returns how many of the bars have chords that were played, and not just implied.
static int take_up_piece(cq_sheet* sheet, const cq_place* place)
{
  const cq_piece* piece = &place->piece;
  const int shift = place->has_passage ? 0 : place->sequel.shift;
  int harmonised = 0;
  for (int i = 0; i < sheet->count; ++i) {
    cq_sheet_bar* bar = &sheet->bars[i];
    bar->source = cq_place_source(place, place->first + i);
    if (bar->source < 0) {
      continue;
    }
    cq_sheet_copy_chords(bar, cq_chart_bar_at(&piece->chart, bar->source), shift);
    bar->model = *cq_piece_bar_at(piece, bar->source);
    bar->led_to = cq_place_chord(place, bar->source + 1, shift);
    harmonised += cq_is_chord(bar->chart.chords->chord) && !bar->chart.chords->chord.implied;
    if (shift) {
      transpose_model(bar, &sheet->copies[i], shift);
    }
  }
  const int32_t after = place->first + sheet->count;
  sheet->next = after == place->re_entry
                    ? cq_place_chord(place, after, 0)
                    : cq_place_chord(place, cq_place_source(place, after), shift);
  return harmonised;
}

// Whether memory is not to be asked at all.
static bool follows_piece(const cq_frame* frame, const cq_place* place)
{
  const cq_chart* chart = &place->piece.chart;
  const bool settled = place->cycle.bars && place->end - cq_chart_first(chart) >= SETTLED_BARS;
  // With other parts given, memory would recall their very bars, which lack the part that is
  // wanted.
  return place->has_passage || frame->request->others_count ||
         (!frame->unplayed && place->first > chart->count + LONGEST_CUE_GAP) ||
         (settled && cq_piece_bar_at(&place->piece, place->end - 1)->played) ||
         (place->re_entry >= 0 && place->sequel.likeness > 0.25F);
}

// The channels of the player's last turn, a bit for each. A recalled part keeps its channel only if
// it is among them.
static unsigned pitched_channels(const cq_frame* frame)
{
  unsigned channels = 0;
  for (size_t i = frame->turn; i < frame->played; ++i) {
    const cq_note* note = &frame->notes[i].note;
    channels |= cq_note_is_drum(note) ? 0 : 1U << note->channel;
  }
  return channels;
}

// Changes the chords of the first bars where similar songs clearly agree on others.
static void take_votes(cq_sheet* sheet, const cq_recall_request* cue)
{
  const int count = CQ_MIN(2 * sheet->count, CQ_VOTED_HALVES);
  cq_ticks lines[CQ_VOTED_HALVES + 1];
  cq_chord own[CQ_VOTED_HALVES];
  cq_chord voted[CQ_VOTED_HALVES];
  lines[0] = sheet->bars->chart.start;
  for (int i = 0; i < CQ_VOTED_HALVES; ++i) {
    const int32_t middle = cq_half_bar_line(cue->metre);
    lines[i + 1] = lines[i] + (i % 2 ? cq_metre_bar(cue->metre) - middle : middle);
    own[i] = voted[i] = cq_sheet_chord(sheet, lines[i]).chord;
  }
  cq_vote_on_chords(cue, voted);
  for (int i = 0; i < count; ++i) {
    if (!cq_chord_equals(voted[i], own[i])) {
      cq_sheet_write(sheet, lines[i], lines[i + 1], voted[i]);
    }
  }
}

// Returns false if the piece goes its own way, though perhaps with a chord or two from memory.
static bool take_up_memory(cq_sheet* sheet, const cq_frame* frame, const cq_place* place,
                           bool harmonised)
{
  const cq_request* request = frame->request;
  const bool leads_in = place->first + sheet->count == place->re_entry;
  // Once the player has played chords, the piece has its own way on, and a style does not replace
  // them.
  const bool own_way = place->sequel.lag > 0 && harmonised && !frame->unplayed;
  const cq_chart* chart = &place->piece.chart;
  // Memory goes on from the last note, so the bars of rest that the form counts are passed over.
  const int32_t resumed = CQ_MAX(chart->count, place->end + place->rested);
  const int passed = frame->unplayed ? 0 : CQ_CLAMP(place->first - resumed, 0, LONGEST_CUE_GAP);
  const int bars = passed + sheet->count + !leads_in;
  const cq_recall_request cue = {.layers = request->layers,
                                 .chart = chart,
                                 .end = CQ_MIN(place->first, chart->count),
                                 .must_be_familiar = own_way,
                                 .key = frame->key,
                                 .metre = request->metre,
                                 .bars = bars,
                                 .leads_to = leads_in ? sheet->next : (cq_chord){0},
                                 .seed = frame->seed};
  cq_recalled recalled;
  if (!cq_recall_bars(&cue, &recalled) ||
      (own_way && place->cycle.bars && recalled.familiarity < unmistakable)) {
    if (own_way && !place->cycle.bars && place->sequel.likeness <= doubtful &&
        place->first == place->end + place->rested) {
      take_votes(sheet, &cue);
    }
    return false;
  }
  const cq_recalled_bar* taken = recalled.bars + passed;
  const unsigned channels = pitched_channels(frame);
  for (int i = 0; i < sheet->count; ++i) {
    cq_sheet_bar* bar = &sheet->bars[i];
    cq_bar_notes* copy = &sheet->copies[i];
    cq_sheet_copy_chords(bar, &taken[i].bar, 0);
    if (recalled.familiarity >= CQ_FAMILIAR && !taken[i].model->factory) {
      cq_bars_notes(taken[i].model->bars, taken[i].number, taken[i].shift, copy);
      for (size_t n = 0; n < copy->count; ++n) {
        cq_note* note = &copy->notes[n].note;
        const bool stays = cq_note_is_drum(note) || channels >> note->channel & 1U;
        note->channel = stays ? note->channel : cq_frame_latest(frame)->note.channel;
      }
      bar->model = cq_bar_of_notes(copy->notes, copy->count);
      bar->led_to = copy->next;
      bar->source = -1;
    }
  }
  sheet->next = leads_in ? sheet->next : taken[sheet->count].bar.chords->chord;
  return true;
}

// A continuation closes whenever it is asked to. An answer closes only where the player's own
// phrase came to its tonic or dominant, unless the chords go round.
static bool should_stop(const cq_sheet* sheet, const cq_frame* frame, const cq_place* place)
{
  const cq_request* request = frame->request;
  if (request->ending != CQ_ENDING_CLOSED || place->re_entry >= 0 || place->has_passage) {
    return false;
  }
  const int degree = cq_pitch_class(cq_sheet_chord(sheet, frame->end - 1).chord.root -
                                    cq_frame_latest(frame)->key.tonic);
  return request->purpose == CQ_PURPOSE_CONTINUE ||
         (frame->tune && !place->cycle.bars && !cq_is_chord(cq_given_chord(request)) &&
          (!sheet->harmonised || frame->restyled || degree == 0 || degree == 7));
}

static void choose_close(cq_sheet* sheet, cq_frame* frame, const cq_place* place)
{
  const cq_chart_bar* last = &sheet->bars[sheet->count - 1].chart;
  const cq_ticks beat = cq_metre_beat(last->metre);
  sheet->stop = frame->end;
  if (should_stop(sheet, frame, place)) {
    const cq_ticks from = CQ_MAX(frame->entry, last->start);
    const bool roomy = last->start - frame->entry >= last->length;
    const cq_ticks middle = last->start + cq_floor_to((from + frame->end) / 2 - last->start, beat);
    sheet->stop = roomy ? last->start : CQ_MAX(middle, from);
  } else if (place->re_entry >= 0 || (place->has_passage && !frame->original)) {
    frame->close = CQ_CLOSE_NONE;
  } else if (!sheet->finished && (sheet->harmonised || !frame->tune)) {
    // The accompaniment goes on, so the tune makes a half close at most.
    const bool given = sheet->bars[sheet->count - 1].tune != CQ_TUNE_NEW;
    const bool answers = frame->request->purpose == CQ_PURPOSE_ANSWER;
    frame->close =
        frame->close && frame->tune && (answers || !given) ? CQ_CLOSE_HALF : CQ_CLOSE_NONE;
  }
}

void cq_plan_form(cq_sheet* sheet, cq_frame* frame, const cq_place* place)
{
  const cq_metre metre = frame->request->metre;
  const int32_t length = cq_metre_bar(metre);
  const cq_ticks bar_line = frame->entry - frame->in_bar;
  sheet->count = (int)CQ_MIN((frame->end - 1 - bar_line) / length + 1, CQ_MOST_PLAN_BARS);
  for (int i = 0; i < sheet->count; ++i) {
    sheet->bars[i] = (cq_sheet_bar){
        .chart = cq_chart_bar_of(bar_line + (cq_ticks)i * length, metre, frame->key)};
  }
  const int harmonised = take_up_piece(sheet, place);
  sheet->harmonised = frame->figures || 2 * harmonised > sheet->count ||
                      (frame->tune && place->cycle.kind == CQ_CYCLE_BLUES);

  sheet->finished = frame->original && place->has_passage;
  sheet->remembered = sheet->harmonised && !follows_piece(frame, place) &&
                      take_up_memory(sheet, frame, place, 2 * harmonised > sheet->count);
  cq_choose_closeness(sheet, frame, place);
  if (sheet->harmonised && place->sequel.shift && !sheet->remembered && !place->has_passage &&
      !frame->request->steering.key.scale) {
    const cq_chart* chart = &place->piece.chart;
    const int32_t source = CQ_MAX(sheet->bars->source, cq_chart_first(chart));
    frame->key = cq_key_moved(cq_chart_bar_at(chart, source)->key, place->sequel.shift);
  }
  choose_close(sheet, frame, place);
  for (int i = 0; i < sheet->count; ++i) {
    sheet->bars[i].motif = sheet->bars[i].model;
  }
}
