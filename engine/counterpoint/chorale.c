#include "counterpoint/chorale.h"

#include "consequent/base.h"
#include "counterpoint/hymns.h"
#include "counterpoint/passing_notes.h"
#include "counterpoint/voicer.h"

#include <math.h>
#include <string.h>

enum {
  UNFINISHED =
      6 * CQ_NAT, // For a last chord that is inverted, or on neither the tonic nor the tune
  PASSING_CLASH = CQ_NAT / 4, // For each voice that a later note of the span clashes with
  LEAPING_CLASH = 2 * CQ_NAT,
  LOOSE_ENDING = 2 * CQ_NAT,    // For a phrase of two voices that ends on a sixth
  FOREIGN_OPENING = 3 * CQ_NAT, // For a first bass note that is not the tonic
  HELD_CHORD_WEIGHT = 3, // The hymns would change chord on every beat, and the player has not
  CHORALE_VOICINGS = 96,
  NEGLIGIBLE = 5 * CQ_NAT, // A path that is this far behind is all but never drawn
  SPANS_A_STEP = 3,
  BEAM = 14 * CQ_NAT, // A state that is this far behind the best is dropped
};

// Below 1, since a product of factors is vaguer than the music that it was counted in.
static const float sampling_temperature = 0.7F * CQ_NAT;

// The forward pass at one span.
typedef struct {
  size_t count;
  cq_voiced_chord states[CHORALE_VOICINGS];
  float totals[CHORALE_VOICINGS]; // The least is 0
} column;

struct cq_harmoniser {
  cq_chorale_task task;
  cq_voicing_counts counts;
  cq_chord_model model;
  cq_random random;
  size_t span_count;
  size_t done;
  cq_voiced_span* spans;
  column* columns;
  cq_part_note* notes;
  cq_heard tune[];
};

// Notes between the beats pass over the chord, unless they are long or come after a rest.
static bool takes_chord(const cq_heard* heard, const cq_heard* chord, const cq_heard* end)
{
  const cq_note* note = &heard->note;
  const int32_t beat = cq_metre_beat(note->metre);
  const int32_t in_beat = note->in_bar % beat;
  return !in_beat || heard + 1 == end || heard->phrase_start || heard[1].phrase_start ||
         heard[1].note.onset - note->onset >= CQ_MIN(beat, CQ_QUARTER) ||
         cq_note_start(note) - cq_note_end(&heard[-1].note) >= CQ_QUARTER / 2 ||
         note->onset - chord->note.onset >= 2 * beat;
}

static size_t find_spans(const cq_chorale_task* task, cq_voiced_span* spans)
{
  const cq_heard* end = task->tune + task->count;
  const cq_heard* next = task->tune;
  size_t count = 0;
  do {
    const cq_heard* first = next++;
    while (next < end && !takes_chord(next, first, end)) {
      ++next;
    }
    spans[count++] = (cq_voiced_span){.first = first,
                                      .last = next - 1,
                                      .key = task->limits.key.scale ? task->limits.key : first->key,
                                      .closes = next == end || next->phrase_start};
  } while (next < end);
  return count;
}

static void follow_key(cq_harmoniser* work, cq_key key)
{
  const cq_key* present = &work->model.leading.key;
  if (!present->scale || present->tonic != key.tonic || present->mode != key.mode ||
      present->minor != key.minor) {
    cq_chord_model_make(&work->model, &work->counts.of,
                        cq_key_of_mode(key.tonic, (cq_church_mode)key.mode));
  }
}

static int clash_cost(const cq_voiced_span* span, const cq_voiced_chord* state)
{
  int cost = 0;
  for (const cq_heard* heard = span->first + 1; heard <= span->last; ++heard) {
    const int pitch = heard->note.pitch;
    const bool passes = abs(pitch - heard[-1].note.pitch) <= 2;
    for (cq_lower_voice voice = 0; voice < CQ_LOWER_VOICES; ++voice) {
      const int other = state->pitches[voice];
      const bool crosses = (pitch - other) * (span->first->note.pitch - other) <= 0;
      if (other && (crosses || cq_is_clash(pitch - other))) {
        cost += passes && !crosses ? PASSING_CLASH : LEAPING_CLASH;
      }
    }
  }
  return cost;
}

