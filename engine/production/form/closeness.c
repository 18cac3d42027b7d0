// How closely each bar of a phrase keeps to the bar that it takes up.
//
// A song either comes back to a passage, nearly note for note, or makes something else of it. The
// surer the form, and the more the player has repeated, the likelier the first. The constants were
// tuned on half of the corpus of songs, so that both happen as often as they do there.

#include "production/steps.h"

#include "consequent/base.h"

#include <math.h>

enum {
  PHRASE_BARS = 4,
  ARC_BARS = 8,    // Of each part of the arc
  SONG_BARS = 12,  // Fewer do not show whether the player is one to move on
  JUST_PLAYED = 8, // Bars. To play their tune back whole would be an echo
  QUOTED_BARS = 2,
};

static const float gap_closeness = 0.45F; // A gap is filled with something like its model, but new
static const float moving_on = 0.55F;     // A song that is less inclined to return goes its own way

// How often such a song takes another passage's texture, and how often its chords as well.
static const float borrowing = 0.8F;
static const float jumping = 0.16F;

// After the player's last bar we state their music, vary it, build on it and return to it.
typedef enum {
  STATING,
  VARYING,
  BUILDING,
  RETURNING,
  ARC_PARTS
} arc_part;

// Whether a bar has only long chords. Their top notes are then part of the voicing, and no tune to
// vary.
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

// From 0 to 1: the chance that a bar has its model's tune note for note.
static float closeness_of(cq_sheet_bar* bar, const cq_frame* frame, const cq_place* place,
                          int index, float inclination, bool is_song)
{
  const int32_t number = place->first + index;
  // The bar before a re-entry is likeliest to lead into it as it stands.
  if (place->re_entry >= 0) {
    return number + 1 == place->re_entry ? sqrtf(gap_closeness) : gap_closeness;
  }
  const int32_t since = frame->unplayed ? 0 : CQ_MAX(number - place->end, 0);
  const arc_part part = (arc_part)(since / ARC_BARS % ARC_PARTS);
  const int32_t ago =
      CQ_MIN(number - bar->source, place->cycle.bars ? place->sequel.lag : INT32_MAX);
  // In a song the tune is what comes back most surely.
  float closeness = CQ_CLAMP(is_song ? 2.0F * (inclination - 0.2F) : inclination, 0.0F, 1.0F);
  if (part == RETURNING) {
    closeness = fmaxf(closeness, 0.8F);
  } else if (ago <= JUST_PLAYED && !is_song) {
    closeness = index % PHRASE_BARS < 2 ? fminf(2 * closeness, 0.7F) : fminf(closeness, 0.15F);
  }
  closeness *= part == VARYING ? 0.3F : part == BUILDING ? 0.1F : 1;
  bar->intensity = part == BUILDING ? (float)(since % ARC_BARS + 3) / (ARC_BARS + 2) : 0;
  // An answer should say something new, so it keeps at most its first bar's tune.
  const bool answers = frame->request->purpose == CQ_PURPOSE_ANSWER;
  return answers ? fminf(closeness, index ? 0 : 0.5F) : closeness;
}

// The first of four whole bars of the player's, drawn at random but likelier the fuller they are.
// They begin an even number of bars back, so that pairs of bars stay in step. -1 if there are none.
static int32_t draw_passage(const cq_place* place, cq_random* random)
{
  const cq_piece* piece = &place->piece;
  int32_t best = -1;
  float most = 0;
  for (int32_t start = place->end - PHRASE_BARS; start >= cq_chart_first(&piece->chart);
       start -= 2) {
    size_t notes = 0;
    bool whole = true;
    for (int i = 0; i < PHRASE_BARS; ++i) {
      const cq_piece_bar* bar = cq_piece_bar_at(piece, start + i);
      notes += bar->count;
      whole = whole && bar->played && cq_layer_count(bar, CQ_LAYER_FIGURE);
    }
    const float merit = whole ? (float)notes * (0.5F + (float)cq_random_unit(random)) : 0;
    best = merit > most ? start : best;
    most = fmaxf(merit, most);
  }
  return best;
}

// A song that moves on mostly changes its texture, so the bars from `first` to before `stop` take
// that of another passage. Now and then they jump there, chords and all. Returns true if they do.
static bool borrow_passage(cq_sheet* sheet, const cq_place* place, int first, int stop,
                           cq_random* random)
{
  const float lot = (float)cq_random_unit(random);
  const int32_t start = lot < borrowing ? draw_passage(place, random) : -1;
  const bool jumps = start >= 0 && lot < jumping;
  for (int i = first; i < stop && start >= 0; ++i) {
    cq_sheet_bar* bar = &sheet->bars[i];
    bar->source = start + i % PHRASE_BARS;
    bar->model = *cq_piece_bar_at(&place->piece, bar->source);
    bar->led_to = cq_place_chord(place, bar->source + 1, 0);
    if (jumps) {
      cq_sheet_copy_chords(bar, cq_chart_bar_at(&place->piece.chart, bar->source), 0);
    }
  }
  return jumps;
}

