#include "ensemble/drawing.h"

#include "consequent/base.h"
#include "support/kernels.h"

#include <math.h>
#include <string.h>

// The bars that still go on are the first rows of each array, and of the decoder.
typedef struct {
  cq_net_decoder decoder;
  cq_net_place* places;
  cq_net_event* events;
  size_t* bars;
  size_t count;
} drawing;

// Copies the part of a matrix that belongs to one of its `bars`.
static void copy_bar(cq_matrix to, size_t to_bar, cq_matrix from, size_t from_bar, size_t bars)
{
  const size_t size = from.rows / bars * from.columns;
  memmove(to.value + to_bar * size, from.value + from_bar * size, size * sizeof(float));
}

static void choose_all(cq_tape* tape, const cq_net* net, drawing* live, cq_net_head head,
                       cq_matrix decoded, const cq_net_guide* guide)
{
  const bool known = head == CQ_NET_INSTRUMENT && guide->knows_instruments;
  const cq_matrix logits =
      known ? (cq_matrix){0} : cq_net_logits(tape, net, head, decoded, live->events, live->places);
  for (size_t i = 0; !tape->failed && i < live->count; ++i) {
    cq_net_event* event = &live->events[i];
    if (cq_net_has(*event, live->places[i].length, head) || cq_net_is(net, CQ_NET_PITCH_ONLY)) {
      event->of[head] = (uint8_t)guide->choose(guide->handle, live->bars[i], head, &live->places[i],
                                               known ? NULL : logits.value + i * logits.columns);
    }
  }
}

static void step(cq_tape* tape, const cq_net* net, drawing* live, const cq_net_guide* guide)
{
  const size_t starts[] = {0, live->count};
  cq_recurrent_state states[CQ_NET_MOST_LAYERS];
  const cq_matrix decoded =
      cq_net_decode(tape, net, &live->decoder, (cq_packing){starts, 1}, live->places, states);
  const uint8_t eighth = cq_net_is(net, CQ_NET_PITCH_ONLY) ? cq_net_time_class(CQ_NET_EIGHTH) : 0;
  for (size_t i = 0; i < live->count; ++i) {
    live->events[i] = (cq_net_event){{live->places[i].begun ? eighth : 0, eighth}, 0};
  }
  for (cq_net_head head = 0; head < CQ_NET_HEADS; ++head) {
    if (cq_net_models(net, head)) {
      choose_all(tape, net, live, head, decoded, guide);
    }
    for (size_t i = 0; head == CQ_NET_OFFSET && i < live->count; ++i) {
      cq_net_place_wait(&live->places[i], live->events[i].of[head]);
      live->events[i].at = live->places[i].now;
    }
  }
  size_t kept = 0;
  for (size_t i = 0; !tape->failed && i < live->count; ++i) {
    cq_net_place_sound(&live->places[i], live->events[i]);
    if (!guide->took(guide->handle, live->bars[i], live->events[i], &live->places[i])) {
      continue;
    }
    for (size_t layer = 0; layer < net->decoder.count; ++layer) {
      copy_bar(live->decoder.states[layer].output, kept, states[layer].output, i, live->count);
      copy_bar(live->decoder.states[layer].cell, kept, states[layer].cell, i, live->count);
    }
    if (kept != i) {
      const cq_matrix standing = live->decoder.standing;
      copy_bar(standing, kept, standing, i, standing.rows);
      live->places[kept] = live->places[i];
      live->bars[kept] = live->bars[i];
    }
    ++kept;
  }
  live->count = kept;
}

void cq_net_draw(cq_tape* tape, const cq_net* net, cq_matrix z, cq_matrix contexts,
                 cq_net_place* places, const cq_net_guide* guide)
{
  drawing live = {cq_net_start(tape, net, z, contexts), places, NULL, NULL, z.rows};
  live.events = cq_tape_take(tape, z.rows, sizeof(*live.events));
  live.bars = cq_tape_take(tape, z.rows, sizeof(*live.bars));
  for (size_t i = 0; live.bars && i < z.rows; ++i) {
    live.bars[i] = i;
  }
  const size_t used = tape->used;
  while (live.count && live.events && live.bars && !tape->failed) {
    step(tape, net, &live, guide);
    tape->used = used;
  }
}

void cq_net_mask_lower(const cq_net_place* place, float* logits)
{
  for (size_t pitch = 0; place->struck && pitch < place->last.of[CQ_NET_PITCH]; ++pitch) {
    logits[pitch] = CQ_NET_MASKED;
  }
}

size_t cq_net_likeliest(const float* logits, size_t count)
{
  size_t best = 0;
  float most = logits[0];
  for (size_t i = 1; i < count; ++i) {
    if (logits[i] > most) {
      most = logits[i];
      best = i;
    }
  }
  return best;
}

size_t cq_net_sample(cq_tape* tape, const float* logits, size_t count, float temperature)
{
  if (temperature <= 0.0F) {
    return cq_net_likeliest(logits, count);
  }
  float odds[CQ_NET_PITCHES] = {0};
  for (size_t i = 0; i < count; ++i) {
    odds[i] = logits[i] / temperature;
  }
  cq_kernel_odds(odds, odds, count);
  // Weights that overflow leave nothing to choose by.
  const size_t drawn = cq_random_choose(&tape->random, odds, count);
  return drawn < count ? drawn : 0;
}

float cq_net_surprise(const float* logits, size_t count, size_t chosen, float* chances)
{
  const float best = cq_kernel_odds(logits, chances, count);
  float total = 0.0F;
  for (size_t i = 0; i < count; ++i) {
    total += chances[i];
  }
  for (size_t i = 0; i < count; ++i) {
    chances[i] /= total;
  }
  return best - logits[chosen] + logf(total);
}

cq_matrix cq_net_prior(cq_tape* tape, const cq_net* net, size_t count)
{
  const cq_matrix z = cq_tape_matrix(tape, count, net->shape.latent);
  for (size_t i = 0; !tape->failed && i < z.rows * z.columns; ++i) {
    z.value[i] = (float)cq_random_normal(&tape->random);
  }
  return z;
}

void cq_net_slerp(const float* a, const float* b, float share, size_t count, float* between)
{
  double along = 0.0;
  double a_square = 0.0;
  double b_square = 0.0;
  for (size_t i = 0; i < count; ++i) {
    along += (double)a[i] * b[i];
    a_square += (double)a[i] * a[i];
    b_square += (double)b[i] * b[i];
  }
  // Points on one line through the origin span no arc, and are joined straight.
  const double cosine = along / sqrt(a_square * b_square);
  const bool arcs = fabs(cosine) < 0.9999;
  const double angle = arcs ? acos(cosine) : 0.0;
  const double of_a = arcs ? sin((1.0 - share) * angle) / sin(angle) : 1.0 - share;
  const double of_b = arcs ? sin(share * angle) / sin(angle) : share;
  for (size_t i = 0; i < count; ++i) {
    between[i] = (float)(of_a * a[i] + of_b * b[i]);
  }
}
