// Finds what follows some bars. Their cues lead to places in the layers, each place is scored by
// how like the cue its own past is, and the next bars are taken from a place that is drawn by its
// score. The places can also vote on the next chords.

#include "memory/recall.h"

#include "memory/model.h"

#include <math.h>
#include <string.h>

enum {
  CUE_BARS = 12,   // How far back places are compared: a whole blues
  PHRASE_BARS = 4, // How far back cues are taken from
  MOST_PLACES = 64,
  MOST_LINKS = 192,
  TRIADS = 24, // Major on each root, and then minor
};

// The evidence for a place, in nats.
#define SAME_CHORDS 3.5F // For the last bar. Each bar further back is multiplied by FADING
#define FADING 0.95F
#define SAME_NOTES 3.0F
#define SAME_KEY 1.2F
#define SAME_PHASE 0.3F // In a phrase of four bars, and again in a pair
#define EACH_BAR_GIVEN 0.15F

// When any music will do, it matters more that the bars fit than that they are the very song. So
// all the evidence but the notes' is then multiplied by this.
#define FITTING 4.0F

// A place in a layer: a bar that might come next.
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
  bool must_be_familiar;
  cq_key key;
  place places[MOST_PLACES]; // The best so far, best first
  int place_count;
  float votes[CQ_VOTED_HALVES][TRIADS]; // Of all the places that were considered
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
  option->score =
      option->score * (now->must_be_familiar ? 1.0F : FITTING) + SAME_NOTES * same_notes;
  option->familiarity = CQ_MIN(same_bars / (0.75F * PHRASE_BARS), 1.0F);
}

// The transposition, from 0 to 11, that takes a key to the present one or to its relative.
static int shift_to_key(const search* now, cq_key key)
{
  const int relative = key.minor == now->key.minor ? 0 : key.minor ? 9 : 3;
  return cq_pitch_class(now->key.tonic + relative - key.tonic);
}

