#include "band/outlook.h"

#include "band/recent_keys.h"
#include "memory/recall.h"
#include "perception/form/form.h"

enum {
  USUAL_SECTION = 8,
  LONGEST_SECTION = 16,
  TRIED_OPENINGS = 7,
};

// How far we trust a style's chords for a piece that it does not know.
static const float style_certainty = 0.25F;

// Until a piece's own form is this likely, a style's chords come first.
static const float known_form = 0.5F;

static const float blues_certainty = 0.9F;

// Whether the player gave a bar's chord. The listener takes some bars to notice that the left hand
// has stopped, so the bar must also have a low note, or two notes together.
static bool has_given_chord(const cq_chart_bar* bar)
{
  bool accompanied = false;
  for (int i = 0; i < CQ_BAR_SLICES; ++i) {
    accompanied |=
        __builtin_popcount(bar->struck[i]) > 1 || (bar->top[i] && bar->top[i] < CQ_LOWEST_TUNE);
  }
  const cq_chord chord = bar->chords[bar->chord_count - 1].chord;
  return accompanied && cq_is_chord(chord) && !chord.implied;
}

// The bar up to which the form is judged. A player who has gone round the changes and then solos
// over them still means those changes, so the bars of the solo are left out.
static int32_t find_end(const cq_chart* chart, int32_t end)
{
  int32_t given = end;
  while (given > cq_chart_first(chart) && !has_given_chord(cq_chart_bar_at(chart, given - 1))) {
    --given;
  }
  return given < end && cq_form_cycle(chart, given).bars > 1 ? given : end;
}

// A section is one time round the form. A short form is repeated to make at least eight bars, and a
// long one is cut into eights.
static cq_cycle find_sections(const cq_chart* chart, int32_t end, int32_t first_whole_bar)
{
  cq_cycle cycle = cq_form_cycle(chart, end);
  if (cycle.bars < USUAL_SECTION && USUAL_SECTION % CQ_MAX(cycle.bars, 1) == 0) {
    return (cq_cycle){.bars = USUAL_SECTION, .start = first_whole_bar};
  }
  const bool in_eights = cycle.bars >= LONGEST_SECTION && cycle.bars % USUAL_SECTION == 0;
  cycle.bars = in_eights ? USUAL_SECTION : (int32_t)cq_ceil_to(USUAL_SECTION, cycle.bars);
  return cycle;
}

static void take_chords(cq_chart_bar* bar, const cq_chart_bar* source, int shift)
{
  if (cq_metre_equals(bar->metre, source->metre)) {
    const cq_chart_bar place = *bar;
    *bar = cq_chart_bar_moved(*source, shift);
    bar->start = place.start;
    bar->length = place.length;
  }
}

// Takes the coming bars from the style or the memory if they recall any, and otherwise from the
// piece's own form.
static void follow_form(const cq_outlook_request* wanted, cq_outlook* outlook)
{
  const cq_chart* chart = wanted->chart;
  cq_chord_forecast* forecast = &outlook->forecast;
  const int32_t length = cq_metre_bar(wanted->grid.metre);
  // Bars are counted by time, so a player who rests keeps their place.
  const cq_ticks last =
      chart->count ? cq_chart_bar_at(chart, chart->count - 1)->start : wanted->start - length;
  const cq_ticks since = cq_floor_to(wanted->start - last + length / 2, length) / length;
  const int32_t number =
      (int32_t)CQ_CLAMP(chart->count - 1 + since, cq_chart_first(chart), INT32_MAX / 2);
  const int32_t end = find_end(chart, CQ_MIN(number, chart->count));
  const cq_sequel sequel = cq_form_sequel(chart, end);
  const cq_cycle sections = find_sections(chart, end, number - forecast->bar);
  const cq_recall_request request = {
      .layers = wanted->layers,
      .chart = chart,
      .end = end,
      .must_be_familiar = sequel.lag && (!wanted->layers.style || sequel.likeness >= known_form),
      .key = forecast->heard_key,
      .metre = wanted->grid.metre,
      .bars = number - end + CQ_OUTLOOK_BARS,
      .seed = wanted->seed};
  cq_recalled recalled;
  const bool recalls =
      end > 0 && request.bars <= CQ_MOST_RECALLED_BARS && cq_recall_bars(&request, &recalled);
  forecast->certainty = recalls ? fmaxf(recalled.familiarity, style_certainty) : sequel.likeness;
  forecast->from_style = recalls && wanted->layers.style;
  const int32_t last_time = number - sequel.lag;
  outlook->rests = sequel.lag && last_time < end && last_time >= cq_chart_first(chart) &&
                   !cq_chart_bar_at(chart, last_time)->notes;
  for (int32_t i = 0; i < CQ_OUTLOOK_BARS; ++i) {
    cq_band_bar* coming = &outlook->bars[i];
    coming->bar = cq_chart_bar_of(wanted->start + (cq_ticks)i * length, request.metre, request.key);
    coming->number = forecast->bar + i;
    coming->opens_section = coming->number > 1 && cq_cycle_place(sections, number + i) == 0;
    coming->ends_section = coming->number > 1 && cq_cycle_place(sections, number + i + 1) == 0;
    const int32_t source = cq_sequel_source(sequel, chart, end, number + i);
    if (recalls) {
      take_chords(&coming->bar, &recalled.bars[number - end + i].bar, 0);
      for (int j = 0; j < CQ_BAR_CHORDS; ++j) {
        coming->bar.chords[j].chord.implied = recalled.familiarity <= style_certainty;
      }
    } else if (source >= 0) {
      take_chords(&coming->bar, cq_chart_bar_at(chart, source), sequel.shift);
    }
  }
}

