// Finds what follows some bars: their cues lead to places in the layers, each place is weighed by
// how like the cue its own past is, and the likeliest places vote on whose next bars to take.

#include "memory/recall.h"

#include "memory/model.h"
#include "support/perceptron.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
  CUE_BARS = 12,   // How far back places are compared: a whole blues
  PHRASE_BARS = 4, // How far back cues are taken from, and how far ahead votes reach
  MOST_PLACES = 64,
  MOST_LINKS = 192,
};

// The evidence for a place, in nats.
#define SAME_CHORDS 3.5F // For the last bar. Each earlier one counts FADING as much as the next
#define FADING 0.88F
#define SAME_NOTES 3.0F
#define SAME_KEY 1.2F
#define SAME_PHASE 0.3F // In a phrase of four bars, and again in a pair
#define EACH_BAR_GIVEN 0.15F

// With no sequel to weigh the places against, nothing is being guessed. Music is being made, so
// its key, its phrases and its running on unbroken count so many times as much.
#define SHAPELINESS 4.0F

// Votes are flatter than the odds, since the bars of one piece are not independent witnesses.
#define VOTING_POWER 0.4F

// The places must expect this much more of the chords to be right than the piece's own sequel gets.
#define LEAST_GAIN 0.1F

// A bar that might come next.
typedef struct {
  const cq_model* model;
  uint32_t number;
  int shift;   // From 0 to 11
  int bars;    // How many its piece has from there on, up to those still wanted
  float score; // The logarithm of its weight
  float familiarity;
  cq_bar_outline ahead[PHRASE_BARS]; // Its first bars, as they would be played here
  float agreement; // The share of their chords that all the places expect to be right
} place;

typedef struct {
  const cq_recall_request* request;
  cq_bar_outline past[CUE_BARS + CQ_MOST_RECALLED_BARS]; // The cue, then the bars recalled so far
  int count;
  int cued;      // How many of those are the cue
  int in_phrase; // The next bar's place in a phrase of four, as far as the chart tells
  int wanted;
  bool opens_section;
  bool guessing;
  cq_key key;
  place places[MOST_PLACES]; // The best so far, best first
  int place_count;
} search;

// Whether the place is among the last bars of the piece now being played, which working memory has.
static bool is_recent(const cq_bars* bars, uint32_t number)
{
  return bars->bars[number].piece == bars->piece && bars->count - number < CQ_CHART_BARS / 2;
}

// Adds the evidence of the bars before a place.
static void compare_past(const search* now, place* option)
{
  // What unrelated bars share on average, and the likeness of notes that only the same music has.
  static const float chords_by_chance = 0.35F;
  static const float notes_by_chance = 0.5F;
  const cq_bars* bars = option->model->bars;
  float recency = 1.0F;
  float same_notes = 0.0F;
  int back = 1;
  for (; back <= CQ_MIN(now->count, CUE_BARS) && cq_bars_reach(bars, option->number, -back);
       ++back, recency *= FADING) {
    const cq_bar_outline* ours = &now->past[now->count - back];
    const cq_bar_outline theirs = cq_bars_outline(bars, option->number - (uint32_t)back);
    if (ours->silent) {
      continue;
    }
    option->score += recency * SAME_CHORDS *
                     (cq_chords_likeness(ours, &theirs, option->shift) - chords_by_chance);
    if (back <= PHRASE_BARS && ours->bar->notes && theirs.bar->notes) {
      const float excess = cq_notes_likeness(ours, &theirs, option->shift) - notes_by_chance;
      same_notes += CQ_MAX(excess, 0.0F) / (1.0F - notes_by_chance);
    }
  }
  option->score += SAME_NOTES * same_notes;
  option->familiarity = CQ_MIN(same_notes / (0.75F * PHRASE_BARS), 1.0F);
}

static float key_score(const search* now, const cq_kept_bar* kept, int shift)
{
  const cq_key key = kept->bar.key;
  const int apart = cq_pitch_class(key.tonic + shift - now->key.tonic);
  if (key.minor == now->key.minor) {
    return apart ? 0.0F : SAME_KEY;
  }
  return apart == (key.minor ? 9 : 3) ? SAME_KEY / 2 : 0.0F;
}

