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
  PHRASE_BARS = 4, // How far back cues are taken from
  VOTED_BARS = 8,
  TRIADS = 24, // A root, with a minor third or not
  MOST_PLACES = 64,
  MOST_LINKS = 192,
};

// The evidence for a place, in nats.
#define SAME_CHORDS 3.5F // For the last bar. Each earlier one counts FADING as much as the next
#define FADING 0.95F
#define SAME_NOTES 3.0F
#define SAME_KEY 1.2F
#define SAME_PHASE 0.3F // In a phrase of four bars, and again in a pair
#define EACH_BAR_GIVEN 0.15F

// With no sequel to weigh the places against, nothing is being guessed. Music is being made, so
// its past, its key, its phrases and its running on unbroken count so many times as much.
#define SHAPELINESS 4.0F

// Votes are flatter than the odds, since the bars of one piece are not independent witnesses.
#define VOTING_POWER 0.47F

// From this familiarity on, a place is the very music that is being played.
#define FAMILIAR 0.5F

// A bar that might come next.
typedef struct {
  const cq_model* model;
  uint32_t number;
  int shift;   // From 0 to 11
  int bars;    // How many its piece has from there on, up to those still wanted
  float score; // The logarithm of its weight
  float familiarity;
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
  // While guessing, every place that is considered votes for its next chords.
  double votes[VOTED_BARS][CQ_OUTLINE_SAMPLES][TRIADS];
  double voters[VOTED_BARS];
  cq_chart_bar own[CQ_MOST_RECALLED_BARS]; // The sequel's bars
  float own_shares[CQ_MOST_RECALLED_BARS]; // Their votes, with what the sequel deserves by itself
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
  float recency = 1.0F / FADING;
  float same_notes = 0.0F;
  float same_bars = 0.0F;
  int back = 1;
  for (; back <= CQ_MIN(now->count, CUE_BARS) && cq_bars_reach(bars, option->number, -back);
       ++back) {
    const cq_bar_outline* ours = &now->past[now->count - back];
    const cq_bar_outline theirs = cq_bars_outline(bars, option->number - (uint32_t)back);
    recency *= FADING;
    if (ours->silent) {
      continue;
    }
    const float chords = cq_chords_likeness(ours, &theirs, option->shift);
    option->score += recency * SAME_CHORDS * (chords - chords_by_chance);
    if (back <= PHRASE_BARS && ours->bar->notes && theirs.bar->notes) {
      const float excess = cq_notes_likeness(ours, &theirs, option->shift) - notes_by_chance;
      const float same = CQ_MAX(excess, 0.0F) / (1.0F - notes_by_chance);
      same_notes += same;
      // A player's habitual figure on other chords is not the same music.
      same_bars += chords > chords_by_chance ? same : 0.0F;
    }
  }
  option->score = option->score * (now->guessing ? 1.0F : SHAPELINESS) + SAME_NOTES * same_notes;
  option->familiarity = CQ_MIN(same_bars / (0.75F * PHRASE_BARS), 1.0F);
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
  // A piece that has only just begun is still in the section that it began with.
  score += !now->guessing && now->count < CUE_BARS && first->in_section == now->count ? 3.0F : 0.0F;
  const cq_chord goal = now->request->leads_to;
  const cq_chord next = cq_chord_moved(first[option->bars - 1].next, option->shift);
  if (option->bars == now->wanted && goal.quality != CQ_NO_CHORD && next.quality != CQ_NO_CHORD &&
      next.root == goal.root) {
    score += arrival;
  }
  return score;
}

static int triad_at(const cq_bar_outline* bar, int sample, int shift)
{
  const int root = bar->roots[sample];
  return (root + shift) % 12 + 12 * cq_has_class(bar->triads[sample], root + 3);
}

static void vote(search* now, const place* voter)
{
  const double weight = exp((double)(VOTING_POWER * voter->score));
  for (int i = 0; i < CQ_MIN(voter->bars, VOTED_BARS); ++i) {
    const cq_bar_outline* bar = &voter->model->bars->bars[voter->number + (uint32_t)i].outline;
    for (int sample = 0; sample < CQ_OUTLINE_SAMPLES; ++sample) {
      now->votes[i][sample][triad_at(bar, sample, voter->shift)] += weight;
    }
    now->voters[i] += weight;
  }
}

