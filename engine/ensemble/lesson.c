#include "ensemble/lesson.h"

#include "consequent/base.h"
#include "ensemble/drawing.h"

#include <math.h>

// The lesson's bars, longest first.
typedef struct {
  cq_tape* tape;
  const cq_net* net;
  const cq_net_lesson* lesson;
  cq_net_figures* figures;
  cq_packing packing;
  cq_net_run* runs;
  cq_net_run* contexts;
  cq_net_place* openings;
  // For each packed row
  cq_net_event* events;
  cq_net_place* places;
  // For each bar, while decoding stepwise
  size_t* steps;
  cq_net_event* drawn;
} batch;

double cq_net_loss(const cq_net_figures* figures)
{
  double nats = 0.0;
  for (size_t head = 0; head < CQ_NET_HEADS; ++head) {
    nats += figures->heads[head].nats;
  }
  return nats / figures->events + figures->penalty / figures->bars;
}

void cq_net_figures_add(cq_net_figures* sum, const cq_net_figures* more)
{
  for (size_t head = 0; head < CQ_NET_HEADS; ++head) {
    sum->heads[head].count += more->heads[head].count;
    sum->heads[head].marked += more->heads[head].marked;
    sum->heads[head].right += more->heads[head].right;
    sum->heads[head].nats += more->heads[head].nats;
    sum->heads[head].distance += more->heads[head].distance;
  }
  sum->late_pitches += more->late_pitches;
  sum->late_right += more->late_right;
  sum->events += more->events;
  sum->bars += more->bars;
  sum->divergence += more->divergence;
  sum->penalty += more->penalty;
}

cq_net_run cq_net_reading(cq_tape* tape, const cq_net* net, const cq_net_bars* bars,
                          cq_net_example example)
{
  const cq_net_run run = cq_net_bars_run(bars, example.bar);
  cq_net_event* events = cq_tape_take(tape, run.count, sizeof(*events));
  size_t count = 0;
  for (size_t i = 0; events && i < run.count; ++i) {
    if (run.events[i].of[CQ_NET_DURATION] || cq_net_models(net, CQ_NET_OFFSET)) {
      events[count++] = cq_net_transposed(run.events[i], example.semitones);
    }
  }
  return (cq_net_run){events, count};
}

static void lay_out_rows(batch* all)
{
  const size_t rows = all->packing.starts[all->packing.steps];
  all->events = cq_tape_take(all->tape, rows, sizeof(*all->events));
  all->places = cq_tape_take(all->tape, rows, sizeof(*all->places));
  for (size_t s = 0; !all->tape->failed && s < all->lesson->count; ++s) {
    cq_net_place place = all->openings[s];
    for (size_t t = 0; t < all->runs[s].count; ++t) {
      const cq_net_event event = all->runs[s].events[t];
      all->events[all->packing.starts[t] + s] = event;
      all->places[all->packing.starts[t] + s] = place;
      cq_net_place_wait(&place, event.of[CQ_NET_OFFSET]);
      cq_net_place_sound(&place, event);
    }
  }
  all->figures->events += (double)rows;
  all->figures->bars += (double)all->lesson->count;
}

static void gather(batch* all)
{
  cq_tape* tape = all->tape;
  const cq_net_lesson* lesson = all->lesson;
  const size_t count = lesson->count;
  size_t* order = cq_tape_take(tape, count, sizeof(*order));
  cq_net_run* given = cq_tape_take(tape, count, sizeof(*given));
  all->runs = cq_tape_take(tape, count, sizeof(*all->runs));
  all->contexts = cq_tape_take(tape, count, sizeof(*all->contexts));
  all->openings = cq_tape_take(tape, count, sizeof(*all->openings));
  all->steps = cq_tape_take(tape, count, sizeof(*all->steps));
  all->drawn = cq_tape_take(tape, count, sizeof(*all->drawn));
  for (size_t i = 0; !tape->failed && i < count; ++i) {
    given[i] = cq_net_reading(tape, all->net, lesson->bars, lesson->examples[i]);
  }
  if (!tape->failed) {
    all->packing = cq_net_pack(tape, given, count, order);
  }
  for (size_t s = 0; !tape->failed && s < count; ++s) {
    const cq_net_example example = lesson->examples[order[s]];
    const cq_net_example before = {example.bar - 1, example.semitones};
    const cq_net_bar* bar = &lesson->bars->bars[example.bar];
    all->runs[s] = given[order[s]];
    all->contexts[s] = cq_net_reading(tape, all->net, lesson->bars, bar->opens ? example : before);
    all->contexts[s].count *= !bar->opens;
    all->openings[s] = cq_net_bars_place(lesson->bars, example.bar, bar->length, example.semitones);
    all->steps[s] = 0;
  }
  if (!tape->failed) {
    lay_out_rows(all);
  }
}

