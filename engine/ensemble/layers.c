#include "ensemble/layers.h"

#include "ensemble/inputs.h"

static cq_matrix weights(const cq_tape* tape, const cq_net* net, cq_net_block block)
{
  return (cq_matrix){net->weights + block.at, tape->gradients ? tape->gradients + block.at : NULL,
                     block.rows, block.columns};
}

static cq_matrix repeated(cq_tape* tape, cq_matrix rows, size_t count)
{
  if (rows.rows == count) {
    return rows;
  }
  const cq_matrix all = cq_tape_matrix(tape, count, rows.columns);
  cq_tape_add_spread(tape, all, rows);
  return all;
}

static void activate(cq_tape* tape, const cq_net* net, cq_matrix x)
{
  (cq_net_is(net, CQ_NET_LEAKY) ? cq_tape_leaky_relu : cq_tape_tanh)(tape, x);
}

// Lists the ones of the next row.
static void pick(cq_picks picks, size_t row, unsigned sections, const cq_net_event* event,
                 const cq_net_place* place)
{
  uint32_t* ones = picks.columns + picks.starts[row];
  picks.starts[row + 1] = picks.starts[row] + (uint32_t)cq_net_inputs(sections, event, place, ones);
}

// A layer's sum of its sparse inputs, for each row.
static cq_matrix sparse_sum(cq_tape* tape, const cq_net* net, const cq_net_layer* layer,
                            cq_picks picks, size_t rows)
{
  const cq_matrix sum = cq_tape_matrix(tape, rows, layer->sparse.columns);
  cq_tape_add_picked(tape, sum, picks, weights(tape, net, layer->sparse));
  return sum;
}

// Adds the dense input to the sum, and normalises it if the layer does.
static cq_matrix complete(cq_tape* tape, const cq_net* net, const cq_net_layer* layer,
                          cq_matrix sum, cq_matrix x)
{
  cq_tape_add_product(tape, sum, x, weights(tape, net, layer->dense));
  return layer->affine.rows ? cq_tape_normalise(tape, sum, weights(tape, net, layer->affine),
                                                weights(tape, net, layer->moments))
                            : sum;
}

// For a layer whose only sparse input is its bias.
static cq_matrix apply(cq_tape* tape, const cq_net* net, const cq_net_layer* layer, cq_matrix x)
{
  const cq_matrix sum = cq_tape_matrix(tape, x.rows, layer->sparse.columns);
  cq_tape_add_spread(tape, sum, weights(tape, net, layer->sparse));
  return complete(tape, net, layer, sum, x);
}

// Runs a stack from its first layer's gates, and returns the output of its last.
static cq_matrix run_stack(cq_tape* tape, const cq_net* net, const cq_net_stack* stack,
                           cq_matrix gates, cq_packing packing, const cq_recurrent_state* starts,
                           cq_recurrent_state* states)
{
  for (size_t i = 0;; ++i) {
    states[i] = cq_tape_recur(tape, gates, weights(tape, net, stack->layers[i].recurrent),
                              starts[i], packing);
    if (i + 1 == stack->count) {
      return states[i].output;
    }
    gates = apply(tape, net, &stack->layers[i + 1].input, cq_tape_dropout(tape, states[i].output));
  }
}

static size_t steps_of(cq_net_run run)
{
  return CQ_MAX(run.count, 1);
}

cq_packing cq_net_pack(cq_tape* tape, const cq_net_run* runs, size_t count, size_t* order)
{
  size_t steps = 0;
  for (size_t i = 0; i < count; ++i) {
    steps = CQ_MAX(steps, steps_of(runs[i]));
  }
  size_t* starts = cq_tape_take(tape, steps + 1, sizeof(*starts));
  if (tape->failed) {
    return (cq_packing){0};
  }
  size_t placed = 0;
  for (size_t t = steps; t; --t) {
    for (size_t i = 0; i < count; ++i) {
      if (steps_of(runs[i]) == t) {
        order[placed++] = i;
      }
    }
    starts[t] = placed;
  }
  starts[0] = 0;
  for (size_t t = 0; t < steps; ++t) {
    starts[t + 1] += starts[t];
  }
  return (cq_packing){starts, steps};
}