// How like the first bars from a place are to the likest run of the cue.
static float likeness_to_cue(const search* now, const place* option)
{
  const int count = CQ_MIN(CQ_MIN(option->bars, PHRASE_BARS), now->cued);
  float most = 0.0F;
  for (int from = now->cued - count; from >= 0 && count; from -= 2) {
    float sum = 0.0F;
    for (int i = 0; i < count; ++i) {
      const cq_bar_outline theirs =
          cq_bars_outline(option->model->bars, option->number + (uint32_t)i);
      sum += cq_chords_likeness(&now->past[from + i], &theirs, option->shift);
    }
    most = CQ_MAX(most, sum / (float)count);
  }
  return most;
}

// What the request asks of the bars themselves.
static float aim_score(const search* now, const place* option)
{
  static const float contrast = 30.0F;
  static const float arrival = 4.0F;
  const cq_kept_bar* first = &option->model->bars->bars[option->number];
  const cq_metre metre = now->request->metre;
  float score = EACH_BAR_GIVEN * (float)CQ_MIN(option->bars, 2 * PHRASE_BARS);
  score += first->in_section % PHRASE_BARS == now->in_phrase ? SAME_PHASE : 0.0F;
  score += first->in_section % 2 == now->in_phrase % 2 ? SAME_PHASE : 0.0F;
  score += (first->bar.metre.count % 3 == 0) == (metre.count % 3 == 0) ? 1.0F : 0.0F;
  score = (score + key_score(now, first, option->shift)) * (now->guessing ? 1.0F : SHAPELINESS);
  if (now->opens_section) {
    const float too_like = CQ_MAX(likeness_to_cue(now, option) - 0.4F, 0.0F);
    score -= contrast * too_like;
  }
  if (!now->count) {
    const bool on_tonic = (first->outline.roots[0] + option->shift) % 12 == now->key.tonic;
    score += (on_tonic ? 2.0F : 0.0F) +
             (cq_bars_reach(option->model->bars, option->number, -1) ? 0.0F : 3.0F);
  }
  const cq_chord goal = now->request->leads_to;
  const cq_chord next = cq_chord_moved(first[option->bars - 1].next, option->shift);
  if (option->bars == now->wanted && goal.quality != CQ_NO_CHORD && next.quality != CQ_NO_CHORD &&
      next.root == goal.root) {
    score += arrival;
  }
  return score;
}

static void consider(search* now, place option, float prior)
{
  const cq_bars* bars = option.model->bars;
  const cq_kept_bar* first = &bars->bars[option.number];
  if (is_recent(bars, option.number) || (now->opens_section && first->in_section)) {
    return;
  }
  for (int i = 0; i < now->place_count; ++i) {
    const place* known = &now->places[i];
    if (known->number == option.number && known->model == option.model &&
        known->shift == option.shift) {
      return;
    }
  }
  while (option.bars < now->wanted && cq_bars_reach(bars, option.number, option.bars) &&
         first[option.bars].outline.triads[CQ_OUTLINE_SAMPLES - 1]) {
    ++option.bars;
  }
  if (!option.bars) {
    return;
  }
  compare_past(now, &option);
  option.score += logf(prior * (float)first->weight) + aim_score(now, &option);
  int index = now->place_count;
  now->place_count = CQ_MIN(index + 1, MOST_PLACES);
  for (; index > 0 && now->places[index - 1].score < option.score; --index) {
    now->places[CQ_MIN(index, MOST_PLACES - 1)] = now->places[index - 1];
  }
  if (index < MOST_PLACES) {
    now->places[index] = option;
  }
}

// Considers what followed the bars that share a cue with the one `back` bars before the next.
static void follow_cue(search* now, const cq_model* model, float prior, cq_cue_kind kind, int back)
{
  const cq_bars* bars = model->bars;
  const cq_bar_outline* ours = &now->past[now->count - back];
  const cq_bar_cue cue = cq_bar_cue_of(kind, ours > now->past ? ours - 1 : NULL, ours);
  uint32_t numbers[MOST_LINKS];
  const size_t count = cq_bars_find(bars, kind, cue, numbers, MOST_LINKS / (size_t)back);
  for (size_t i = 0; i < count; ++i) {
    if (cq_bars_reach(bars, numbers[i], back)) {
      const cq_bar_outline theirs = cq_bars_outline(bars, numbers[i]);
      const int anchor = cq_bar_cue_of(kind, &theirs, &theirs).anchor;
      consider(now,
               (place){.model = model,
                       .number = numbers[i] + (uint32_t)back,
                       .shift = cq_pitch_class(cue.anchor - anchor)},
               prior);
    }
  }
}