static int closing_cost(const cq_harmoniser* work, const cq_voiced_span* span,
                        const cq_voiced_chord* state)
{
  const cq_chord_model* model = &work->model;
  const bool final = work->task.closes && span->last + 1 == work->task.tune + work->task.count;
  const int bass = state->pitches[CQ_BASS];
  if (state->sonority == CQ_NO_SONORITY) {
    const int size = abs(span->first->note.pitch - bass) % 12;
    return (size > 7 ? LOOSE_ENDING : 0) + (final && bass % 12 != span->key.tonic ? UNFINISHED : 0);
  }
  const int root = state->sonority % 12;
  const cq_chord_member bottom = cq_sonority_member(state->sonority, bass);
  return model->closes[state->sonority] + model->closing_bass[bottom] +
         (state->sonority / 12 > CQ_MINOR_TRIAD ? UNFINISHED : 0) +
         (final && root != span->key.tonic && root != span->first->note.pitch % 12 ? UNFINISHED
                                                                                   : 0) +
         (final && bottom != CQ_ROOT ? UNFINISHED : 0);
}

static size_t cheapest(const float* costs, size_t count)
{
  size_t best = 0;
  for (size_t i = 1; i < count; ++i) {
    best = costs[i] < costs[best] ? i : best;
  }
  return best;
}

// The cost of reaching a state of a span through each state of the one before. A path that cannot
// come near the best is not worked out, and costs infinitely much.
static void find_routes(const cq_harmoniser* work, const cq_voiced_span* span, const column* before,
                        const cq_voiced_chord* state, float* routes)
{
  const cq_note* note = &span->first->note;
  const cq_tune_move tune = {span[-1].first->note.pitch, span[-1].last->note.pitch, note->pitch,
                             span->closes ||
                                 cq_metre_accent(note->metre, note->in_bar) > CQ_ACCENT_BEAT};
  for (size_t i = 0; i < before->count; ++i) {
    routes[i] = before->totals[i] +
                (float)cq_least_leading_cost(&work->model.leading, &before->states[i], state);
  }
  const float margin = work->task.sampled ? NEGLIGIBLE : 0;
  const size_t likeliest = cheapest(routes, before->count);
  float best = INFINITY;
  for (size_t n = 0; n < before->count; ++n) {
    const size_t i = !n ? likeliest : n - (n <= likeliest);
    const cq_voiced_chord* last = &before->states[i];
    if (routes[i] > best + margin) {
      routes[i] = INFINITY;
      continue;
    }
    int cost = cq_leading_cost(&work->model.leading, tune, last, state);
    if (span->closes && state->sonority != CQ_NO_SONORITY && last->sonority != CQ_NO_SONORITY) {
      cost += work->model.cadences[last->sonority % 12][state->sonority % 12];
    }
    routes[i] = before->totals[i] + (float)cost;
    best = CQ_MIN(best, routes[i]);
  }
}

// Turns costs into odds against the cheapest, and returns their sum.
static float to_odds(float* costs, size_t count)
{
  const float least = costs[cheapest(costs, count)];
  float sum = 0;
  for (size_t i = 0; i < count; ++i) {
    sum += costs[i] = expf((least - costs[i]) / sampling_temperature);
  }
  return sum;
}

