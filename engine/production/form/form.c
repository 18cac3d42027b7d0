#include "production/form/form.h"

#include "consequent/base.h"
#include "production/form/cold_start.h"

#include <math.h>

enum {
  FORM_STREAM = 11, // Keeps these draws apart from the other steps'
  PHRASE_BARS = 4,  // That are taken up about equally closely
  ARC_BARS = 8,     // Of each of the four stages: stating, varying, building and returning
  SETTLED_BARS = 8, // After so many, a cycle is followed whatever memory knows
  JUST_PLAYED = 8,  // Bars. To play their tune back whole would be an echo
};

// From this familiarity on, a recalled bar is the very music that is being played.
static const float familiar = 0.5F;

static bool has_played_chords(const cq_chart_bar* bar)
{
  return bar->chords->chord.quality != CQ_NO_CHORD && !bar->chords->chord.implied;
}

static void transpose_model(cq_sheet_bar* bar, cq_bar_notes* copy, int shift)
{
  copy->count = CQ_MIN(bar->model.count, CQ_MOST_BAR_NOTES);
  for (size_t i = 0; i < copy->count; ++i) {
    cq_heard* heard = &copy->notes[i];
    *heard = bar->model.notes[i];
    if (heard->note.kind == CQ_NOTE_PITCHED) {
      heard->note.pitch = (uint8_t)CQ_CLAMP(heard->note.pitch + shift, 0, CQ_PITCHES - 1);
      heard->chord = cq_chord_moved(heard->chord, shift);
      heard->key = cq_key_moved(heard->key, shift);
    }
  }
  bar->model = cq_bar_of_notes(copy->notes, copy->count);
}

static cq_chord opening_chord(const cq_place* place, int32_t number, int shift)
{
  return cq_piece_has(&place->piece, number)
             ? cq_chord_moved(cq_chart_bar_at(&place->piece.chart, number)->chords->chord, shift)
             : (cq_chord){0};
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
    bar->led_to = opening_chord(place, bar->source + 1, shift);
    harmonised += has_played_chords(&bar->chart);
    if (shift) {
      transpose_model(bar, &sheet->copies[i], shift);
    }
  }
  const int32_t after = place->first + sheet->count;
  sheet->next = after == place->re_entry
                    ? opening_chord(place, after, 0)
                    : opening_chord(place, cq_place_source(place, after), shift);
  return harmonised;
}

static bool follows_piece(const cq_frame* frame, const cq_place* place)
{
  const cq_chart* chart = &place->piece.chart;
  const bool settled = place->cycle.bars && place->end - cq_chart_first(chart) >= SETTLED_BARS;
  return place->has_passage || (!frame->unplayed && place->first > chart->count + PHRASE_BARS) ||
         (settled && cq_piece_bar_at(&place->piece, place->end - 1)->played) ||
         (place->re_entry >= 0 && place->sequel.likeness > 0.25F);
}

// Returns how familiar the recalled bars are, or less than 0 if the piece goes its own way.
static float take_up_memory(cq_sheet* sheet, const cq_frame* frame, const cq_place* place,
                            bool harmonised)
{
  const cq_request* request = frame->request;
  const bool leads_in = place->first + sheet->count == place->re_entry;
  // A style that sets the texture gives its chords too, unless the player has played some.
  const bool own_way = place->sequel.lag > 0 && harmonised && !frame->unplayed;
  const cq_recall_request cue = {.layers = request->layers,
                                 .chart = &place->piece.chart,
                                 .end = CQ_MIN(place->first, place->piece.chart.count),
                                 .sequel = own_way ? place->sequel : (cq_sequel){0},
                                 .key = frame->key,
                                 .metre = request->metre,
                                 .bars = sheet->count + !leads_in,
                                 .leads_to = leads_in ? sheet->next : (cq_chord){0},
                                 .temperature =
                                     frame->unplayed ? 1.0F : fmaxf(request->steering.surprise, 0),
                                 .seed = frame->seed};
  cq_recalled recalled;
  if (!cq_recall_bars(&cue, &recalled)) {
    return -1;
  }
  for (int i = 0; i < sheet->count; ++i) {
    cq_sheet_bar* bar = &sheet->bars[i];
    cq_bar_notes* copy = &sheet->copies[i];
    cq_sheet_copy_chords(bar, &recalled.bars[i].bar, 0);
    if (recalled.familiarity >= familiar && !recalled.bars[i].model->factory) {
      cq_recall_notes(&recalled.bars[i], copy);
      for (size_t n = 0; n < copy->count; ++n) {
        cq_note* note = &copy->notes[n].note;
        note->channel =
            cq_note_is_drum(note) ? note->channel : cq_frame_latest(frame)->note.channel;
      }
      bar->model = cq_bar_of_notes(copy->notes, copy->count);
      bar->led_to = copy->next;
      bar->source = -1;
    }
  }
  sheet->next = leads_in ? sheet->next : recalled.bars[sheet->count].bar.chords->chord;
  return recalled.familiarity;
}