static void reparameterise_back(cq_tape* tape, const cq_operation* operation)
{
  (void)tape;
  const cq_matrix posterior = operation->of[0];
  const cq_matrix z = operation->of[1];
  for (size_t i = 0; i < z.rows * z.columns; ++i) {
    const size_t mean = i + i / z.columns * z.columns;
    posterior.gradient[mean] += z.gradient[i];
    posterior.gradient[mean + z.columns] +=
        z.gradient[i] * 0.5F * (z.value[i] - posterior.value[mean]);
  }
}

// As in the author's code, the divergence is averaged over the latent dimensions. The free bits
// come off its sum, and the logarithm of the variance is linear, where the code errs.
static void penalise(batch* all, cq_matrix posterior, size_t row)
{
  const cq_net_lesson* lesson = all->lesson;
  const size_t size = posterior.columns / 2;
  const float* values = posterior.value + row * posterior.columns;
  double nats = 0.0;
  for (size_t i = 0; i < size; ++i) {
    nats += 0.5 * (values[i] * values[i] + expf(values[size + i]) - 1.0F - values[size + i]);
  }
  const double excess = nats - lesson->free_bits * log(2.0);
  const float weight = excess > 0.0 ? lesson->beta / (float)size : 0.0F;
  all->figures->divergence += nats;
  all->figures->penalty += weight * excess;
  const float scale = weight * lesson->share / (float)lesson->count;
  for (size_t i = 0; posterior.gradient && i < size; ++i) {
    float* gradients = posterior.gradient + row * posterior.columns;
    gradients[i] += scale * values[i];
    gradients[size + i] += scale * 0.5F * (expf(values[size + i]) - 1.0F);
  }
}

static cq_matrix latent(batch* all, cq_matrix contexts)
{
  cq_tape* tape = all->tape;
  const cq_net* net = all->net;
  const cq_matrix z = cq_net_prior(tape, net, all->lesson->count);
  if (all->lesson->z == CQ_Z_PRIOR) {
    return z;
  }
  const cq_matrix bars = cq_net_encode(tape, net, net->encoder, all->runs, z.rows);
  const cq_matrix posterior = cq_net_posterior(tape, net, bars, contexts);
  for (size_t row = 0; !tape->failed && row < z.rows; ++row) {
    const float* means = posterior.value + row * posterior.columns;
    for (size_t i = 0; i < z.columns; ++i) {
      const float deviation = all->lesson->z == CQ_Z_MEAN ? 0.0F : expf(means[z.columns + i] / 2);
      z.value[row * z.columns + i] = means[i] + deviation * z.value[row * z.columns + i];
    }
    penalise(all, posterior, row);
  }
  cq_tape_note(tape, (cq_operation){reparameterise_back, .of = {posterior, z}});
  return z;
}

static bool is_asked(const batch* all, size_t bar, size_t t, cq_net_head head)
{
  return cq_net_has(all->runs[bar].events[t], all->openings[bar].length, head);
}

static void count_question(batch* all, size_t bar, size_t t, cq_net_head head)
{
  ++all->figures->heads[head].count;
  all->figures->late_pitches += head == CQ_NET_PITCH && 2 * t >= all->runs[bar].count;
}

static void mark(batch* all, size_t bar, size_t t, cq_net_head head, const float* logits,
                 float* chances)
{
  const size_t truth = all->runs[bar].events[t].of[head];
  const size_t guess = cq_net_likeliest(logits, cq_net_classes(head));
  cq_net_figures* figures = all->figures;
  ++figures->heads[head].marked;
  figures->heads[head].right += guess == truth;
  figures->heads[head].distance += fabs((double)guess - (double)truth);
  figures->heads[head].nats += cq_net_surprise(logits, cq_net_classes(head), truth, chances);
  figures->late_right += head == CQ_NET_PITCH && 2 * t >= all->runs[bar].count && guess == truth;
}

static void examine(batch* all, cq_net_head head, cq_matrix logits)
{
  const size_t* starts = all->packing.starts;
  const float scale = all->lesson->share / (float)logits.rows;
  for (size_t t = 0; !all->tape->failed && t < all->packing.steps; ++t) {
    for (size_t row = starts[t]; row < starts[t + 1]; ++row) {
      if (!is_asked(all, row - starts[t], t, head)) {
        continue;
      }
      float chances[CQ_NET_PITCHES];
      count_question(all, row - starts[t], t, head);
      mark(all, row - starts[t], t, head, logits.value + row * logits.columns, chances);
      chances[all->events[row].of[head]] -= 1.0F;
      for (size_t i = 0; logits.gradient && i < logits.columns; ++i) {
        logits.gradient[row * logits.columns + i] = scale * chances[i];
      }
    }
  }
}