// `before` is NULL at the first span.
static void step_forward(cq_harmoniser* work, const cq_voiced_span* span, const column* before,
                         column* now)
{
  follow_key(work, span->key);
  const cq_dissonances dissonances = cq_dissonance_with(
      &work->task.other_parts, cq_note_start(&span->first->note), cq_note_end(&span->last->note));
  const size_t count = cq_find_voicings(&work->model, &work->task.limits, span->first->note.pitch,
                                        dissonances, now->states, CHORALE_VOICINGS);
  for (size_t i = 0; i < count; ++i) {
    const cq_voiced_chord* state = &now->states[i];
    float total = (float)(state->cost + clash_cost(span, state) +
                          HELD_CHORD_WEIGHT * cq_held_chord_cost(work->task.chord, state) +
                          (span->closes || !before ? closing_cost(work, span, state) : 0));
    if (!before) {
      total += state->pitches[CQ_BASS] % 12 == span->key.tonic ? 0 : FOREIGN_OPENING;
    } else {
      float routes[CHORALE_VOICINGS] = {0};
      find_routes(work, span, before, state, routes);
      total += routes[cheapest(routes, before->count)];
      total -= work->task.sampled ? sampling_temperature * logf(to_odds(routes, before->count)) : 0;
    }
    now->totals[i] = total;
  }
  const float least = now->totals[cheapest(now->totals, count)];
  for (size_t i = 0; i < count; ++i) {
    if (now->totals[i] - least < BEAM) {
      now->states[now->count] = now->states[i];
      now->totals[now->count++] = now->totals[i] - least;
    }
  }
}

static void choose_backward(cq_harmoniser* work, cq_voiced_span* spans, const column* columns,
                            size_t count)
{
  float routes[CHORALE_VOICINGS] = {0};
  for (size_t i = 0; i < columns[count - 1].count; ++i) {
    routes[i] = columns[count - 1].totals[i];
  }
  for (size_t at = count; at--;) {
    const column* now = &columns[at];
    size_t choice = cheapest(routes, now->count);
    if (work->task.sampled) {
      to_odds(routes, now->count);
      choice = cq_random_choose(&work->random, routes, now->count);
    }
    spans[at].chosen = now->states[choice];
    if (at) {
      follow_key(work, spans[at].key);
      find_routes(work, &spans[at], now - 1, &spans[at].chosen, routes);
    }
  }
}

cq_harmoniser* cq_harmoniser_new(const cq_chorale_task* task)
{
  cq_harmoniser* work = calloc(1, sizeof(cq_harmoniser) + task->count * sizeof(cq_heard));
  if (!work || !task->count) {
    return work;
  }
  work->task = *task;
  work->task.tune = memcpy(work->tune, task->tune, task->count * sizeof(cq_heard));
  work->spans = calloc(task->count, sizeof(cq_voiced_span));
  work->span_count = work->spans ? find_spans(&work->task, work->spans) : 1;
  work->columns = calloc(work->span_count, sizeof(column));
  work->notes = calloc(work->span_count, sizeof(cq_part_note) * 2 * CQ_LOWER_VOICES);
  if (!work->spans || !work->columns || !work->notes) {
    cq_harmoniser_free(work);
    return NULL;
  }
  work->random.state = cq_mix(0, task->seed);
  cq_blend_voicings(task->layers, &work->counts);
  return work;
}

void cq_harmoniser_free(cq_harmoniser* work)
{
  if (work) {
    free(work->notes);
    free(work->columns);
    free(work->spans);
    free(work);
  }
}

bool cq_harmoniser_step(cq_harmoniser* work, cq_parts* parts)
{
  if (work->done < work->span_count) {
    for (int i = 0; i < SPANS_A_STEP && work->done < work->span_count; ++i) {
      const size_t at = work->done++;
      step_forward(work, &work->spans[at], at ? &work->columns[at - 1] : NULL, &work->columns[at]);
    }
    return true;
  }
  *parts = (cq_parts){work->notes, 0};
  work->notes = NULL;
  if (work->span_count) {
    choose_backward(work, work->spans, work->columns, work->span_count);
    cq_write_parts(&work->task, work->spans, work->span_count, &work->random, parts);
  }
  return false;
}

cq_status cq_harmonise(const cq_chorale_task* task, cq_parts* parts)
{
  *parts = (cq_parts){0};
  cq_harmoniser* work = cq_harmoniser_new(task);
  if (!work) {
    return CQ_NO_MEMORY;
  }
  while (cq_harmoniser_step(work, parts)) {
  }
  cq_harmoniser_free(work);
  return CQ_OK;
}
