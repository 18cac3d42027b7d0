#include "ensemble/batch.h"

#include "ensemble/drawing.h"
#include "support/kernels.h"

#include <math.h>
#include <stdlib.h>

enum {
  EXAMINED_AT_ONCE = 32
};

// The batch's bars, longest first.
typedef struct {
  cq_tape* tape;
  const cq_net* net;
  const cq_net_batch* batch;
  cq_net_figures* figures;
  cq_packing packing;
  cq_net_run* runs;
  cq_net_run* contexts;
  // For each packed row: its event, and the place before that
  cq_net_event* events;
  cq_net_place* places;
} packed_bars;

cq_net_example* cq_net_examples(const cq_net* net, const cq_net_bars* bars, bool kept_out,
                                size_t most_events, size_t* count)
{
  cq_net_example* examples = calloc(bars->count + 1, sizeof *examples);
  *count = 0;
  for (size_t i = 0; examples && i < bars->count; ++i) {
    const cq_net_bar* bar = &bars->bars[i];
    bool has_events = !cq_net_is(net, CQ_NET_PITCH_ONLY);
    for (size_t j = 0; j < bar->count; ++j) {
      has_events = has_events || bars->events[bar->first + j].of[CQ_NET_DURATION];
    }
    examples[*count].bar = i;
    *count += bar->kept_out == kept_out && has_events && bar->count <= most_events &&
              (bar->opens || bar[-1].count <= most_events);
  }
  return examples;
}

double cq_net_loss(const cq_net_figures* figures)
{
  double nats = 0.0;
  for (size_t head = 0; head < CQ_NET_HEADS; ++head) {
    nats += figures->heads[head].nats;
  }
  return nats / figures->events + figures->penalty / figures->bars;
}

