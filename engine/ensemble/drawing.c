#include "ensemble/drawing.h"

#include "support/kernels.h"

#include <math.h>
#include <string.h>

cq_net_drawing cq_net_begin_drawing(cq_tape* tape, const cq_net* net, cq_matrix z,
                                    cq_matrix context, cq_net_place place)
{
  const cq_net_decoder decoder = cq_net_start(tape, net, z, context);
  return (cq_net_drawing){place, .tape = tape, net, decoder, .used = tape->used};
}

static void copy(cq_matrix to, cq_matrix from)
{
  memcpy(to.value, from.value, from.rows * from.columns * sizeof(float));
}

// Runs the decoder one step on, in the memory that the last step had.
static void begin_event(cq_net_drawing* drawing)
{
  const cq_net* net = drawing->net;
  const size_t starts[] = {0, 1};
  cq_recurrent_state states[CQ_NET_MOST_LAYERS];
  drawing->tape->used = drawing->used;
  drawing->decoded = cq_net_decode(drawing->tape, net, &drawing->decoder, (cq_packing){starts, 1},
                                   &drawing->place, states);
  for (size_t layer = 0; !drawing->tape->failed && layer < net->decoder.count; ++layer) {
    copy(drawing->decoder.states[layer].output, states[layer].output);
    copy(drawing->decoder.states[layer].cell, states[layer].cell);
  }
  const uint8_t eighth = cq_net_is(net, CQ_NET_PITCH_ONLY) ? cq_net_time_class(CQ_NET_EIGHTH) : 0;
  drawing->event = (cq_net_event){{drawing->place.begun ? eighth : 0, eighth}, 0};
}

float* cq_net_ask(cq_net_drawing* drawing, cq_net_head head)
{
  if (head == CQ_NET_OFFSET) {
    begin_event(drawing);
  } else if (head == CQ_NET_DURATION) {
    cq_net_place_wait(&drawing->place, drawing->event.of[CQ_NET_OFFSET]);
    drawing->event.at = drawing->place.now;
  }
  if (!cq_net_predicts(drawing->net, drawing->event, drawing->place.length, head)) {
    return NULL;
  }
  const cq_matrix logits = cq_net_logits(drawing->tape, drawing->net, head, drawing->decoded,
                                         &drawing->event, &drawing->place);
  return drawing->tape->failed ? NULL : logits.value;
}

void cq_net_mask_lower(const cq_net_place* place, float* logits)
{
  for (size_t pitch = 0; place->struck && pitch < place->last.of[CQ_NET_PITCH]; ++pitch) {
    logits[pitch] = CQ_NET_MASKED;
  }
}

uint8_t cq_net_likeliest(const float* logits, cq_net_head head)
{
  const size_t count = cq_net_classes(head);
  size_t best = 0;
  for (size_t i = 1; i < count; ++i) {
    best = logits[i] > logits[best] ? i : best;
  }
  return (uint8_t)best;
}

uint8_t cq_net_sample(cq_tape* tape, const float* logits, cq_net_head head, float temperature)
{
  if (temperature <= 0.0F) {
    return cq_net_likeliest(logits, head);
  }
  const size_t count = cq_net_classes(head);
  float odds[CQ_NET_PITCHES] = {0};
  for (size_t i = 0; i < count; ++i) {
    odds[i] = logits[i] / temperature;
  }
  cq_kernel_odds(odds, odds, count);
  // Weights that overflow leave nothing to choose by.
  const size_t drawn = cq_random_choose(&tape->random, odds, count);
  return drawn < count ? (uint8_t)drawn : 0;
}

void cq_net_slerp(const cq_tape* tape, cq_matrix z, cq_matrix goal, float share)
{
  const size_t count = tape->failed ? 0 : z.columns;
  double along = 0.0;
  double z_square = 0.0;
  double goal_square = 0.0;
  for (size_t i = 0; i < count; ++i) {
    along += (double)z.value[i] * goal.value[i];
    z_square += (double)z.value[i] * z.value[i];
    goal_square += (double)goal.value[i] * goal.value[i];
  }
  // Points on one line through the origin span no arc, and are joined straight.
  const double cosine = along / sqrt(z_square * goal_square);
  const bool arcs = fabs(cosine) < 0.9999;
  const double angle = arcs ? acos(cosine) : 0.0;
  const double of_z = arcs ? sin((1.0 - share) * angle) / sin(angle) : 1.0 - share;
  const double of_goal = arcs ? sin(share * angle) / sin(angle) : share;
  for (size_t i = 0; i < count; ++i) {
    z.value[i] = (float)(of_z * z.value[i] + of_goal * goal.value[i]);
  }
}