static void force(batch* all, cq_matrix z, cq_matrix contexts)
{
  cq_tape* tape = all->tape;
  const cq_net_decoder decoder = cq_net_start(tape, all->net, z, contexts);
  cq_recurrent_state states[CQ_NET_MOST_LAYERS];
  const cq_matrix decoded =
      cq_net_decode(tape, all->net, &decoder, all->packing, all->places, states);
  for (cq_net_head head = 0; head < CQ_NET_HEADS; ++head) {
    if (cq_net_models(all->net, head)) {
      examine(all, head, cq_net_logits(tape, all->net, head, decoded, all->events, all->places));
    }
    for (size_t row = 0; !head && row < all->packing.starts[all->packing.steps]; ++row) {
      cq_net_place_wait(&all->places[row], all->events[row].of[CQ_NET_OFFSET]);
    }
  }
}

static size_t answer(void* handle, size_t bar, cq_net_head head, const cq_net_place* place,
                     float* logits)
{
  (void)place;
  batch* all = handle;
  const size_t t = all->steps[bar];
  float chances[CQ_NET_PITCHES];
  if (is_asked(all, bar, t, head)) {
    mark(all, bar, t, head, logits, chances);
  }
  return all->lesson->feed == CQ_FEED_OWN ? cq_net_likeliest(logits, cq_net_classes(head))
                                          : all->runs[bar].events[t].of[head];
}

// What a bar that ends too soon leaves unanswered counts as wrong.
static bool answered(void* handle, size_t bar, cq_net_event event, cq_net_place* place)
{
  batch* all = handle;
  const size_t t = all->steps[bar]++;
  const bool ended = cq_net_models(all->net, CQ_NET_OFFSET) && event.at >= place->length;
  for (size_t rest = t; rest < (ended ? all->runs[bar].count : t + 1); ++rest) {
    for (cq_net_head head = 0; head < CQ_NET_HEADS; ++head) {
      if (cq_net_models(all->net, head) && is_asked(all, bar, rest, head)) {
        count_question(all, bar, rest, head);
      }
    }
  }
  return !ended && t + 1 < all->runs[bar].count;
}

static size_t venture(void* handle, size_t bar, cq_net_head head, const cq_net_place* place,
                      float* logits)
{
  (void)place;
  batch* all = handle;
  all->drawn[bar].of[head] = (uint8_t)cq_net_sample(all->tape, logits, cq_net_classes(head), 1.0F);
  return all->runs[bar].events[all->steps[bar]].of[head];
}

static bool ventured(void* handle, size_t bar, cq_net_event event, cq_net_place* place)
{
  batch* all = handle;
  const size_t next = ++all->steps[bar];
  if (next == all->runs[bar].count) {
    return false;
  }
  if (cq_random_unit(&all->tape->random) < all->lesson->sampling) {
    for (cq_net_head head = 0; head < CQ_NET_HEADS; ++head) {
      const bool drew = cq_net_models(all->net, head) && is_asked(all, bar, next - 1, head);
      place->last.of[head] = drew ? all->drawn[bar].of[head] : event.of[head];
    }
    all->places[all->packing.starts[next] + bar].last = place->last;
  }
  return true;
}

static void go_stepwise(batch* all, cq_matrix z, cq_matrix contexts, cq_net_guide guide)
{
  cq_tape* tape = all->tape;
  float* gradients = tape->gradients;
  cq_net_place* places = cq_tape_take(tape, z.rows, sizeof(*places));
  for (size_t i = 0; places && i < z.rows; ++i) {
    places[i] = all->openings[i];
  }
  tape->gradients = NULL;
  cq_net_draw(tape, all->net, z, contexts, places, &guide);
  tape->gradients = gradients;
}

cq_status cq_net_study(cq_tape* tape, const cq_net* net, const cq_net_lesson* lesson,
                       cq_net_figures* figures)
{
  cq_tape_rewind(tape);
  batch all = {.tape = tape, .net = net, .lesson = lesson, .figures = figures};
  gather(&all);
  if (tape->failed) {
    return CQ_NO_MEMORY;
  }
  const cq_matrix contexts = cq_net_encode(tape, net, net->context, all.contexts, lesson->count);
  const cq_matrix z = latent(&all, contexts);
  if (lesson->feed == CQ_FEED_TRUTH) {
    if (lesson->sampling > 0.0F) {
      // No gradient goes through a draw, so they can all be made ahead of the pass that learns.
      go_stepwise(&all, z, contexts, (cq_net_guide){&all, venture, ventured, false});
    }
    force(&all, z, contexts);
    cq_tape_play_back(tape);
  } else {
    go_stepwise(&all, z, contexts, (cq_net_guide){&all, answer, answered, false});
  }
  return tape->failed ? CQ_NO_MEMORY : CQ_OK;
}