// False if memory runs out.
static bool pack(packed_bars* all)
{
  cq_tape* tape = all->tape;
  const cq_net_batch* batch = all->batch;
  size_t* order = cq_tape_take(tape, batch->count, sizeof *order);
  cq_net_run* given = cq_tape_take(tape, batch->count, sizeof *given);
  all->runs = cq_tape_take(tape, batch->count, sizeof *all->runs);
  all->contexts = cq_tape_take(tape, batch->count, sizeof *all->contexts);
  size_t rows = 0;
  for (size_t i = 0; !tape->failed && i < batch->count; ++i) {
    given[i] = cq_net_reading(tape, all->net, batch->bars, batch->examples[i].bar,
                              batch->examples[i].semitones);
    rows += given[i].count;
  }
  all->events = cq_tape_take(tape, rows, sizeof *all->events);
  all->places = cq_tape_take(tape, rows, sizeof *all->places);
  if (!tape->failed) {
    all->packing = cq_net_pack(tape, given, batch->count, order);
  }
  for (size_t s = 0; !tape->failed && s < batch->count; ++s) {
    const cq_net_example example = batch->examples[order[s]];
    all->runs[s] = given[order[s]];
    all->contexts[s] =
        batch->bars->bars[example.bar].opens
            ? (cq_net_run){0}
            : cq_net_reading(tape, all->net, batch->bars, example.bar - 1, example.semitones);
    cq_net_place place = cq_net_bars_place(batch->bars, example.bar, example.semitones);
    for (size_t t = 0; t < all->runs[s].count; ++t) {
      const cq_net_event event = all->runs[s].events[t];
      all->events[all->packing.starts[t] + s] = event;
      all->places[all->packing.starts[t] + s] = place;
      cq_net_place_wait(&place, event.of[CQ_NET_OFFSET]);
      cq_net_place_sound(&place, event);
    }
  }
  all->figures->events += (double)rows;
  all->figures->bars += (double)batch->count;
  return !tape->failed;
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

// Adds one bar's Kullback-Leibler divergence from the prior to the loss. As in the author's code,
// it is averaged over the latent dimensions. Unlike there, the free bits come off its sum, and the
// logarithm of the variance is linear.
static void penalise(const packed_bars* all, cq_matrix posterior)
{
  const cq_net_batch* batch = all->batch;
  const size_t size = posterior.columns / 2;
  const float* values = posterior.value;
  double nats = 0.0;
  for (size_t i = 0; i < size; ++i) {
    nats += 0.5 * (values[i] * values[i] + expf(values[size + i]) - 1.0F - values[size + i]);
  }
  const double excess = nats - batch->free_bits * log(2.0);
  const float weight = excess > 0.0 ? batch->beta / (float)size : 0.0F;
  all->figures->divergence += nats;
  all->figures->penalty += weight * excess;
  const float scale = weight * batch->share / (float)batch->count;
  for (size_t i = 0; posterior.gradient && i < size; ++i) {
    posterior.gradient[i] += scale * values[i];
    posterior.gradient[size + i] += scale * 0.5F * (expf(values[size + i]) - 1.0F);
  }
}

static cq_matrix latent(const packed_bars* all, cq_matrix contexts)
{
  cq_tape* tape = all->tape;
  const cq_net* net = all->net;
  const cq_matrix z = cq_net_prior(tape, net, all->batch->count);
  if (all->batch->z == CQ_Z_PRIOR) {
    return z;
  }
  const cq_matrix bars = cq_net_encode(tape, net, net->encoder, all->runs, z.rows);
  const cq_matrix posterior = cq_net_posterior(tape, net, bars, contexts);
  for (size_t row = 0; !tape->failed && row < z.rows; ++row) {
    const float* means = cq_matrix_row(posterior, row).value;
    for (size_t i = 0; i < z.columns; ++i) {
      const float deviation = all->batch->z == CQ_Z_MEAN ? 0.0F : expf(means[z.columns + i] / 2);
      z.value[row * z.columns + i] = means[i] + deviation * z.value[row * z.columns + i];
    }
    penalise(all, cq_matrix_row(posterior, row));
  }
  cq_tape_note(tape, (cq_operation){reparameterise_back, .of = {posterior, z}});
  return z;
}

// Scores a head's logits against the true class, and sets their gradients if there are any.
static void score(const packed_bars* all, cq_net_head head, size_t truth, cq_matrix logits,
                  float scale)
{
  const size_t count = cq_net_classes(head);
  float odds[CQ_NET_PITCHES];
  const float best = cq_kernel_odds(logits.value, odds, count);
  float total = 0.0F;
  for (size_t i = 0; i < count; ++i) {
    total += odds[i];
  }
  for (size_t i = 0; logits.gradient && i < count; ++i) {
    logits.gradient[i] = scale * (odds[i] / total - (float)(i == truth));
  }
  const size_t guess = cq_net_likeliest(logits.value, head);
  ++all->figures->heads[head].scored;
  all->figures->heads[head].right += guess == truth;
  all->figures->heads[head].distance += fabs((double)guess - (double)truth);
  all->figures->heads[head].nats += best - logits.value[truth] + logf(total);
}

// Teacher forcing: all the events at once, each after the true ones before it.
static void force(const packed_bars* all, cq_matrix z, cq_matrix contexts)
{
  cq_tape* tape = all->tape;
  const size_t rows = all->packing.starts[all->packing.steps];
  const cq_net_decoder decoder = cq_net_start(tape, all->net, z, contexts);
  cq_recurrent_state states[CQ_NET_MOST_LAYERS];
  const cq_matrix decoded =
      cq_net_decode(tape, all->net, &decoder, all->packing, all->places, states);
  for (cq_net_head head = 0; head < CQ_NET_HEADS; ++head) {
    if (!cq_net_models(all->net, head)) {
      continue;
    }
    const cq_matrix logits = cq_net_logits(tape, all->net, head, decoded, all->events, all->places);
    for (size_t row = 0; !tape->failed && row < rows; ++row) {
      if (cq_net_predicts(all->net, all->events[row], all->places[row].length, head)) {
        ++all->figures->heads[head].count;
        score(all, head, all->events[row].of[head], cq_matrix_row(logits, row),
              all->batch->share / (float)rows);
      }
      cq_net_place_wait(&all->places[row], head == CQ_NET_OFFSET ? all->events[row].of[head] : 0);
    }
  }
}

// Decodes a bar from the network's likeliest choices, for as many events as it truly has. If the
// network ends the bar too soon, the rest count as wrong.
static void run_freely(const packed_bars* all, size_t bar, cq_net_drawing drawing)
{
  bool ended = false;
  for (size_t t = 0; t < all->runs[bar].count; ++t) {
    const cq_net_event truth = all->runs[bar].events[t];
    for (cq_net_head head = 0; head < CQ_NET_HEADS; ++head) {
      const bool counts = cq_net_predicts(all->net, truth, drawing.place.length, head);
      float* logits = ended ? NULL : cq_net_ask(&drawing, head);
      all->figures->heads[head].count += counts;
      if (logits && counts) {
        score(all, head, truth.of[head], (cq_matrix){.value = logits}, 0.0F);
      }
      if (logits) {
        drawing.event.of[head] = cq_net_likeliest(logits, head);
      }
    }
    cq_net_place_sound(&drawing.place, drawing.event);
    ended = cq_net_models(all->net, CQ_NET_OFFSET) && drawing.event.at >= drawing.place.length;
  }
}

// Scheduled sampling: replaces some of the events that the decoder will be fed by its own draws. No
// gradient goes through a draw, so they can all be made ahead of the pass that learns.
static void sample_inputs(const packed_bars* all, size_t bar, cq_net_drawing drawing)
{
  for (size_t t = 0; t + 1 < all->runs[bar].count; ++t) {
    cq_net_event drawn = all->runs[bar].events[t];
    for (cq_net_head head = 0; head < CQ_NET_HEADS; ++head) {
      const float* logits = cq_net_ask(&drawing, head);
      if (logits) {
        drawing.event.of[head] = drawn.of[head];
        drawn.of[head] = cq_net_sample(all->tape, logits, head, 1.0F);
      }
    }
    cq_net_place_sound(&drawing.place, drawing.event);
    if (cq_random_unit(&all->tape->random) < all->batch->sampling) {
      all->places[all->packing.starts[t + 1] + bar].last = drawing.place.last = drawn;
    }
  }
}

cq_status cq_net_run_batch(cq_tape* tape, const cq_net* net, const cq_net_batch* batch,
                           cq_net_figures* figures)
{
  cq_tape_rewind(tape);
  packed_bars all = {tape, net, batch, .figures = figures};
  if (!pack(&all)) {
    return CQ_NO_MEMORY;
  }
  const cq_matrix contexts = cq_net_encode(tape, net, net->context, all.contexts, batch->count);
  const cq_matrix z = latent(&all, contexts);
  float* gradients = tape->gradients;
  const size_t used = tape->used;
  const bool draws = batch->free_running || batch->sampling > 0.0F;
  tape->gradients = NULL;
  for (size_t bar = 0; draws && !tape->failed && bar < batch->count; ++bar) {
    const cq_net_drawing drawing = cq_net_begin_drawing(
        tape, net, cq_matrix_row(z, bar), cq_matrix_row(contexts, bar), all.places[bar]);
    (batch->free_running ? run_freely : sample_inputs)(&all, bar, drawing);
    tape->used = used;
  }
  tape->gradients = gradients;
  if (!batch->free_running) {
    force(&all, z, contexts);
    cq_tape_play_back(tape);
  }
  return tape->failed ? CQ_NO_MEMORY : CQ_OK;
}

cq_status cq_net_examine(const cq_net* net, cq_product product, cq_net_batch batch, uint64_t seed,
                         cq_net_figures* figures)
{
  cq_tape tape = {product, .random = {cq_mix(0, seed)}};
  cq_status status = CQ_OK;
  for (size_t left = batch.count; status == CQ_OK && left; left -= batch.count) {
    batch.count = CQ_MIN(left, EXAMINED_AT_ONCE);
    status = cq_net_run_batch(&tape, net, &batch, figures);
    batch.examples += batch.count;
  }
  cq_tape_free(&tape);
  return status;
}

cq_status cq_net_measure(const cq_net* net, const cq_net_bars* bars, cq_net_test test,
                         cq_net_figures* figures)
{
  cq_net_batch batch = {bars, .z = test.encoded ? CQ_Z_MEAN : CQ_Z_PRIOR, test.free_running};
  cq_net_example* examples =
      cq_net_examples(net, bars, test.kept_out, test.most_events, &batch.count);
  batch.examples = examples;
  const cq_status status =
      examples ? cq_net_examine(net, NULL, batch, test.seed, figures) : CQ_NO_MEMORY;
  free(examples);
  return status;
}
