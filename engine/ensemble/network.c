#include "ensemble/network.h"

#include "ensemble/inputs.h"

#include <math.h>
#include <stdlib.h>

// Only a few rows of a sparse input count at once, so each starts far larger than a dense weight.
static const float sparse_spread = 0.3F;

// Blocks are handed out in order, and filled if the network has its weights already.
typedef struct {
  cq_net* net;
  size_t learnt;
  size_t moments;
  cq_random random;
} builder;

static bool size_is_sound(cq_net_size size)
{
  return size.layers >= 1 && size.layers <= CQ_NET_MOST_LAYERS && size.units >= 1 &&
         size.units <= CQ_NET_MOST_UNITS;
}

const char* cq_net_shape_fault(const cq_net_shape* shape)
{
  if (!size_is_sound(shape->encoder) || !size_is_sound(shape->decoder) ||
      !(size_is_sound(shape->context) || (!shape->context.layers && !shape->context.units))) {
    return "a stack has 1 to 4 layers of 1 to 1024 units";
  }
  if (!shape->latent || shape->latent > CQ_NET_MOST_UNITS ||
      shape->head_units > CQ_NET_MOST_UNITS) {
    return "the latent space and the heads have at most 1024 units";
  }
  if (shape->traits & CQ_NET_PITCH_ONLY && shape->traits & (CQ_NET_CONDITIONINGS | CQ_NET_HINTS)) {
    return "a network of pitch alone can have no conditioning";
  }
  return shape->traits > CQ_NET_ALL_TRAITS ? "it has unknown traits" : NULL;
}

static void fill(builder* build, cq_net_block block, float level, float spread)
{
  for (size_t i = 0; build->net->weights && i < block.rows * block.columns; ++i) {
    const float even = (float)(2.0 * cq_random_unit(&build->random) - 1.0);
    build->net->weights[block.at + i] = level + sqrtf(3.0F) * spread * even;
  }
}

static cq_net_block row_of(cq_net_block block, size_t row)
{
  return (cq_net_block){block.at + row * block.columns, 1, block.columns};
}

static cq_net_block block(builder* build, size_t rows, size_t columns, float spread)
{
  const cq_net_block made = {build->learnt, rows, columns};
  build->learnt += rows * columns;
  fill(build, made, 0.0F, spread);
  return made;
}

static cq_net_block dense(builder* build, size_t rows, size_t columns)
{
  return block(build, rows, columns, sqrtf(2.0F / (float)(rows + columns)));
}

static cq_net_layer layer(builder* build, unsigned sections, size_t inputs, size_t units)
{
  cq_net_layer made = {.sections = sections | CQ_IN_BIAS};
  made.sparse = block(build, cq_net_input_width(made.sections), units, sparse_spread);
  fill(build, row_of(made.sparse, 0), 0.0F, 0.0F);
  made.dense = dense(build, inputs, units);
  return made;
}

static cq_net_layer normalised_layer(builder* build, unsigned sections, size_t inputs, size_t units)
{
  cq_net_layer made = layer(build, sections, inputs, units);
  if (cq_net_is(build->net, CQ_NET_BATCH_NORM)) {
    made.affine = block(build, 2, units, 0.0F);
    made.moments = (cq_net_block){build->net->learnt + build->moments, 2, units};
    build->moments += 2 * units;
    fill(build, row_of(made.affine, 0), 1.0F, 0.0F);
    fill(build, row_of(made.moments, 1), 1.0F, 0.0F);
  }
  return made;
}

static cq_net_stack stack(builder* build, cq_net_size size, unsigned sections, size_t inputs,
                          bool learns_start)
{
  const bool gru = cq_net_is(build->net, CQ_NET_GRU);
  const size_t gates = (size_t)size.units * (gru ? 3 : 4);
  cq_net_stack made = {.count = size.layers};
  for (size_t i = 0; i < size.layers; ++i) {
    made.layers[i].input = layer(build, i ? 0 : sections, i ? size.units : inputs, gates);
    // Either cell's second gate keeps its state, and starts open.
    fill(build, (cq_net_block){made.layers[i].input.sparse.at + size.units, 1, size.units}, 1.0F,
         0.0F);
    made.layers[i].recurrent = dense(build, size.units, gates);
    made.layers[i].start_output = block(build, learns_start, size.units, 0.0F);
    made.layers[i].start_cell = block(build, learns_start, gru ? 0 : size.units, 0.0F);
  }
  return made;
}

// The sections that the shape's traits leave of those wanted.
static unsigned allowed(const cq_net* net, unsigned sections)
{
  const unsigned timed = CQ_IN_OFFSET | CQ_IN_DURATION | CQ_IN_INSTRUMENT;
  return sections & ~(cq_net_is(net, CQ_NET_PITCH_ONLY) ? timed : 0U) &
         ~(cq_net_is(net, CQ_NET_BEAT) ? 0U : CQ_IN_BEAT) &
         ~(cq_net_is(net, CQ_NET_ACTIVE_PITCHES) ? 0U : CQ_IN_ACTIVE_PITCHES) &
         ~(cq_net_is(net, CQ_NET_ACTIVE_INSTRUMENTS) ? 0U : CQ_IN_ACTIVE_INSTRUMENTS);
}