// How like the first bars from a place are to the run of the cue that they most resemble.
static float likeness_to_cue(const search* now, const place* option)
{
  const int count = CQ_MIN(CQ_MIN(option->bars, PHRASE_BARS), now->cued);
  float most = 0.0F;
  for (int from = now->cued - count; from >= 0 && count; --from) {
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
  if (option->shift == shift_to_key(now, first->bar.key)) {
    score += first->bar.key.minor == now->key.minor ? SAME_KEY : SAME_KEY / 2;
  }
  score *= now->must_be_familiar ? 1.0F : FITTING;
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
  score += !now->must_be_familiar && now->count < CUE_BARS && first->in_section == now->count
               ? 3.0F
               : 0.0F;
  const cq_chord goal = now->request->leads_to;
  const cq_chord next = cq_chord_moved(first[option->bars - 1].next, option->shift);
  if (option->bars == now->wanted && cq_is_chord(goal) && cq_is_chord(next) &&
      next.root == goal.root) {
    score += arrival;
  }
  return score;
}

static int triad_number(int root, unsigned classes, int shift)
{
  return (root + shift) % 12 + 12 * cq_has_class(classes, root + 3);
}

// Votes are flatter than the odds, since the bars of one piece are not independent witnesses.
static void vote(search* now, const place* voter)
{
  const float weight = expf(voter->score / 2);
  for (int bar = 0; bar < CQ_MIN(voter->bars, CQ_VOTED_HALVES / 2); ++bar) {
    const cq_bar_outline next = cq_bars_outline(voter->model->bars, voter->number + (uint32_t)bar);
    for (int i = 0; i < CQ_OUTLINE_SAMPLES; ++i) {
      const int half = 2 * bar + (i >= CQ_OUTLINE_SAMPLES / 2);
      now->votes[half][triad_number(next.roots[i], next.triads[i], voter->shift)] += weight;
    }
  }
}

static void consider(search* now, place option, float prior)
{
  const cq_bars* bars = option.model->bars;
  const cq_kept_bar* first = &bars->bars[option.number];
  // A rest only holds the chord before it, and leads nowhere. It may be the very gap to be filled.
  const bool rests = cq_is_chord(now->request->leads_to) && !first->bar.notes;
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
  if (now->must_be_familiar) {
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
      const int shift = cq_pitch_class(cue.anchor - cq_bar_cue_of(kind, &theirs, &theirs).anchor);
      const uint32_t number = numbers[i] + (uint32_t)back;
      consider(now, (place){.model = model, .number = number, .shift = shift}, prior);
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
    const int shift = shift_to_key(now, model->bars->bars[numbers[i]].bar.key);
    consider(now, (place){.model = model, .number = numbers[i], .shift = shift}, prior);
  }
}

static void search_layer(search* now, const cq_model* model)
{
  // A layer with fewer bars than this counts for less.
  static const float fluent = 256.0F;
  const float share = cq_layer_share(now->request->layers, model);
  // A factory style has no tunes, so it is never familiar.
  if (share <= 0.0F || (now->must_be_familiar && model->factory)) {
    return;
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

// Returns the place to go on from, or NULL if none will do.
static const place* choose_place(search* now, cq_random* random)
{
  static const float too_like_to_contrast = 0.7F;
  now->place_count = 0;
  search_layer(now, now->request->layers.style);
  search_layer(now, now->request->layers.memory);
  if (!now->place_count) {
    return NULL;
  }
  if (now->must_be_familiar) {
    return now->places->familiarity >= CQ_FAMILIAR ? now->places : NULL;
  }
  float weights[MOST_PLACES];
  for (int i = 0; i < now->place_count; ++i) {
    weights[i] = expf(now->places[i].score - now->places->score);
  }
  const size_t drawn = cq_random_choose(random, weights, (size_t)now->place_count);
  const place* chosen = &now->places[CQ_MIN(drawn, (size_t)now->place_count - 1)];
  return now->opens_section && likeness_to_cue(now, chosen) > too_like_to_contrast ? NULL : chosen;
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
    cq_recalled_bar* next = &recalled->bars[now->count - now->cued];
    *next = (cq_recalled_bar){cq_chart_bar_moved(chosen->model->bars->bars[number].bar, shift),
                              chosen->model, number, shift};
    fit_to_metre(&next->bar, now->request->metre);
    const cq_chart_bar* last = now->count ? now->past[now->count - 1].bar : NULL;
    next->bar.start = last ? last->start + last->length : 0;
    // Only a familiar song may change the key, since a long run of borrowed bars would wander.
    next->bar.key = chosen->familiarity >= CQ_FAMILIAR ? next->bar.key : now->key;
    now->key = next->bar.key;
    now->past[now->count++] = cq_bar_outline_of(&next->bar);
  }
  now->in_phrase = (now->in_phrase + chosen->bars) % PHRASE_BARS;
  now->wanted -= chosen->bars;
  now->opens_section = false;
  now->must_be_familiar = false;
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

static void begin_search(search* now, const cq_recall_request* request)
{
  *now = (search){.request = request, .wanted = request->bars, .key = request->key};
  if (request->chart) {
    take_cue(now, request->chart, request->end);
  }
  now->opens_section = request->new_section || !now->cued;
  now->must_be_familiar = request->must_be_familiar && !now->opens_section;
  now->in_phrase = now->opens_section ? 0 : now->in_phrase;
}

bool cq_recall_bars(const cq_recall_request* request, cq_recalled* recalled)
{
  search now;
  begin_search(&now, request);
  cq_random random = {request->seed};
  while (now.wanted > 0) {
    const place* chosen = choose_place(&now, &random);
    if (!chosen) {
      return false;
    }
    if (now.count == now.cued) {
      recalled->familiarity = chosen->familiarity;
    }
    take_bars(&now, chosen, recalled);
  }
  return true;
}

void cq_vote_on_chords(const cq_recall_request* request, cq_chord chords[CQ_VOTED_HALVES])
{
  // Other songs are a poor guide beside what a piece has done itself, so a chord must beat the
  // piece's own by this share of the votes.
  static const float clear_lead = 0.25F;
  search now;
  begin_search(&now, request);
  search_layer(&now, request->layers.style);
  search_layer(&now, request->layers.memory);
  for (int half = 0; half < CQ_VOTED_HALVES; ++half) {
    const float* votes = now.votes[half];
    float total = 0.0F;
    int winner = 0;
    for (int triad = 0; triad < TRIADS; ++triad) {
      total += votes[triad];
      winner = votes[triad] > votes[winner] ? triad : winner;
    }
    const int own = triad_number(chords[half].root, cq_chord_classes(chords[half]), 0);
    if (votes[winner] - votes[own] > clear_lead * total) {
      chords[half] = cq_chord_of(winner % 12, winner < 12 ? CQ_CHORD_MAJ : CQ_CHORD_MIN);
    }
  }
}