static cq_matrix read_one_direction(cq_tape* tape, const cq_net* net, const cq_net_stack* stack,
                                    bool backward, const cq_net_run* runs, const size_t* order,
                                    cq_packing packing)
{
  const cq_net_layer* input = &stack->layers[0].input;
  const size_t rows = packing.starts[packing.steps];
  const cq_picks picks = cq_tape_picks(tape, rows, CQ_NET_MOST_INPUTS);
  for (size_t t = 0; picks.starts && t < packing.steps; ++t) {
    for (size_t row = packing.starts[t]; row < packing.starts[t + 1]; ++row) {
      const cq_net_run run = runs[order[row - packing.starts[t]]];
      pick(picks, row, input->sections,
           run.count ? &run.events[backward ? run.count - 1 - t : t] : NULL, NULL);
    }
  }
  cq_recurrent_state starts[CQ_NET_MOST_LAYERS] = {0};
  cq_recurrent_state states[CQ_NET_MOST_LAYERS];
  for (size_t i = 0; i < stack->count; ++i) {
    starts[i].output =
        repeated(tape, weights(tape, net, stack->layers[i].start_output), packing.starts[1]);
    starts[i].cell =
        repeated(tape, weights(tape, net, stack->layers[i].start_cell), packing.starts[1]);
  }
  return run_stack(tape, net, stack, sparse_sum(tape, net, input, picks, rows), packing, starts,
                   states);
}

cq_matrix cq_net_encode(cq_tape* tape, const cq_net* net, const cq_net_stack directions[2],
                        const cq_net_run* runs, size_t count)
{
  const size_t units = directions->layers[0].recurrent.rows;
  cq_matrix summaries = cq_tape_matrix(tape, count, 2 * units);
  size_t* order = cq_tape_take(tape, count, sizeof(*order));
  const cq_packing packing = cq_net_pack(tape, runs, count, order);
  for (uint32_t direction = 0; direction < 2 && directions->count && !tape->failed; ++direction) {
    const cq_matrix outputs =
        read_one_direction(tape, net, &directions[direction], direction, runs, order, packing);
    // Each direction's last output goes to its half of the summary.
    const cq_picks last = cq_tape_picks(tape, 2 * count, 1);
    for (uint32_t s = 0; last.starts && s < count; ++s) {
      last.columns[order[s]] = (uint32_t)packing.starts[steps_of(runs[order[s]]) - 1] + s;
      last.starts[2 * s + 1] = s + 1 - direction;
      last.starts[2 * s + 2] = s + 1;
    }
    cq_tape_add_picked(tape, cq_matrix_reshaped(summaries, units), last, outputs);
  }
  return cq_tape_dropout(tape, summaries);
}

cq_matrix cq_net_posterior(cq_tape* tape, const cq_net* net, cq_matrix bars, cq_matrix contexts)
{
  const cq_matrix posterior = apply(tape, net, &net->posterior, bars);
  cq_tape_add_product(tape, posterior, contexts, weights(tape, net, net->posterior_context));
  return posterior;
}

cq_net_run cq_net_reading(cq_tape* tape, const cq_net* net, const cq_net_bars* bars, size_t index,
                          int semitones)
{
  const cq_net_run run = cq_net_bars_run(bars, index);
  cq_net_event* events = cq_tape_take(tape, run.count, sizeof(*events));
  size_t count = 0;
  for (size_t i = 0; events && i < run.count; ++i) {
    if (run.events[i].of[CQ_NET_DURATION] || cq_net_models(net, CQ_NET_OFFSET)) {
      events[count++] = cq_net_transposed(run.events[i], semitones);
    }
  }
  return (cq_net_run){events, count};
}