// After the player's last bar we state their music, vary it, build on it and return to it.
static void follow_arc(int32_t since, float* closeness, float* intensity)
{
  static const float closenesses[] = {1.0F, 0.5F, 0.25F, 0.9F};
  const int stage = CQ_MAX(since, 0) / ARC_BARS % 4;
  *closeness *= closenesses[stage];
  *intensity = stage == 2 ? (float)(since % ARC_BARS + 3) / (ARC_BARS + 2) : 0;
}

// Whether everything under the tune is struck with it, as in a hymn.
static bool is_homophonic(const cq_piece_bar* bar)
{
  const cq_half_bar* tune = bar->halves[CQ_LAYER_TUNE];
  const cq_half_bar* figure = bar->halves[CQ_LAYER_FIGURE];
  return cq_bits_likeness(tune[0].rhythm | tune[1].rhythm, figure[0].rhythm | figure[1].rhythm) >
         0.7F;
}

// The top notes of long chords are part of their voicing.
static bool is_pad(const cq_piece_bar* bar)
{
  const cq_half_bar* tune = bar->halves[CQ_LAYER_TUNE];
  const int attacks = __builtin_popcountll(tune[0].rhythm | tune[1].rhythm);
  return attacks <= 2 && cq_layer_count(bar, CQ_LAYER_TUNE) >= 3 * attacks && is_homophonic(bar);
}

// The most that the steering lets a bar have of an old tune.
static cq_tune_use closest_use(const cq_frame* frame)
{
  const cq_steering* steering = &frame->request->steering;
  if (steering->rhythm_link || fabsf(steering->density) > 0.1F || frame->restyled) {
    return CQ_TUNE_NEW;
  }
  return steering->pitch_link == CQ_PITCH_LINK_CONTOUR || cq_has_gesture(steering)
             ? CQ_TUNE_REPITCHED
             : CQ_TUNE_KEPT;
}

// We come back to a tune, and keep to a figure, about as much as the player does.
static void choose_closeness(cq_sheet* sheet, const cq_frame* frame, const cq_place* place,
                             float familiarity)
{
  const cq_steering* steering = &frame->request->steering;
  const float steered = steering->fidelity - fmaxf(steering->surprise, 0) / 2;
  const float tunes = cq_piece_repetition(&place->piece, place->end, CQ_LAYER_TUNE);
  const float figures = cq_piece_repetition(&place->piece, place->end,
                                            frame->figures ? CQ_LAYER_FIGURE : CQ_LAYER_DRUMS);
  cq_random random = {cq_mix(frame->seed, FORM_STREAM)};
  float mood = 0;
  for (int i = 0; i < sheet->count; ++i) {
    cq_sheet_bar* bar = &sheet->bars[i];
    const int32_t since = place->first + i - place->end;
    if (i % PHRASE_BARS == 0) {
      mood = i ? 0.6F * mood + (1 - 0.6F) * (float)cq_random_normal(&random)
               : (float)cq_random_normal(&random);
    }
    float closeness = 0.1F + 0.4F * tunes + 0.6F * place->sequel.likeness + 0.2F * mood;
    if (!frame->unplayed && place->re_entry < 0 && !place->has_passage) {
      follow_arc(since, &closeness, &bar->intensity);
    }
    const bool echoes =
        bar->source >= 0 && place->first + i - bar->source <= JUST_PLAYED && place->re_entry < 0;
    closeness = echoes ? fminf(closeness, i % PHRASE_BARS < 2 ? 0.7F : 0.3F) : closeness;
    // An answer is our turn to say something, and not the song's.
    closeness = frame->request->purpose == CQ_PURPOSE_ANSWER ? fminf(closeness, i ? 0.2F : 0.5F)
                                                             : closeness;
    closeness = familiarity >= 0 ? 0 : closeness;
    closeness += steered * (steered > 0 ? 1 - closeness : closeness);
    const float lot = (float)cq_random_unit(&random);
    const bool repitched = lot < closeness + (1 - closeness) * 0.7F * (1 + fminf(steered, 0));
    const bool own_tune = bar->source >= 0 || steered > 0;
    bar->tune = lot < closeness || is_pad(&bar->model)                  ? CQ_TUNE_KEPT
                : (repitched && own_tune) || is_homophonic(&bar->model) ? CQ_TUNE_REPITCHED
                                                                        : CQ_TUNE_NEW;
    bar->tune =
        sheet->harmonised && bar->model.count ? CQ_MIN(bar->tune, closest_use(frame)) : CQ_TUNE_NEW;
    bar->variation = CQ_CLAMP(1.0F * (1 - figures * figures) * (1.2F - closeness), 0.0F, 1.0F);
  }
}

