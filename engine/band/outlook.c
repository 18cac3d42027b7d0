#include "band/outlook.h"

#include "memory/recall.h"
#include "perception/form/cycle.h"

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

static bool has_given_chord(const cq_chart_bar* bar)
{
  const cq_chord chord = bar->chords[bar->chord_count - 1].chord;
  return bar->notes && chord.quality != CQ_NO_CHORD && !chord.implied;
}

// Where the form is best heard. A player who has given the changes and then solos over them still
// means those, so that is after the last bar with chords of its own, if they were going round.
static int32_t find_end(const cq_chart* chart, int32_t end)
{
  int32_t given = end;
  while (given > cq_chart_first(chart) && !has_given_chord(cq_chart_bar_at(chart, given - 1))) {
    --given;
  }
  return given < end && cq_form_cycle(chart, given).bars > 1 ? given : end;
}

// A section is one time round, or as many as make about eight bars, or eight bars of a long chorus.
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
    for (int i = 0; i < CQ_BAR_SLICES; ++i) {
      bar->struck[i] =
          (uint16_t)cq_classes_moved(source->struck[i], (unsigned)cq_pitch_class(shift));
    }
    bar->chord_count = source->chord_count;
    for (int i = 0; i < source->chord_count; ++i) {
      bar->chords[i] = (cq_chart_chord){cq_chord_moved(source->chords[i].chord, shift),
                                        source->chords[i].in_bar};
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

static const cq_chart_bar* blues_bar(const cq_recalled* opening, int32_t number)
{
  return &opening->bars[cq_cycle_place((cq_cycle){.bars = CQ_BLUES_BARS}, number)].bar;
}

// How well a line suits the twelve bars, moved up to a tonic. A note counts until the next one.
static float blues_fit(const cq_outlook* outlook, const cq_chart* chart, const cq_recalled* opening,
                       int tonic)
{
  static const float degrees[12] = {4, -3, 1, 1.8F, 2, 1.5F, 0.5F, 2.5F, -2, 1.2F, 1.6F, -1};
  const cq_band_bar* now = &outlook->bars[0];
  const int shift = tonic - blues_bar(opening, 0)->chords[0].chord.root;
  float fit = 0;
  for (int32_t i = cq_chart_first(chart); i < chart->count; ++i) {
    const cq_chart_bar* bar = cq_chart_bar_at(chart, i);
    const int32_t ago = (int32_t)llround((double)(now->bar.start - bar->start) / now->bar.length);
    const cq_chord chord =
        cq_chord_moved(blues_bar(opening, now->number - ago)->chords[0].chord, shift);
    for (int slice = 0, pitch = 0; slice < CQ_BAR_SLICES; ++slice) {
      pitch = bar->top[slice] ? bar->top[slice] : pitch;
      if (pitch) {
        fit += degrees[cq_pitch_class(pitch - tonic)] + (cq_chord_holds(chord, pitch) ? 2.0F : 0);
      }
    }
  }
  return fit;
}

// The listener knows major and minor keys, and hears a blues scale in the one a third above.
static int blues_tonic(const cq_outlook* outlook, const cq_chart* chart, const cq_recalled* opening)
{
  int best = blues_bar(opening, 0)->chords[0].chord.root;
  float best_fit = blues_fit(outlook, chart, opening, best);
  for (int tonic = 0; tonic < 12; ++tonic) {
    const float fit = blues_fit(outlook, chart, opening, tonic);
    best = fit > best_fit ? tonic : best;
    best_fit = fmaxf(fit, best_fit);
  }
  return best;
}

// Whoever plays a line to a blues band means the twelve bars, whatever chords its notes suggest.
static void play_blues(cq_outlook* outlook, const cq_chart* chart, const cq_recalled* opening,
                       cq_key fixed)
{
  int shift = 0;
  if (!fixed.scale) {
    const int tonic = blues_tonic(outlook, chart, opening);
    shift = tonic - blues_bar(opening, 0)->chords[0].chord.root;
    outlook->key =
        (cq_key){.tonic = (uint8_t)tonic,
                 .scale = (uint16_t)cq_classes_moved(cq_key_numbered(0).scale, (unsigned)tonic),
                 .confidence = blues_certainty};
  }
  outlook->certainty = blues_certainty;
  for (cq_band_bar* coming = outlook->bars; coming < outlook->bars + CQ_OUTLOOK_BARS; ++coming) {
    const int32_t place = cq_cycle_place((cq_cycle){.bars = CQ_BLUES_BARS}, coming->number);
    take_chords(&coming->bar, blues_bar(opening, place), shift);
    coming->opens_section = place == 0 && coming->number > 0;
    coming->ends_section = place == CQ_BLUES_BARS - 1;
  }
}

// The key of most bars, which is steadier than the last one's.
static cq_key usual_key(const cq_chart* chart, cq_key otherwise)
{
  int counts[12] = {0};
  cq_key usual = otherwise;
  int most = 0;
  for (int32_t i = cq_chart_first(chart); i < chart->count; ++i) {
    const cq_key key = cq_chart_bar_at(chart, i)->key;
    if (key.scale && ++counts[key.tonic] > most) {
      most = counts[key.tonic];
      usual = key;
    }
  }
  return usual;
}

static void hear_style(cq_outlook* outlook, cq_recall_request request, cq_key fixed)
{
  cq_recalled recalled;
  request.layers.memory = NULL;
  request.must_be_familiar = false;
  request.end = 0;
  request.key = fixed.scale ? fixed : usual_key(request.chart, request.key);
  request.bars = CQ_MOST_RECALLED_BARS;
  if (!request.layers.style || !cq_recall_bars(&request, &recalled)) {
    return;
  }
  int sevenths = 0;
  cq_chord last = {0};
  for (int i = 0; i < request.bars; ++i) {
    const cq_chart_bar* bar = &recalled.bars[i].bar;
    for (int j = 0; j < bar->chord_count; last = bar->chords[j++].chord) {
      outlook->pace += cq_chord_equals(last, bar->chords[j].chord) ? 0 : 1.0F / (float)request.bars;
    }
    sevenths += __builtin_popcount(cq_chord_classes(last)) > 3;
  }
  outlook->sevenths = 2 * sevenths > request.bars;
  int32_t given = 0;
  for (int32_t i = cq_chart_first(request.chart); i < request.chart->count; ++i) {
    given += has_given_chord(cq_chart_bar_at(request.chart, i));
  }
  if (4 * given <= request.chart->count - cq_chart_first(request.chart) && is_blues(&recalled) &&
      mostly_plays_blues(request)) {
    play_blues(outlook, request.chart, &recalled, fixed);
  }
}

cq_outlook cq_outlook_at(const cq_chart* chart, cq_layers layers, cq_key fixed, uint64_t seed,
                         int32_t bar, cq_ticks start, cq_metre metre)
{
  const int32_t length = cq_metre_bar(metre);
  const cq_chart_bar* last = chart->count ? cq_chart_bar_at(chart, chart->count - 1) : NULL;
  // Bars are counted by time, so a player who rests keeps their place.
  const cq_ticks since = last ? cq_floor_to(start - last->start + length / 2, length) / length : 1;
  const int32_t number =
      (int32_t)CQ_CLAMP(chart->count - 1 + since, cq_chart_first(chart), INT32_MAX / 2);
  const int32_t end = find_end(chart, CQ_MIN(number, chart->count));
  const cq_sequel sequel = cq_form_sequel(chart, end);
  const cq_cycle sections = find_sections(chart, end, number - bar);

  cq_outlook outlook = {
      .certainty = sequel.likeness,
      .key = last && last->key.scale ? last->key : (cq_key){.scale = cq_key_numbered(0).scale}};
  outlook.key = fixed.scale ? fixed : outlook.key;
  const cq_recall_request request = {
      .layers = layers,
      .chart = chart,
      .end = end,
      .must_be_familiar = sequel.lag && (!layers.style || sequel.likeness >= known_form),
      .key = outlook.key,
      .metre = metre,
      .bars = number - end + CQ_OUTLOOK_BARS,
      .seed = seed};
  cq_recalled recalled;
  const bool recalls =
      end > 0 && request.bars <= CQ_MOST_RECALLED_BARS && cq_recall_bars(&request, &recalled);
  outlook.certainty = recalls ? fmaxf(recalled.familiarity, style_certainty) : outlook.certainty;
  outlook.from_style = recalls && layers.style;
  outlook.rests = sequel.lag && number - sequel.lag < end &&
                  number - sequel.lag >= cq_chart_first(chart) &&
                  !cq_chart_bar_at(chart, number - sequel.lag)->notes;
  for (int32_t i = 0; i < CQ_OUTLOOK_BARS; ++i) {
    cq_band_bar* coming = &outlook.bars[i];
    *coming =
        (cq_band_bar){.bar = {.start = start + (cq_ticks)i * length,
                              .length = length,
                              .metre = metre,
                              .key = outlook.key,
                              .chord_count = 1},
                      .number = bar + i,
                      .opens_section = bar + i > 1 && cq_cycle_place(sections, number + i) == 0,
                      .ends_section = bar + i > 1 && cq_cycle_place(sections, number + i + 1) == 0};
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
  hear_style(&outlook, request, fixed);
  return outlook;
}

cq_chord_forecast cq_outlook_forecast(const cq_outlook* outlook, const cq_grid* grid, cq_key key)
{
  cq_chord_forecast forecast = {.grid = *grid,
                                .start = outlook->bars[0].bar.start,
                                .bar = outlook->bars[0].number,
                                .heard_key = outlook->key,
                                .certainty = outlook->certainty,
                                .pace = outlook->pace,
                                .sevenths = outlook->sevenths,
                                .from_style = outlook->from_style,
                                .key = key};
  const int32_t length = cq_metre_bar(grid->metre);
  const int32_t step = cq_metre_chord_step(grid->metre);
  for (int32_t i = 0; i < CQ_FORECAST_STEPS; ++i) {
    const int32_t at = i * step;
    if (at / length < CQ_OUTLOOK_BARS) {
      forecast.chords[i] = cq_chart_bar_chord(&outlook->bars[at / length].bar, at % length);
      const int32_t end = CQ_MIN(at % length + step, length);
      for (int32_t slice = at % length * CQ_BAR_SLICES / length;
           slice < end * CQ_BAR_SLICES / length; ++slice) {
        forecast.struck[i] |= outlook->bars[at / length].bar.struck[slice];
      }
    }
  }
  return forecast;
}