cq_matrix cq_net_context_of(cq_tape* tape, const cq_net* net, const cq_net_bars* bars, size_t index)
{
  const cq_net_run run =
      bars->bars[index].opens ? (cq_net_run){0} : cq_net_reading(tape, net, bars, index - 1, 0);
  return cq_net_encode(tape, net, net->context, &run, 1);
}

cq_matrix cq_net_prior(cq_tape* tape, const cq_net* net, size_t count)
{
  const cq_matrix z = cq_tape_matrix(tape, count, net->shape.latent);
  for (size_t i = 0; !tape->failed && i < z.rows * z.columns; ++i) {
    z.value[i] = (float)cq_random_normal(&tape->random);
  }
  return z;
}

cq_matrix cq_net_mean_of(cq_tape* tape, const cq_net* net, const cq_net_bars* bars, size_t index,
                         cq_matrix context)
{
  const cq_net_run run = cq_net_reading(tape, net, bars, index, 0);
  cq_matrix z =
      cq_net_posterior(tape, net, cq_net_encode(tape, net, net->encoder, &run, 1), context);
  z.columns = net->shape.latent;
  return z;
}

// How many RNNs decode one bar.
static size_t fan_of(const cq_net* net)
{
  return cq_net_is(net, CQ_NET_BALSTM) ? CQ_NET_PITCHES : 1;
}

cq_net_decoder cq_net_start(cq_tape* tape, const cq_net* net, cq_matrix z, cq_matrix contexts)
{
  cq_matrix projection = apply(tape, net, &net->projection, z);
  activate(tape, net, projection);
  projection = cq_tape_dropout(tape, projection);

  cq_net_decoder decoder = {.standing = cq_tape_matrix(tape, z.rows, net->from_context.columns)};
  cq_tape_add_product(tape, decoder.standing, contexts, weights(tape, net, net->from_context));
  cq_tape_add_product(tape, decoder.standing, projection, weights(tape, net, net->from_projection));
  for (size_t i = 0; i < net->decoder.count; ++i) {
    // These are copies, since drawing overwrites them.
    cq_recurrent_state* state = &decoder.states[i];
    state->output = cq_tape_matrix(tape, z.rows * fan_of(net), projection.columns);
    state->cell = cq_tape_matrix(tape, z.rows * fan_of(net), projection.columns);
    cq_tape_add_spread(tape, state->output, projection);
    cq_tape_add_spread(tape, state->cell, projection);
  }
  return decoder;
}

// The BALSTM's convolution: for each pitch, where the last and the active pitches lie around it.
static cq_matrix convolve(cq_tape* tape, const cq_net* net, const cq_net_place* places, size_t rows)
{
  const unsigned sections =
      CQ_IN_PITCH | (cq_net_is(net, CQ_NET_ACTIVE_PITCHES) ? CQ_IN_ACTIVE_PITCHES : 0U);
  const cq_picks picks = cq_tape_picks(tape, rows * CQ_NET_PITCHES, CQ_NET_VICINITY + 2);
  uint32_t count = 0;
  for (size_t row = 0; picks.starts && row < rows; ++row) {
    const cq_net_place* place = &places[row];
    uint32_t ones[CQ_NET_MOST_INPUTS];
    const size_t heard = cq_net_inputs(sections, place->begun ? &place->last : NULL, place, ones);
    for (uint32_t pitch = 0; pitch < CQ_NET_PITCHES; ++pitch) {
      picks.columns[count++] = 0;
      for (size_t i = 0; i < heard; ++i) {
        const uint32_t tap = ones[i] % CQ_NET_PITCHES + CQ_NET_VICINITY / 2 - pitch;
        if (tap < CQ_NET_VICINITY) {
          picks.columns[count++] = 1 + ones[i] / CQ_NET_PITCHES * CQ_NET_VICINITY + tap;
        }
      }
      picks.starts[row * CQ_NET_PITCHES + pitch + 1] = count;
    }
  }
  const cq_matrix filtered = cq_tape_matrix(tape, rows * CQ_NET_PITCHES, CQ_NET_FILTERS);
  cq_tape_add_picked(tape, filtered, picks, weights(tape, net, net->filters));
  activate(tape, net, filtered);
  return filtered;
}