static void consider(search* now, place option, float prior)
{
  const cq_bars* bars = option.model->bars;
  const cq_kept_bar* first = &bars->bars[option.number];
  // A rest only holds the chord before it, and leads nowhere. It may be the very gap to be filled.
  const bool rests = now->request->leads_to.quality != CQ_NO_CHORD && !first->bar.notes;
  if (rests || is_recent(bars, option.number) || (now->opens_section && first->in_section)) {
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
  if (now->guessing) {
    vote(now, &option);
  }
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

// The share of the votes that some chords have as the nth bar from here.
static float share_of(const search* now, int nth, const cq_bar_outline* bar, int shift)
{
  if (nth >= VOTED_BARS || now->voters[nth] <= 0) {
    return 0.0F;
  }
  double sum = 0;
  for (int sample = 0; sample < CQ_OUTLINE_SAMPLES; ++sample) {
    sum += now->votes[nth][sample][triad_at(bar, sample, shift)];
  }
  return (float)(sum / (CQ_OUTLINE_SAMPLES * now->voters[nth]));
}

// Other songs are a poor guide beside what a piece has done itself, so its sequel has a head start,
// and one that cannot be made up if it is likely to be mostly right.
static void weigh_sequel(search* now)
{
  const cq_recall_request* request = now->request;
  const float sureness = request->sequel.likeness;
  const float head_start = sureness > 0.5F ? 1.0F : fmaxf(1.5F * (sureness - 0.22F), 0.05F);
  for (int i = 0; i < request->bars; ++i) {
    const int32_t source = request->sources ? request->sources[i]
                                            : cq_sequel_source(request->sequel, request->chart,
                                                               request->end, request->end + i);
    now->own[i] =
        cq_chart_bar_moved(*cq_chart_bar_at(request->chart, source), request->sequel.shift);
    const cq_bar_outline outline = cq_bar_outline_of(&now->own[i]);
    now->own_shares[i] = outline.triads[0] ? share_of(now, i, &outline, 0) + head_start : 0.0F;
  }
}

// How much more of the vote a place's nth bar has than the sequel's, or 0.
static float gain_at(const search* now, const place* option, int nth)
{
  if (nth >= option->bars) {
    return 0.0F;
  }
  const cq_bar_outline bar = cq_bars_outline(option->model->bars, option->number + (uint32_t)nth);
  return fmaxf(share_of(now, nth, &bar, option->shift) - now->own_shares[nth], 0.0F);
}

static float gain_of(const search* now, const place* option)
{
  float sum = 0.0F;
  for (int i = 0; i < VOTED_BARS; ++i) {
    sum += gain_at(now, option, i);
  }
  return sum;
}

// A draw by weight. A guess below temperature 1 leans to the place that gains most on the sequel.
static const place* choose(const search* now, cq_random* random)
{
  static const float nats_for_a_bar = 30.0F;
  const float heat = CQ_CLAMP(now->request->temperature, 0.01F, 1.0F);
  const bool leans = now->guessing && now->places[0].familiarity < FAMILIAR;
  float weights[MOST_PLACES];
  for (int i = 0; i < now->place_count; ++i) {
    const place* option = &now->places[i];
    weights[i] = leans
                     ? option->score + nats_for_a_bar * (1.0F / heat - 1.0F) * gain_of(now, option)
                 : now->guessing ? option->score / heat
                                 : option->score;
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

// A guess from a place that is only like the cue keeps the sequel's bars, but for those it betters.
static void take_bars(search* now, const place* chosen, cq_recalled* recalled)
{
  const int shift = cq_nearest_shift(chosen->shift);
  const bool familiar = chosen->familiarity >= FAMILIAR;
  const bool varies_sequel = now->guessing && !familiar;
  const int count = varies_sequel ? now->wanted : chosen->bars;
  for (int i = 0; i < count; ++i) {
    const uint32_t number = chosen->number + (uint32_t)CQ_MIN(i, chosen->bars - 1);
    const cq_kept_bar* kept = &chosen->model->bars->bars[number];
    const bool own = varies_sequel && gain_at(now, chosen, i) <= 0.0F;
    cq_recalled_bar* next = &recalled->bars[now->count - now->cued];
    *next = (cq_recalled_bar){own ? now->own[i] : cq_chart_bar_moved(kept->bar, shift),
                              !own && !kept->in_section, chosen->model, number, shift};
    fit_to_metre(&next->bar, now->request->metre);
    const cq_chart_bar* last = now->count ? now->past[now->count - 1].bar : NULL;
    next->bar.start = last ? last->start + last->length : 0;
    // Only the very music may change the key, or a long run would wander.
    next->bar.key = familiar ? next->bar.key : now->key;
    now->key = next->bar.key;
    now->past[now->count++] = cq_bar_outline_of(&next->bar);
  }
  now->in_phrase = (now->in_phrase + count) % PHRASE_BARS;
  now->wanted -= count;
  now->opens_section = false;
  now->guessing = false;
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
    if (!now.place_count) {
      return false;
    }
    if (now.guessing) {
      weigh_sequel(&now);
    }
    const place* chosen = choose(&now, &random);
    if (now.guessing && chosen->familiarity < FAMILIAR && gain_of(&now, chosen) <= 0.0F) {
      return false;
    }
    recalled->familiarity = first ? chosen->familiarity : recalled->familiarity;
    take_bars(&now, chosen, recalled);
  }
  return true;
}

void cq_recall_notes(const cq_recalled_bar* bar, cq_bar_notes* notes)
{
  cq_bars_notes(bar->model->bars, bar->number, bar->shift, notes);
}