// Considers the openings of sections, in the present key or its relative.
static void follow_sections(search* now, const cq_model* model, float prior)
{
  uint32_t numbers[MOST_LINKS];
  const size_t count =
      cq_bars_find(model->bars, CQ_CUE_SECTION, (cq_bar_cue){.hash = 1}, numbers, MOST_LINKS);
  for (size_t i = 0; i < count; ++i) {
    const cq_key key = model->bars->bars[numbers[i]].bar.key;
    const int relative = key.minor == now->key.minor ? 0 : key.minor ? 9 : 3;
    consider(now,
             (place){.model = model,
                     .number = numbers[i],
                     .shift = cq_pitch_class(now->key.tonic + relative - key.tonic)},
             prior);
  }
}

static void find_places(search* now)
{
  // A layer with fewer bars than this counts for less.
  static const float fluent = 256.0F;
  const cq_layers layers = now->request->layers;
  const cq_model* models[] = {layers.style, layers.memory};
  now->place_count = 0;
  for (size_t layer = 0; layer < CQ_COUNT(models); ++layer) {
    const cq_model* model = models[layer];
    const float share = !models[1 - layer] ? 1.0F : layer ? 1.0F - layers.blend : layers.blend;
    if (!model || share <= 0.0F) {
      continue;
    }
    const float prior = share * share / CQ_MAX(model->bars->weight, fluent);
    const int before = now->place_count;
    for (int back = 1; back <= CQ_MIN(now->count, PHRASE_BARS); ++back) {
      follow_cue(now, model, prior, CQ_CUE_IDENTITY, back);
      follow_cue(now, model, prior, CQ_CUE_INVARIANCE, back);
    }
    if (now->count) {
      follow_cue(now, model, prior, CQ_CUE_SCHEMA, 1);
    }
    if (now->opens_section || now->place_count == before || !now->in_phrase) {
      follow_sections(now, model, prior);
    }
  }
}

static cq_bar_outline moved(cq_bar_outline bar, int shift)
{
  for (int sample = 0; sample < CQ_OUTLINE_SAMPLES; ++sample) {
    bar.roots[sample] = (uint8_t)cq_pitch_class(bar.roots[sample] + shift);
    bar.triads[sample] =
        (uint16_t)cq_classes_moved(bar.triads[sample], (unsigned)cq_pitch_class(shift));
  }
  return bar;
}

// The share of the next bars' chords that the places expect some bars to get right. Bars that are
// missing from them count as no better than chance.
static float agreement(const search* now, const cq_bar_outline* bars, int count)
{
  const int wanted = CQ_MIN(now->wanted, PHRASE_BARS);
  float sum = 0.0F;
  float total = 0.0F;
  for (const place* voter = now->places; voter < now->places + now->place_count; ++voter) {
    const float weight = expf(VOTING_POWER * (voter->score - now->places[0].score));
    for (int i = 0; i < CQ_MIN(wanted, voter->bars); ++i) {
      const float likeness = i < count ? cq_chords_likeness(&bars[i], &voter->ahead[i], 0) : 0.4F;
      sum += weight * likeness * likeness;
      total += weight;
    }
  }
  return sum / total;
}

static void take_votes(search* now)
{
  for (place* option = now->places; option < now->places + now->place_count; ++option) {
    for (int i = 0; i < CQ_MIN(option->bars, PHRASE_BARS); ++i) {
      option->ahead[i] =
          moved(cq_bars_outline(option->model->bars, option->number + (uint32_t)i), option->shift);
    }
  }
  for (place* option = now->places; option < now->places + now->place_count; ++option) {
    option->agreement = agreement(now, option->ahead, option->bars);
  }
}

static bool sequel_is_better(const search* now)
{
  const cq_recall_request* request = now->request;
  if (!now->guessing) {
    return false;
  }
  cq_bar_outline bars[PHRASE_BARS];
  for (int i = 0; i < PHRASE_BARS; ++i) {
    const int32_t source =
        cq_sequel_source(request->sequel, request->chart, request->end, request->end + i);
    bars[i] =
        moved(cq_bar_outline_of(cq_chart_bar_at(request->chart, source)), request->sequel.shift);
  }
  const float own = agreement(now, bars, PHRASE_BARS);
  float best = 0.0F;
  for (int i = 0; i < now->place_count; ++i) {
    best = fmaxf(best, now->places[i].agreement);
  }
  const float doubt = 1.0F - now->places[0].familiarity;
  return best <= own + doubt * (LEAST_GAIN + 0.85F * request->sequel.likeness);
}