// Gives each pitch its own copy of the gates and its own sequence.
static cq_matrix fan_out(cq_tape* tape, const cq_net* net, cq_matrix shared,
                         const cq_net_place* places, cq_packing* packing)
{
  const cq_matrix gates = repeated(tape, shared, shared.rows * CQ_NET_PITCHES);
  if (net->identity.rows) {
    const size_t width = CQ_NET_PITCHES * gates.columns;
    cq_tape_add_spread(tape, cq_matrix_reshaped(gates, width),
                       cq_matrix_reshaped(weights(tape, net, net->identity), width));
  }
  size_t* starts = cq_tape_take(tape, packing->steps + 1, sizeof(*starts));
  for (size_t t = 0; starts && t <= packing->steps; ++t) {
    starts[t] = packing->starts[t] * CQ_NET_PITCHES;
  }
  packing->starts = starts;
  return complete(tape, net, &net->decoder.layers[0].input, gates,
                  convolve(tape, net, places, shared.rows));
}

cq_matrix cq_net_decode(cq_tape* tape, const cq_net* net, const cq_net_decoder* decoder,
                        cq_packing packing, const cq_net_place* places, cq_recurrent_state* states)
{
  const cq_net_layer* input = &net->decoder.layers[0].input;
  const size_t rows = packing.starts[packing.steps];
  const cq_picks picks = cq_tape_picks(tape, rows, CQ_NET_MOST_INPUTS);
  const cq_picks bars = cq_tape_picks(tape, rows, 1);
  for (size_t t = 0; picks.starts && bars.starts && t < packing.steps; ++t) {
    for (size_t row = packing.starts[t]; row < packing.starts[t + 1]; ++row) {
      pick(picks, row, input->sections, places[row].begun ? &places[row].last : NULL, &places[row]);
      bars.columns[row] = (uint32_t)(row - packing.starts[t]);
      bars.starts[row + 1] = (uint32_t)row + 1;
    }
  }
  cq_matrix gates = sparse_sum(tape, net, input, picks, rows);
  cq_tape_add_picked(tape, gates, bars, decoder->standing);
  if (cq_net_is(net, CQ_NET_BALSTM)) {
    gates = fan_out(tape, net, gates, places, &packing);
  }
  return cq_tape_dropout(
      tape, run_stack(tape, net, &net->decoder, gates, packing, decoder->states, states));
}

cq_matrix cq_net_logits(cq_tape* tape, const cq_net* net, cq_net_head head, cq_matrix decoded,
                        const cq_net_event* events, const cq_net_place* places)
{
  const bool deep = net->hidden[head].sections;
  const cq_net_layer* first = deep ? &net->hidden[head] : &net->heads[head];
  const size_t rows = decoded.rows / fan_of(net);
  const cq_picks picks = cq_tape_picks(tape, rows, CQ_NET_MOST_INPUTS);
  for (size_t row = 0; picks.starts && row < rows; ++row) {
    pick(picks, row, first->sections, &events[row], &places[row]);
  }
  const cq_matrix x = cq_matrix_reshaped(decoded, first->dense.rows);
  cq_matrix y = repeated(tape, sparse_sum(tape, net, first, picks, rows), x.rows);
  y = complete(tape, net, first, y, x);
  if (deep) {
    activate(tape, net, y);
    y = apply(tape, net, &net->heads[head], cq_tape_dropout(tape, y));
  }
  y = cq_matrix_reshaped(y, cq_net_classes(head));
  // An empty event is only there to let time pass.
  for (size_t row = 0; head == CQ_NET_DURATION && !tape->failed && row < rows; ++row) {
    y.value[row * y.columns] += events[row].of[CQ_NET_OFFSET] ? 0.0F : CQ_NET_MASKED;
  }
  return y;
}