// A variation keeps the outline: the first bar of each two, at an even Fidelity.
static void vary_passage(cq_sheet* sheet, const cq_frame* frame)
{
  const float closeness = (1 + frame->request->steering.fidelity) / 2;
  cq_random random = {cq_mix(frame->seed, FORM_STREAM)};
  const int changed = (int)cq_random_below(&random, (size_t)sheet->count);
  for (int i = 0; i < sheet->count; ++i) {
    cq_sheet_bar* bar = &sheet->bars[i];
    const float lot = (float)cq_random_unit(&random);
    bar->tune = lot < closeness * closeness && i != changed ? CQ_TUNE_KEPT
                : lot < 2 * closeness                       ? CQ_TUNE_REPITCHED
                                                            : CQ_TUNE_NEW;
    bar->tune = CQ_MIN(bar->tune, closest_use(frame));
    bar->variation = 1 - closeness;
  }
}

// A file that is continued was asked to close. An answer closes where the player's own phrase came
// to its tonic or dominant, unless the chords go round.
static bool should_stop(const cq_sheet* sheet, const cq_frame* frame, const cq_place* place)
{
  const cq_request* request = frame->request;
  if (request->ending != CQ_ENDING_CLOSED || place->re_entry >= 0 || place->has_passage) {
    return false;
  }
  const int degree = cq_pitch_class(cq_sheet_chord(sheet, frame->end - 1).chord.root -
                                    cq_frame_latest(frame)->key.tonic);
  return request->purpose == CQ_PURPOSE_CONTINUE ||
         (frame->tune && !place->cycle.bars && cq_given_chord(request).quality == CQ_NO_CHORD &&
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
  } else if (sheet->harmonised || !frame->tune) {
    // The tune only takes a breath.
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
    sheet->bars[i] = (cq_sheet_bar){.chart = {.start = bar_line + (cq_ticks)i * length,
                                              .length = length,
                                              .metre = metre,
                                              .key = frame->key,
                                              .chord_count = 1}};
  }
  const int harmonised = take_up_piece(sheet, place);
  sheet->harmonised = frame->figures || 2 * harmonised > sheet->count ||
                      (frame->tune && place->cycle.kind == CQ_CYCLE_BLUES);
  sheet->finished = frame->original && place->has_passage;
  const bool recalls = sheet->harmonised && !follows_piece(frame, place);
  const float familiarity =
      recalls ? take_up_memory(sheet, frame, place, 2 * harmonised > sheet->count) : -1;
  if (place->has_passage && !frame->original) {
    vary_passage(sheet, frame);
  } else if (!sheet->finished) {
    choose_closeness(sheet, frame, place, familiarity);
  }
  if (sheet->harmonised && place->sequel.shift && familiarity < 0 && !place->has_passage &&
      !frame->request->steering.key.scale) {
    const cq_chart* chart = &place->piece.chart;
    const int32_t source = CQ_MAX(sheet->bars->source, cq_chart_first(chart));
    frame->key = cq_key_moved(cq_chart_bar_at(chart, source)->key, place->sequel.shift);
  }
  choose_close(sheet, frame, place);
}