static bool is_blues(const cq_recalled* opening)
{
  cq_chart chart = {.count = CQ_BLUES_BARS};
  for (int i = 0; i < CQ_BLUES_BARS; ++i) {
    chart.bars[i] = opening->bars[i].bar;
  }
  chart.bars[0].struck[0] = 1; // With nothing struck early in it, it would be a pickup
  return cq_form_cycle(&chart, chart.count).kind == CQ_CYCLE_BLUES;
}

// A jazz style knows a blues too, but a line that is played to it is more likely a standard.
static bool mostly_plays_blues(cq_recall_request request)
{
  int blues = 0;
  for (request.seed = 1; request.seed <= TRIED_OPENINGS; ++request.seed) {
    cq_recalled opening;
    blues += cq_recall_bars(&request, &opening) && is_blues(&opening);
  }
  return 2 * blues > TRIED_OPENINGS;
}

static bool is_mostly_a_line(const cq_chart* chart)
{
  int32_t given = 0;
  for (int32_t i = cq_chart_first(chart); i < chart->count; ++i) {
    given += has_given_chord(cq_chart_bar_at(chart, i));
  }
  return 4 * given <= chart->count - cq_chart_first(chart);
}

// How well a line suits the twelve bars, moved by a shift. A note counts until the next one.
static float blues_fit(const cq_chart* chart, const cq_band_bar* now, const cq_recalled* blues,
                       int shift)
{
  static const float degrees[12] = {4, -3, 1, 1.8F, 2, 1.5F, 0.5F, 2.5F, -2, 1.2F, 1.6F, -1};
  const int tonic = blues->bars[0].bar.chords[0].chord.root + shift;
  float fit = 0;
  for (int32_t i = cq_chart_first(chart); i < chart->count; ++i) {
    const cq_chart_bar* bar = cq_chart_bar_at(chart, i);
    const cq_ticks ago = llround((double)(now->bar.start - bar->start) / now->bar.length);
    const cq_chord chord =
        blues->bars[cq_floor_mod(now->number - ago, CQ_BLUES_BARS)].bar.chords[0].chord;
    for (int slice = 0, pitch = 0; slice < CQ_BAR_SLICES; ++slice) {
      pitch = bar->top[slice] ? bar->top[slice] : pitch;
      if (pitch) {
        fit += degrees[cq_pitch_class(pitch - tonic)] +
               (cq_chord_holds(chord, pitch - shift) ? 2.0F : 0);
      }
    }
  }
  return fit;
}