// Treats the bars from `first` to before `stop` alike. `usual` is the inclination to return before
// steering: not at all below 0, and wholly above 1.
static void treat_passage(cq_sheet* sheet, const cq_frame* frame, const cq_place* place, int first,
                          int stop, float usual, cq_random* random)
{
  const cq_piece* piece = &place->piece;
  const cq_steering* steering = &frame->request->steering;
  const float steered = steering->fidelity - fmaxf(steering->surprise, 0) / 2;
  const float inclination = usual + steered;
  const bool is_song = place->end - cq_chart_first(&piece->chart) >= SONG_BARS &&
                       !frame->unplayed && !sheet->remembered && place->re_entry < 0;
  const bool moves_on = is_song && !place->cycle.bars && inclination < moving_on;
  const bool jumps = moves_on && frame->figures && !place->sequel.shift &&
                     borrow_passage(sheet, place, first, stop, random);
  const float rise = moves_on ? fminf(2 * (float)cq_random_unit(random) - 0.4F, 1) : 0;
  // Even a return is now and then played more fully.
  const float departure = fmaxf(1.1F - 1.1F * inclination, (float)cq_random_unit(random) - 0.6F);
  // A player who keeps to one figure is answered with that figure.
  const float steady =
      cq_piece_repetition(piece, place->end, frame->figures ? CQ_LAYER_FIGURE : CQ_LAYER_DRUMS);
  const float restless = 1 - steady * steady;
  for (int i = first; i < stop; ++i) {
    cq_sheet_bar* bar = &sheet->bars[i];
    float closeness = closeness_of(bar, frame, place, i, jumps ? 1 : usual, is_song);
    closeness = sheet->remembered || !(bar->model.played || frame->unplayed) ? 0 : closeness;
    closeness += steered * (steered > 0 ? 1 - closeness : closeness);
    const cq_tune_use use = choose_use(bar, closeness, steered, random);
    if (sheet->harmonised && bar->model.count) {
      bar->tune = CQ_MIN(use, sheet->closest_use);
    }
    // Chords that move with the tune, as in a hymn, must stay as they are to fit it.
    if (!frame->tune || !cq_is_homophonic(&bar->model)) {
      const float kept = is_song && bar->intensity <= 0 ? inclination + 0.1F : closeness;
      bar->variation = restless * CQ_CLAMP(1.2F * (1 - kept), 0.0F, 1.0F);
      bar->reworking =
          is_song ? restless * CQ_CLAMP(departure + bar->intensity / 2, 0.0F, 1.0F) : 0;
    }
    bar->intensity = fmaxf(bar->intensity, rise);
    bar->moves_on = moves_on && !jumps;
  }
}

// A variation keeps the chords, and as much of the tune and its rhythm as Fidelity asks, but never
// all.
static void vary_passage(cq_sheet* sheet, const cq_frame* frame)
{
  const float closeness = (1 + frame->request->steering.fidelity) / 2;
  cq_random random = {cq_mix(frame->seed, CQ_FORM_STREAM)};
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

// Whether the player has done nothing but go round, twice at least, as in a jam or a standard. In a
// song of several sections, one that comes back is expected whole.
static bool is_all_choruses(const cq_place* place)
{
  const int32_t round = place->cycle.bars;
  const int32_t second = cq_chart_first(&place->piece.chart) + round;
  int32_t others = 0;
  for (int32_t number = second; number < place->end; ++number) {
    others +=
        cq_place_chord(place, number, 0).root != cq_place_chord(place, number - round, 0).root;
  }
  return round && place->end >= second + round && 8 * others <= place->end - second;
}

// Over chords that go round we take a chorus of our own, so the player's tune is only quoted. At
// the middle of Fidelity a quotation lasts two bars, and at the top for ever.
static void limit_quoting(cq_sheet* sheet, float fidelity)
{
  const float longest = QUOTED_BARS / fmaxf(1 - fmaxf(fidelity, 0), 0.01F);
  int running = 0;
  for (cq_sheet_bar* bar = sheet->bars; bar < sheet->bars + sheet->count; ++bar) {
    running = bar->tune == CQ_TUNE_KEPT && !is_pad(&bar->model) ? running + 1 : 0;
    if ((float)running > longest) {
      bar->tune = CQ_TUNE_REPITCHED;
      bar->departs = true;
      running = 0;
    }
  }
}

void cq_choose_closeness(cq_sheet* sheet, const cq_frame* frame, const cq_place* place)
{
  sheet->closest_use = closest_use(frame);
  if (sheet->finished) {
    return;
  }
  if (place->has_passage) {
    vary_passage(sheet, frame);
    return;
  }
  cq_random random = {cq_mix(frame->seed, CQ_FORM_STREAM)};
  const float repeats = cq_piece_repetition(&place->piece, place->end, CQ_LAYER_TUNE);
  const float usual = 0.5F * repeats + 1.5F * place->sequel.likeness - 0.7F +
                      0.55F * (float)cq_random_normal(&random);
  // A section may end inside a long phrase, and the form is less sure beyond it.
  const int turn = sheet->count > PHRASE_BARS
                       ? 2 + 2 * (int)cq_random_below(&random, (size_t)(sheet->count - 1) / 2)
                       : sheet->count;
  for (int part = 0; part < 2; ++part) {
    const float inclination =
        usual + 0.35F * (float)cq_random_normal(&random) - 0.15F * (float)part;
    treat_passage(sheet, frame, place, part ? turn : 0, part ? sheet->count : turn, inclination,
                  &random);
  }
  if (is_all_choruses(place) && place->re_entry < 0 && !frame->unplayed) {
    limit_quoting(sheet, frame->request->steering.fidelity);
  }
}
