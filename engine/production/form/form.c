#include "production/form/form.h"

#include "consequent/base.h"
#include "production/form/cold_start.h"

#include <math.h>

enum {
  FORM_STREAM = 11, // Keeps these draws apart from the other steps'
  PHRASE_BARS = 4,  // That are taken up about equally closely
  ARC_BARS = 8,     // Of each of the four parts: stating, varying, building and returning
  SETTLED_BARS = 8, // After so many, a cycle is followed whatever memory knows
  SONG_BARS = 12,   // Fewer do not show whether the player is one to move on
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

// Returns how familiar the recalled bars are, or less than 0 if the piece goes its own way, even
// with a chord or two from memory.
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
  return own_way && recalled.familiarity < familiar ? -1 : recalled.familiarity;
}

// After the player's last bar we state their music, vary it, build on it and return to it.
typedef enum {
  STATING,
  VARYING,
  BUILDING,
  RETURNING,
  ARC_PARTS
} arc_part;

// The top notes of long chords are part of their voicing.
static bool is_pad(const cq_piece_bar* bar)
{
  const cq_half_bar* tune = bar->halves[CQ_LAYER_TUNE];
  const int attacks = __builtin_popcountll(tune[0].rhythm | tune[1].rhythm);
  return attacks <= 2 && cq_layer_count(bar, CQ_LAYER_TUNE) >= 3 * attacks && cq_is_homophonic(bar);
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

// How faithfully the player repeats, and how closely this phrase is to.
typedef struct {
  float tunes; // See cq_piece_repetition
  float figures;
  float closeness;
  bool remembered; // The bars come from memory
} likeness;

// From 0 to 1: the chance that a bar has its model's tune note for note.
static float closeness_of(cq_sheet_bar* bar, const cq_frame* frame, const cq_place* place,
                          const likeness* like, int index)
{
  const int32_t number = place->first + index;
  float closeness =
      like->remembered || !(bar->model.played || frame->unplayed) ? 0 : like->closeness;
  // The bar before a re-entry is likeliest to lead into it as it stands.
  if (place->re_entry >= 0) {
    return number + 1 == place->re_entry ? sqrtf(closeness) : closeness;
  }
  const int32_t since = frame->unplayed ? 0 : CQ_MAX(number - place->end, 0);
  const arc_part part = (arc_part)(since / ARC_BARS % ARC_PARTS);
  const int32_t round =
      CQ_MIN(number - bar->source, place->cycle.bars ? place->sequel.lag : INT32_MAX);
  if (part == RETURNING) {
    closeness = closeness > 0 ? fmaxf(closeness, 0.8F) : 0;
  } else if (bar->source >= 0 && round <= JUST_PLAYED) {
    closeness = fminf(closeness, index % PHRASE_BARS < 2 ? 0.7F : 0.3F);
  }
  closeness *= part == VARYING ? 0.3F : part == BUILDING ? 0.1F : 1;
  bar->intensity = part == BUILDING ? (float)(since % ARC_BARS + 3) / (ARC_BARS + 2) : 0;
  // An answer is our turn to say something.
  const bool answers = frame->request->purpose == CQ_PURPOSE_ANSWER;
  return answers ? fminf(closeness, index ? 0 : 0.5F) : closeness;
}

static cq_tune_use choose_use(const cq_sheet_bar* bar, float closeness, float steered,
                              cq_random* random)
{
  const float lot = (float)cq_random_unit(random);
  if (lot < closeness || is_pad(&bar->model)) {
    return CQ_TUNE_KEPT;
  }
  // A remembered song's rhythms come back only as Fidelity rises.
  const float rhythms = bar->source >= 0 ? 0.7F * (1 + fminf(steered, 0)) : steered;
  return lot < closeness + (1 - closeness) * rhythms || cq_is_homophonic(&bar->model)
             ? CQ_TUNE_REPITCHED
             : CQ_TUNE_NEW;
}

// A song that moves on may take the texture of another of its passages, by choice a fuller one.
static void change_texture(cq_sheet* sheet, const cq_place* place, cq_random* random)
{
  const cq_piece* piece = &place->piece;
  int32_t best = -1;
  float most = 0;
  for (int32_t start = cq_chart_first(&piece->chart); start + PHRASE_BARS <= place->end; ++start) {
    size_t notes = 0;
    bool whole = (place->end - start) % 2 == 0;
    for (int i = 0; i < PHRASE_BARS; ++i) {
      const cq_piece_bar* bar = cq_piece_bar_at(piece, start + i);
      notes += bar->count;
      whole = whole && bar->played && cq_layer_count(bar, CQ_LAYER_FIGURE);
    }
    const float merit = whole ? (float)notes * (0.5F + (float)cq_random_unit(random)) : 0;
    best = merit > most ? start : best;
    most = fmaxf(merit, most);
  }
  const int first = PHRASE_BARS * (int)cq_random_below(random, 2);
  for (int i = first; i < sheet->count && best >= 0; ++i) {
    cq_sheet_bar* bar = &sheet->bars[i];
    bar->source = best + i % PHRASE_BARS;
    bar->model = *cq_piece_bar_at(piece, bar->source);
    bar->led_to = opening_chord(place, bar->source + 1, 0);
  }
}

// A song either comes back to a passage, nearly note for note, or makes something else of it. The
// surer the form, and the more the player has repeated, the likelier the first.
static void choose_closeness(cq_sheet* sheet, const cq_frame* frame, const cq_place* place,
                             bool remembered)
{
  const cq_steering* steering = &frame->request->steering;
  const cq_piece* piece = &place->piece;
  const float steered = steering->fidelity - fmaxf(steering->surprise, 0) / 2;
  const float sureness = place->sequel.likeness;
  cq_random random = {cq_mix(frame->seed, FORM_STREAM)};
  likeness like = {
      cq_piece_repetition(piece, place->end, CQ_LAYER_TUNE),
      cq_piece_repetition(piece, place->end, frame->figures ? CQ_LAYER_FIGURE : CQ_LAYER_DRUMS),
      .remembered = remembered};
  const float drawn =
      -0.6F + 0.5F * like.tunes + 1.5F * sureness + 0.5F * (float)cq_random_normal(&random);
  like.closeness = place->re_entry >= 0 ? 0.45F : CQ_CLAMP(drawn, 0.0F, 1.0F);
  const bool under_way =
      place->end - cq_chart_first(&piece->chart) >= SONG_BARS && !frame->unplayed;
  sheet->moves_on = under_way && !place->cycle.bars && !remembered && place->re_entry < 0 &&
                    drawn + steered < 0.55F;
  if (sheet->moves_on && frame->figures && !place->sequel.shift && cq_random_unit(&random) < 0.7F) {
    change_texture(sheet, place, &random);
  }
  const float rise = CQ_CLAMP(2.0F * (float)cq_random_unit(&random) - 0.7F, 0.0F, 1.0F);
  // A player who keeps to one figure is answered with that figure.
  const float restless = 1 - like.figures * like.figures;
  for (int i = 0; i < sheet->count; ++i) {
    cq_sheet_bar* bar = &sheet->bars[i];
    float closeness = closeness_of(bar, frame, place, &like, i);
    closeness += steered * (steered > 0 ? 1 - closeness : closeness);
    const cq_tune_use use = choose_use(bar, closeness, steered, &random);
    bar->tune =
        sheet->harmonised && bar->model.count ? CQ_MIN(use, sheet->closest_use) : CQ_TUNE_NEW;
    bar->variation = cq_is_homophonic(&bar->model) && frame->tune
                         ? 0
                         : CQ_MIN(1.2F * restless * (1.02F - closeness), 1.0F);
    const float departure =
        CQ_CLAMP(0.85F - 1.2F * (drawn + steered) + bar->intensity / 2, 0.0F, 1.0F);
    bar->intensity = sheet->moves_on ? fmaxf(bar->intensity, rise) : bar->intensity;
    bar->reworking = under_way && place->re_entry < 0 && !remembered ? restless * departure : 0;
  }
}

// A variation keeps the outline: the first bar of each two, at an even Fidelity.
static void vary_passage(cq_sheet* sheet, const cq_frame* frame)
{
  const float closeness = (1 + frame->request->steering.fidelity) / 2;
  cq_random random = {cq_mix(frame->seed, FORM_STREAM)};
  const int changed = (int)cq_random_below(&random, (size_t)CQ_MAX(sheet->count, 1));
  for (int i = 0; i < sheet->count; ++i) {
    cq_sheet_bar* bar = &sheet->bars[i];
    const float lot = (float)cq_random_unit(&random);
    bar->tune = lot < closeness * closeness && i != changed ? CQ_TUNE_KEPT
                : lot < 2 * closeness                       ? CQ_TUNE_REPITCHED
                                                            : CQ_TUNE_NEW;
    bar->tune = CQ_MIN(bar->tune, sheet->closest_use);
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
  } else if (!sheet->finished && (sheet->harmonised || !frame->tune)) {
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
  sheet->moves_on = false;
  sheet->closest_use = closest_use(frame);
  sheet->finished = frame->original && place->has_passage;
  const bool recalls = sheet->harmonised && !follows_piece(frame, place);
  const float familiarity =
      recalls ? take_up_memory(sheet, frame, place, 2 * harmonised > sheet->count) : -1;
  if (place->has_passage && !frame->original) {
    vary_passage(sheet, frame);
  } else if (!sheet->finished) {
    choose_closeness(sheet, frame, place, familiarity >= 0);
  }
  if (sheet->harmonised && place->sequel.shift && familiarity < 0 && !place->has_passage &&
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