// A draw by weight, which below temperature 1 leans to the place that most others agree with.
static const place* choose(const search* now, cq_random* random)
{
  static const float nats_for_agreeing = 20.0F;
  const float heat = CQ_CLAMP(now->request->temperature, 0.0F, 1.0F);
  // Where nothing is to be guessed, what most agree with would only be the dullest.
  const float caution = now->guessing ? nats_for_agreeing * (1.0F - heat) : 0.0F;
  float weights[MOST_PLACES];
  for (int i = 0; i < now->place_count; ++i) {
    const place* option = &now->places[i];
    weights[i] = option->score + caution * option->agreement / CQ_MAX(heat, 0.01F);
  }
  cq_softmax(weights, (size_t)now->place_count);
  const size_t drawn = cq_random_choose(random, weights, (size_t)now->place_count);
  return &now->places[CQ_MIN(drawn, (size_t)now->place_count - 1)];
}

// Moves each change of chord to the nearest beat of another metre, or the one before on a tie.
static void fit_to_metre(cq_chart_bar* bar, cq_metre metre)
{
  const int32_t length = cq_metre_bar(metre);
  const int32_t step = cq_metre_chord_step(metre);
  const int64_t old_length = cq_metre_bar(bar->metre);
  int count = 1;
  for (int i = 1; i < bar->chord_count; ++i) {
    const int32_t exact = (int32_t)(bar->chords[i].in_bar * (int64_t)length / old_length);
    const int32_t in_bar = (exact + step / 2) / step * step;
    if (in_bar > bar->chords[count - 1].in_bar && in_bar < length) {
      bar->chords[count++] = (cq_chart_chord){bar->chords[i].chord, in_bar};
    }
  }
  bar->chord_count = (uint8_t)count;
  bar->metre = metre;
  bar->length = length;
}

static void take_bars(search* now, const place* chosen, cq_recalled* recalled)
{
  const int shift = cq_nearest_shift(chosen->shift);
  for (int i = 0; i < chosen->bars; ++i) {
    const uint32_t number = chosen->number + (uint32_t)i;
    const cq_kept_bar* kept = &chosen->model->bars->bars[number];
    const int index = now->count + i;
    cq_recalled_bar* next = &recalled->bars[index - now->cued];
    *next = (cq_recalled_bar){cq_chart_bar_moved(kept->bar, shift), !kept->in_section,
                              chosen->model, number, shift};
    fit_to_metre(&next->bar, now->request->metre);
    const cq_chart_bar* last = index ? now->past[index - 1].bar : NULL;
    next->bar.start = last ? last->start + last->length : 0;
    // A passage that is only like the cue does not change its key, or a long run would wander.
    next->bar.key = chosen->familiarity < 0.5F ? now->key : next->bar.key;
    now->key = next->bar.key;
    now->past[index] = cq_bar_outline_of(&next->bar);
  }
  now->count += chosen->bars;
  now->in_phrase = (now->in_phrase + chosen->bars) % PHRASE_BARS;
  now->wanted -= chosen->bars;
  now->opens_section = false;
}

static void take_cue(search* now, const cq_chart* chart, int32_t end)
{
  cq_outline outline;
  cq_outline_make(&outline, chart, end);
  now->count = now->cued = CQ_MIN(outline.count, CUE_BARS);
  memcpy(now->past, &outline.bars[outline.count - now->count],
         (size_t)now->count * sizeof(cq_bar_outline));
  now->in_phrase = (outline.first + outline.count - outline.origin) % PHRASE_BARS;
}

bool cq_recall_bars(const cq_recall_request* request, cq_recalled* recalled)
{
  search now = {.request = request, .wanted = request->bars, .key = request->key};
  if (request->chart) {
    take_cue(&now, request->chart, request->end);
  }
  now.opens_section = request->new_section || !now.cued;
  now.guessing = now.cued && request->sequel.lag && !request->new_section;
  now.in_phrase = now.opens_section ? 0 : now.in_phrase;
  cq_random random = {request->seed};
  while (now.wanted > 0) {
    const bool first = now.count == now.cued;
    find_places(&now);
    take_votes(&now);
    if (!now.place_count || (first && sequel_is_better(&now))) {
      return false;
    }
    const place* chosen = choose(&now, &random);
    recalled->familiarity = first ? chosen->familiarity : recalled->familiarity;
    take_bars(&now, chosen, recalled);
    now.guessing &= chosen->familiarity >= 0.5F;
  }
  return true;
}

void cq_recall_notes(const cq_recalled_bar* bar, cq_bar_notes* notes)
{
  cq_bars_notes(bar->model->bars, bar->number, bar->shift, notes);
}