// Whoever plays a line to a blues band means the twelve bars, whatever chords its notes suggest.
static void play_blues(const cq_outlook_request* wanted, const cq_recalled* blues,
                       cq_outlook* outlook)
{
  int shift = 0;
  // The listener knows only major and minor keys, and hears a blues scale in the one a third above.
  if (!wanted->fixed.scale) {
    float best = -INFINITY;
    for (int tried = 0; tried < 12; ++tried) {
      const float fit = blues_fit(wanted->chart, &outlook->bars[0], blues, tried);
      shift = fit > best ? tried : shift;
      best = fmaxf(fit, best);
    }
    outlook->forecast.heard_key =
        cq_key_numbered((blues->bars[0].bar.chords[0].chord.root + shift) % 12);
    outlook->forecast.heard_key.confidence = blues_certainty;
  }
  outlook->forecast.certainty = blues_certainty;
  for (cq_band_bar* coming = outlook->bars; coming < outlook->bars + CQ_OUTLOOK_BARS; ++coming) {
    const cq_ticks place = cq_floor_mod(coming->number, CQ_BLUES_BARS);
    take_chords(&coming->bar, &blues->bars[place].bar, shift);
    coming->opens_section = place == 0 && coming->number > 0;
    coming->ends_section = place == CQ_BLUES_BARS - 1;
  }
}

// Asks the style how it would open a piece. That shows how often its chords change, whether it
// likes sevenths, and whether it is a blues.
static void follow_style(const cq_outlook_request* wanted, cq_outlook* outlook)
{
  const cq_recall_request request = {.layers = {wanted->layers.style, NULL, wanted->layers.blend},
                                     .chart = wanted->chart,
                                     .key = outlook->forecast.heard_key,
                                     .metre = wanted->grid.metre,
                                     .bars = CQ_MOST_RECALLED_BARS,
                                     .seed = wanted->seed};
  cq_recalled opening;
  if (!request.layers.style || !cq_recall_bars(&request, &opening)) {
    return;
  }
  int changes = 0;
  int sevenths = 0;
  cq_chord last = {0};
  for (int i = 0; i < request.bars; ++i) {
    const cq_chart_bar* bar = &opening.bars[i].bar;
    for (int j = 0; j < bar->chord_count; last = bar->chords[j++].chord) {
      changes += !cq_chord_equals(last, bar->chords[j].chord);
    }
    sevenths += __builtin_popcount(cq_chord_classes(last)) > 3;
  }
  outlook->forecast.pace = (float)changes / (float)request.bars;
  outlook->forecast.sevenths = 2 * sevenths > request.bars;
  if (is_mostly_a_line(wanted->chart) && is_blues(&opening) && mostly_plays_blues(request)) {
    play_blues(wanted, &opening, outlook);
  }
}

static void write_steps(cq_outlook* outlook, cq_metre metre)
{
  const int32_t length = cq_metre_bar(metre);
  const int32_t step = cq_metre_chord_step(metre);
  for (int32_t i = 0; i < CQ_FORECAST_STEPS && i * step / length < CQ_OUTLOOK_BARS; ++i) {
    const cq_chart_bar* bar = &outlook->bars[i * step / length].bar;
    const int32_t from = i * step % length;
    const int32_t until = CQ_MIN(from + step, length);
    outlook->forecast.chords[i] = cq_chart_bar_chord(bar, from);
    for (int32_t slice = from * CQ_BAR_SLICES / length; slice < until * CQ_BAR_SLICES / length;
         ++slice) {
      outlook->forecast.struck[i] |= bar->struck[slice];
    }
  }
}

cq_outlook cq_outlook_at(const cq_outlook_request* request)
{
  const cq_chart* chart = request->chart;
  const cq_ticks length = cq_metre_bar(request->grid.metre);
  // A first note late in its bar is a pickup.
  const cq_ticks first_bar =
      cq_grid_next(&request->grid, request->first_note - length * 3 / 8 + 1, length);
  cq_key key = request->fixed;
  key = key.scale || !chart->count ? key : cq_chart_bar_at(chart, chart->count - 1)->key;
  key.scale = key.scale ? key.scale : cq_key_numbered(0).scale;
  cq_outlook outlook = {.forecast = {.grid = request->grid,
                                     .start = request->start,
                                     .bar = (int32_t)CQ_CLAMP((request->start - first_bar) / length,
                                                              -1, INT32_MAX / 2),
                                     .heard_key = key,
                                     .key = request->fixed}};
  follow_form(request, &outlook);
  follow_style(request, &outlook);
  write_steps(&outlook, request->grid.metre);
  return outlook;
}