static void build_head(builder* build, cq_net_head head)
{
  enum {
    WHEN = CQ_IN_OFFSET | CQ_IN_BEAT,
    COUNTING = CQ_IN_TIME_LEFT | CQ_IN_NEXT_RELEASE | CQ_IN_CROWD,
    HARMONY = CQ_IN_LAST_PITCH | CQ_IN_ACTIVE_PITCHES | CQ_IN_ACTIVE_CHROMA | CQ_IN_RELEASED_PITCHES
  };
  static const unsigned chained[] = {0, WHEN, WHEN | CQ_IN_DURATION,
                                     WHEN | CQ_IN_DURATION | CQ_IN_PITCH};
  static const unsigned hints[] = {COUNTING, COUNTING, CQ_IN_CROWD | HARMONY,
                                   CQ_IN_ACTIVE_INSTRUMENTS | CQ_IN_RELEASED_INSTRUMENTS};
  cq_net* net = build->net;
  const cq_net_shape* shape = &net->shape;
  const bool balstm = cq_net_is(net, CQ_NET_BALSTM);
  const bool pitch = head == CQ_NET_PITCH;
  // A BALSTM scores each pitch from that pitch's RNN, by shared weights. The offset and duration
  // would then move all scores alike, but for a hidden layer.
  const bool shared = balstm && pitch;
  const size_t inputs = (size_t)shape->decoder.units * (balstm && !pitch ? CQ_NET_PITCHES : 1);
  const size_t hidden = shared ? shape->decoder.units : shape->head_units / (pitch ? 1 : 2);
  const size_t outputs = shared ? 1 : cq_net_classes(head);
  const unsigned sections =
      allowed(net, chained[head]) | (cq_net_is(net, CQ_NET_HINTS) && !shared ? hints[head] : 0);
  if (hidden) {
    net->hidden[head] = normalised_layer(build, sections, inputs, hidden);
  }
  net->heads[head] =
      normalised_layer(build, hidden ? 0 : sections, hidden ? hidden : inputs, outputs);
}

static void build_all(builder* build)
{
  cq_net* net = build->net;
  const cq_net_shape* shape = &net->shape;
  const unsigned event =
      allowed(net, CQ_IN_OFFSET | CQ_IN_DURATION | CQ_IN_PITCH | CQ_IN_INSTRUMENT | CQ_IN_BEAT);
  const size_t summary = (size_t)2 * shape->context.units;
  for (size_t way = 0; way < 2; ++way) {
    net->encoder[way] = stack(build, shape->encoder, event, 0, true);
    net->context[way] = stack(build, shape->context, event | CQ_IN_START, 0, true);
  }
  net->posterior = layer(build, 0, (size_t)2 * shape->encoder.units, (size_t)2 * shape->latent);
  net->posterior_context = dense(build, summary, (size_t)2 * shape->latent);
  net->projection = normalised_layer(build, 0, shape->latent, shape->decoder.units);

  const unsigned fed = event | allowed(net, CQ_IN_ACTIVE_PITCHES | CQ_IN_ACTIVE_INSTRUMENTS);
  const bool balstm = cq_net_is(net, CQ_NET_BALSTM);
  net->decoder =
      stack(build, shape->decoder, balstm ? fed & ~(0U + CQ_IN_PITCH + CQ_IN_ACTIVE_PITCHES) : fed,
            balstm ? CQ_NET_FILTERS : 0, false);
  const size_t gates = net->decoder.layers[0].recurrent.columns;
  net->from_projection = dense(build, shape->decoder.units, gates);
  net->from_context = dense(build, summary, gates);
  if (balstm) {
    net->filters = block(build, 1 + 2 * CQ_NET_VICINITY, CQ_NET_FILTERS, sparse_spread);
    net->identity = block(build, cq_net_is(net, CQ_NET_NO_PITCH_IDENTITY) ? 0 : CQ_NET_PITCHES,
                          gates, sparse_spread);
  }
  for (cq_net_head head = 0; head < CQ_NET_HEADS; ++head) {
    if (cq_net_models(net, head)) {
      build_head(build, head);
    }
  }
}

void cq_net_lay_out(cq_net* net, const cq_net_shape* shape)
{
  *net = (cq_net){.shape = *shape};
  builder counter = {.net = net};
  build_all(&counter);
  net->learnt = counter.learnt;
  net->count = counter.learnt + counter.moments;
  // Only now is it known where the moments begin.
  build_all(&(builder){.net = net});
}

cq_net* cq_net_new(const cq_net_shape* shape, uint64_t seed)
{
  cq_net* net = malloc(sizeof(*net));
  if (!net) {
    return NULL;
  }
  cq_net_lay_out(net, shape);
  net->weights = calloc(net->count, sizeof(float));
  if (!net->weights) {
    free(net);
    return NULL;
  }
  build_all(&(builder){.net = net, .random = {cq_mix(0, seed)}});
  return net;
}

void cq_net_free(cq_net* net)
{
  if (net) {
    free(net->weights);
    free(net);
  }
}
