// The network's mathematics: sizes, gradients, the two paths, and that it learns.

#include "consequent/base.h"
#include "ensemble/drawing.h"
#include "ensemble/inputs.h"
#include "ensemble/recipe.h"
#include "network/machine.h"
#include "support/kernels.h"
#include "tests/support/test.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum {
  BARS = 4,
  USUAL = CQ_NET_CONDITIONINGS | CQ_NET_HINTS
};

static cq_net_machine machine_of(size_t threads)
{
  cq_net_machine machine;
  assert_null(cq_open_machine(threads, &machine));
  return machine;
}

static const cq_net_example examples[BARS] = {{0, 0}, {1, 0}, {2, 0}, {3, 0}};
static const cq_net_shape small_shapes[] = {
    {{2, 5}, {2, 3}, {2, 6}, 3, 0, CQ_NET_CONDITIONINGS},
    {{2, 9}, {1, 4}, {2, 5}, 2, 6, CQ_NET_GRU | USUAL},
    {{1, 4}, {1, 4}, {1, 9}, 3, 8, CQ_NET_BATCH_NORM | USUAL},
    {{1, 4}, {0, 0}, {1, 4}, 2, 4, CQ_NET_LEAKY | CQ_NET_PITCH_ONLY},
    {{1, 3}, {1, 3}, {1, 2}, 2, 0, CQ_NET_BALSTM | CQ_NET_CONDITIONINGS},
};

// Bars of unlike lengths, with chords, rests, held notes, and a gap that needs an empty event.
static void add_some_bars(cq_net_bars* bars)
{
  cq_random random = {7};
  for (size_t bar = 0; bar < BARS; ++bar) {
    cq_net_note notes[8];
    const size_t count = 2 + bar * 3 % 5;
    for (size_t i = 0; i < count; ++i) {
      notes[i] = (cq_net_note){
          i == 2 ? 16 : (int32_t)(i / 2 * 27), (int32_t)(12 + 12 * cq_random_below(&random, 6)),
          (uint8_t)(36 + cq_random_below(&random, 20)), (uint8_t)cq_random_below(&random, 3)};
    }
    cq_net_bars_write(bars, (cq_net_bar){.length = 72, .metre = {3, 4}, .opens = !bar}, 0, notes,
                      count);
  }
}

static cq_net_bars some_bars(void)
{
  cq_net_bars bars = {0};
  add_some_bars(&bars);
  return bars;
}

static cq_net_figures study(cq_tape* tape, const cq_net* net, cq_net_batch batch)
{
  cq_net_figures figures = {0};
  tape->random.state = 5;
  assert_int_equal(cq_net_run_batch(tape, net, &batch, &figures), CQ_OK);
  return figures;
}

static size_t weights_of(cq_net_shape shape)
{
  cq_net net;
  cq_net_lay_out(&net, &shape);
  return net.learnt;
}

TEST(the_thesis_networks_have_the_sizes_that_their_wiring_gives)
{
  assert_int_equal(cq_net_input_width(2 * CQ_IN_START - 2), 367);
  const uint32_t plain = CQ_NET_GRU | CQ_NET_PITCH_ONLY;
  const uint32_t all = CQ_NET_CONDITIONINGS;
  assert_int_equal(weights_of((cq_net_shape){{2, 128}, {0, 0}, {2, 128}, 64, 0, plain}), 658528);
  assert_int_equal(weights_of((cq_net_shape){{2, 128}, {2, 128}, {2, 128}, 64, 0, all}), 2007423);
  assert_int_equal(weights_of((cq_net_shape){{2, 512}, {2, 512}, {2, 512}, 256, 0, all}), 23004927);
}

// Moves some weights along their gradient, or some other way where it is zero, and compares the
// change.
static void check_gradient(cq_tape* tape, cq_net* net, cq_net_batch batch, const float* gradients,
                           size_t first, size_t end)
{
  double square = 0.0;
  for (size_t i = first; i < end; ++i) {
    square += (double)gradients[i] * gradients[i];
  }
  const double norm = sqrt(square);
  const double reach = cq_net_is(net, CQ_NET_LEAKY | CQ_NET_BATCH_NORM) ? 2e-3 : 1e-2;
  float* kept = malloc((end - first) * sizeof(float));
  memcpy(kept, net->weights + first, (end - first) * sizeof(float));
  double losses[2];
  for (int side = 0; side < 2; ++side) {
    for (size_t i = first; i < end; ++i) {
      const double way =
          norm > 1e-6 ? gradients[i] / norm : cos((double)i) / sqrt((double)(end - first));
      net->weights[i] = kept[i - first] + (float)((side ? reach : -reach) * way);
    }
    const cq_net_figures figures = study(tape, net, batch);
    losses[side] = cq_net_loss(&figures);
  }
  memcpy(net->weights + first, kept, (end - first) * sizeof(float));
  free(kept);
  const double slope = (losses[1] - losses[0]) / (2.0 * reach);
  if (fabs(slope - norm) > 0.01 * norm + 1e-6 / reach) {
    fail_msg("traits %x, weights %zu to %zu: %g by differences, %g by the tape", net->shape.traits,
             first, end, slope, norm);
  }
}

static void check_gradients(const cq_net_shape* shape, cq_net_batch batch)
{
  cq_net* net = cq_net_new(shape, 1);
  float* gradients = calloc(2 * net->count, sizeof(float));
  cq_tape tape = {.gradients = gradients, .dropout = 0.2F};
  tape.product = machine_of(1).product;
  study(&tape, net, batch);
  tape.gradients += net->count;
  // Slices of equal weight would pass over the small matrices, so they are cut at the layers too.
  size_t cuts[64] = {0};
  size_t count = 1;
  const cq_net_stack* stacks[] = {net->encoder, net->context, net->encoder + 1, net->context + 1};
  for (size_t s = 0; s < CQ_COUNT(stacks); ++s) {
    for (size_t i = 0; i < stacks[s]->count; ++i) {
      cuts[count++] = stacks[s]->layers[i].recurrent.at;
      cuts[count++] = stacks[s]->layers[i].start_output.at;
      cuts[count++] = stacks[s]->layers[i].start_cell.at + stacks[s]->layers[i].start_cell.columns;
    }
  }
  const cq_net_block later[] = {net->posterior_context,
                                net->projection.sparse,
                                net->decoder.layers[0].input.sparse,
                                net->decoder.layers[0].recurrent,
                                net->from_projection,
                                net->from_context,
                                net->filters,
                                net->identity,
                                net->hidden[CQ_NET_PITCH].sparse,
                                net->heads[CQ_NET_PITCH].sparse,
                                net->heads[CQ_NET_PITCH].affine,
                                {.at = net->learnt}};
  for (size_t i = 0; i < CQ_COUNT(later); ++i) {
    cuts[count] = later[i].at;
    count += later[i].at > cuts[count - 1];
  }
  for (size_t i = 0; i + 1 < count; ++i) {
    check_gradient(&tape, net, batch, gradients, cuts[i], cuts[i + 1]);
  }
  cq_tape_free(&tape);
  free(gradients);
  cq_net_free(net);
}

TEST(gradients_match_finite_differences_in_every_kind_of_network)
{
  cq_net_bars bars = some_bars();
  cq_net_batch batch = {&bars, examples, BARS, .beta = 0.7F, .free_bits = 0.001F, .share = 1.0F};
  for (size_t i = 0; i < CQ_COUNT(small_shapes); ++i) {
    check_gradients(&small_shapes[i], batch);
  }
  cq_net_bars_release(&bars);
}

// Adds the figures of a bar whose true events are fed to the network one at a time.
static void draw_truth(const cq_net* net, const cq_net_bars* bars, size_t bar,
                       cq_net_figures* figures)
{
  cq_tape tape = {0};
  const cq_net_run run = cq_net_reading(&tape, net, bars, bar, 0);
  const cq_matrix context = cq_net_context_of(&tape, net, bars, bar);
  cq_net_drawing drawing =
      cq_net_begin_drawing(&tape, net, cq_net_mean_of(&tape, net, bars, bar, context), context,
                           cq_net_bars_place(bars, bar, 0));
  for (size_t t = 0; t < run.count; ++t) {
    for (cq_net_head head = 0; head < CQ_NET_HEADS; ++head) {
      const float* logits = cq_net_ask(&drawing, head);
      if (logits) {
        double total = 0.0;
        for (size_t i = 0; i < cq_net_classes(head); ++i) {
          total += exp((double)logits[i]);
        }
        drawing.event.of[head] = run.events[t].of[head];
        figures->heads[head].nats += log(total) - logits[drawing.event.of[head]];
        ++figures->heads[head].count;
      }
    }
    cq_net_place_sound(&drawing.place, drawing.event);
  }
  cq_tape_free(&tape);
}

TEST(playing_step_by_step_equals_the_path_that_learns)
{
  cq_net_bars bars = some_bars();
  for (size_t i = 0; i < CQ_COUNT(small_shapes); ++i) {
    cq_net_shape shape = small_shapes[i];
    shape.decoder.units += shape.traits & CQ_NET_BALSTM ? 0 : 32;
    cq_net* net = cq_net_new(&shape, 2);
    cq_net_batch batch = {&bars, examples, BARS, .z = CQ_Z_MEAN};
    cq_tape blas = {0};
    blas.product = machine_of(1).product;
    const cq_net_figures whole = study(&blas, net, batch);
    cq_net_figures fast = {0};
    for (size_t bar = 0; bar < BARS; ++bar) {
      draw_truth(net, &bars, bar, &fast);
    }
    for (size_t head = 0; head < CQ_NET_HEADS; ++head) {
      assert_float_equal(whole.heads[head].count, fast.heads[head].count, 0.0);
      assert_float_equal(whole.heads[head].nats, fast.heads[head].nats, 1e-3);
    }
    assert_true(whole.heads[CQ_NET_PITCH].nats > 10.0);
    cq_tape_free(&blas);
    cq_net_free(net);
  }
  cq_net_bars_release(&bars);
}

TEST(the_kernels_tanh_is_the_true_one)
{
  for (int i = -2000; i <= 2000; ++i) {
    float value = (float)(i * abs(i)) / 4e4F;
    const float expected = tanhf(value);
    cq_kernel_tanh(&value, 1);
    assert_float_equal(value, expected, 2e-6);
  }
}

static cq_trainer* trainer_of(const cq_net_recipe* recipe, const cq_net_bars* bars, size_t threads)
{
  const cq_net_machine machine = machine_of(threads);
  cq_trainer* trainer = NULL;
  assert_null(cq_trainer_new(recipe, bars, &machine, &trainer));
  assert_int_equal(cq_trainer_state(trainer)->threads, threads);
  return trainer;
}

static void memorise(cq_net_recipe recipe, size_t threads)
{
  cq_net_bars learnt = {0};
  for (size_t copy = 0; copy < threads * threads; ++copy) {
    add_some_bars(&learnt);
  }
  cq_trainer* trainer = trainer_of(&recipe, &learnt, threads);
  while (cq_trainer_state(trainer)->step < recipe.epochs) {
    assert_int_equal(cq_trainer_step(trainer), CQ_OK);
  }
  const cq_net* net = cq_trainer_net(trainer);
  cq_net_bars bars = some_bars();
  const size_t events = bars.event_count;
  free(cq_net_generate(net, &(cq_net_generation){.method = CQ_NET_RECONSTRUCT}, &bars,
                       &(size_t){0}));
  assert_int_equal(bars.event_count, 2 * events);
  assert_memory_equal(bars.events, bars.events + events, events * sizeof(cq_net_event));
  cq_tape tape = {0};
  const cq_net_figures own =
      study(&tape, net, (cq_net_batch){&bars, examples, BARS, CQ_Z_MEAN, .free_running = true});
  assert_float_equal(own.heads[CQ_NET_PITCH].right, own.heads[CQ_NET_PITCH].count, 0.0);
  cq_tape_free(&tape);
  cq_trainer_free(trainer);
  cq_net_bars_release(&bars);
  cq_net_bars_release(&learnt);
}

TEST(a_few_bars_are_memorised_by_each_recipe)
{
  cq_net_recipe recipe = {{{1, 8}, {1, 8}, {1, 24}, 4, 32, CQ_NET_LEAKY | USUAL},
                          .epochs = 150,
                          .batch = 16,
                          .most_events = CQ_USUAL_BAR_EVENTS,
                          .rate = 0.03F,
                          .beta = 0.01F};
  memorise(recipe, 2);
  recipe.shape.traits = CQ_NET_GRU | CQ_NET_BATCH_NORM;
  recipe.rmsprop = true;
  recipe.sigmoid_sampling = 30;
  memorise(recipe, 1);
}

TEST(the_thesis_full_size_takes_a_step_that_lowers_the_loss)
{
  cq_net_bars bars = some_bars();
  bars.count = 2;
  cq_net_recipe recipe = cq_net_thesis_recipe;
  recipe.rate = 1e-5F;
  cq_trainer* trainer = trainer_of(&recipe, &bars, 1);
  const cq_net_batch batch = {&bars, examples, 2, CQ_Z_MEAN, .beta = 1.0F};
  cq_tape tape = {0};
  const cq_net_figures before = study(&tape, cq_trainer_net(trainer), batch);
  assert_int_equal(cq_trainer_step(trainer), CQ_OK);
  const cq_net_figures after = study(&tape, cq_trainer_net(trainer), batch);
  assert_true(cq_net_loss(&after) < cq_net_loss(&before));
  cq_tape_free(&tape);
  cq_trainer_free(trainer);
  cq_net_bars_release(&bars);
}

TEST(schedules_reach_the_thesis_values)
{
  cq_net_recipe recipe = {.beta = 0.2F, .annealing = 100000, .linear_sampling = 100000};
  assert_float_equal(cq_net_batch_at(&recipe, 0).beta, 0.0, 0.0);
  assert_float_equal(cq_net_batch_at(&recipe, 50000).beta, 0.08, 0.002);
  assert_float_equal(cq_net_batch_at(&recipe, 25000).sampling, 0.25, 1e-6);
  recipe = (cq_net_recipe){.sigmoid_sampling = 1000};
  assert_float_equal(cq_net_batch_at(&recipe, 0).sampling, 0.001, 1e-5);
  assert_float_equal(cq_net_batch_at(&recipe, 6908).sampling, 0.5, 1e-3);
}

// The pitch logits after a note, with z fixed.
static void after_note(cq_tape* tape, const cq_net* net, uint8_t pitch, float* logits)
{
  cq_tape_rewind(tape);
  const cq_net_decoder decoder =
      cq_net_start(tape, net, cq_tape_matrix(tape, 1, 2), cq_tape_matrix(tape, 1, 0));
  const cq_net_event event = {{0, 6, pitch, 0}, 0};
  cq_net_place place = {.length = 96};
  cq_net_place_sound(&place, event);
  cq_recurrent_state states[1];
  const cq_matrix decoded =
      cq_net_decode(tape, net, &decoder, (cq_packing){(size_t[]){0, 1}, 1}, &place, states);
  memcpy(logits, cq_net_logits(tape, net, CQ_NET_PITCH, decoded, &event, &place).value,
         CQ_NET_PITCHES * sizeof(float));
}

TEST(the_balstm_is_invariant_to_transposition_only_without_pitch_identity)
{
  for (uint32_t blind = 0; blind < 2; ++blind) {
    const uint32_t traits = CQ_NET_BALSTM | CQ_NET_CONDITIONINGS | blind * CQ_NET_NO_PITCH_IDENTITY;
    cq_net* net = cq_net_new(&(cq_net_shape){{1, 2}, {0, 0}, {1, 4}, 2, 0, traits}, 3);
    cq_tape tape = {0};
    float low[CQ_NET_PITCHES];
    float high[CQ_NET_PITCHES];
    after_note(&tape, net, 40, low);
    after_note(&tape, net, 46, high);
    size_t equal = 0;
    for (size_t pitch = 0; pitch < 90; ++pitch) {
      equal += low[pitch] == high[pitch + 6];
    }
    assert_int_equal(equal, blind ? 90 : 0);
    assert_true(low[41] != low[42]);
    cq_tape_free(&tape);
    cq_net_free(net);
  }
}

TEST(interpolation_follows_the_sphere)
{
  float z[] = {2, 0};
  float origin[] = {0, 0};
  const cq_matrix goal = {(float[]){0, 2}, NULL, 1, 2};
  cq_net_slerp(&(cq_tape){0}, (cq_matrix){z, NULL, 1, 2}, goal, 1.0F / 3.0F);
  assert_float_equal(z[0], sqrtf(3.0F), 1e-6);
  assert_float_equal(z[1], 1.0, 1e-6);
  cq_net_slerp(&(cq_tape){0}, (cq_matrix){origin, NULL, 1, 2}, goal, 0.5F);
  assert_float_equal(origin[1], 1.0, 1e-6);
}

static void seal(cq_bytes bytes)
{
  const uLong sum = crc32_z(0, bytes.data, bytes.size - 4);
  for (size_t i = 0; i < 4; ++i) {
    bytes.data[bytes.size - 4 + i] = (uint8_t)(sum >> 8 * i);
  }
}

static void assert_same_weights(const cq_net* read, const cq_net* net)
{
  assert_memory_equal(&read->shape, &net->shape, sizeof(net->shape));
  for (size_t i = 0; i < net->count; ++i) {
    assert_float_equal(read->weights[i], net->weights[i], fabsf(net->weights[i]) / 2048 + 3e-8F);
  }
}

TEST(a_file_keeps_the_weights_and_any_damage_is_refused)
{
  cq_net* net = cq_net_new(&small_shapes[2], 4);
  net->weights[0] = 3e-6F;
  cq_bytes bytes = {0};
  cq_net_write(net, &bytes);
  cq_net* read = NULL;
  assert_int_equal(cq_net_read(bytes.data, bytes.size, &read), CQ_OK);
  assert_same_weights(read, net);
  cq_net_free(read);
  for (size_t i = 0; i < bytes.size; i += 1 + i / 8) {
    assert_int_equal(cq_net_read(bytes.data, i, &read), CQ_DAMAGED);
    bytes.data[i] ^= 0x10U;
    assert_int_equal(cq_net_read(bytes.data, bytes.size, &read), CQ_DAMAGED);
    assert_null(read);
    bytes.data[i] ^= 0x10U;
  }
  // Under a sound checksum: sizes that do not match the weights, a weight that is no number
  const size_t places[] = {7, bytes.size - 5, 5};
  for (size_t i = 0; i < CQ_COUNT(places); ++i) {
    const uint8_t was = bytes.data[places[i]];
    bytes.data[places[i]] = 0x7F;
    seal(bytes);
    assert_int_equal(cq_net_read(bytes.data, bytes.size, &read), i < 2 ? CQ_DAMAGED : CQ_TOO_NEW);
    bytes.data[places[i]] = was;
  }
  free(bytes.data);
  cq_net_free(net);
}

TEST(a_large_file_is_read_in_pieces_that_cut_no_weight)
{
  // The second's header is a byte longer, and so its size is odd where the first's is even.
  for (uint32_t units = 127; units <= 128; ++units) {
    cq_net* net = cq_net_new(&(cq_net_shape){{1, 8}, {0, 0}, {1, units}, 2, 0, 0}, 4);
    cq_bytes bytes = {0};
    cq_net_write(net, &bytes);
    const size_t piece = cq_net_piece_size(&(cq_net_reader){.left = bytes.size});
    assert_true(bytes.size > 2 * piece);
    cq_net* read = NULL;
    assert_int_equal(cq_net_read(bytes.data, bytes.size, &read), CQ_OK);
    assert_same_weights(read, net);
    cq_net_free(read);
    for (size_t i = 5; i < bytes.size; i += piece) {
      bytes.data[i] ^= 0x10U;
      assert_int_equal(cq_net_read(bytes.data, bytes.size, &read), CQ_DAMAGED);
      assert_null(read);
      bytes.data[i] ^= 0x10U;
    }
    bytes.data[5] = 2;
    for (size_t size = piece - 2; size < piece + 8; ++size) {
      seal((cq_bytes){.data = bytes.data, .size = size});
      assert_int_equal(cq_net_read(bytes.data, size, &read), CQ_TOO_NEW);
    }
    free(bytes.data);
    cq_net_free(net);
  }
}

int main(void)
{
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_thesis_networks_have_the_sizes_that_their_wiring_gives),
      cmocka_unit_test(gradients_match_finite_differences_in_every_kind_of_network),
      cmocka_unit_test(playing_step_by_step_equals_the_path_that_learns),
      cmocka_unit_test(the_kernels_tanh_is_the_true_one),
      cmocka_unit_test(a_few_bars_are_memorised_by_each_recipe),
      cmocka_unit_test(the_thesis_full_size_takes_a_step_that_lowers_the_loss),
      cmocka_unit_test(schedules_reach_the_thesis_values),
      cmocka_unit_test(the_balstm_is_invariant_to_transposition_only_without_pitch_identity),
      cmocka_unit_test(interpolation_follows_the_sphere),
      cmocka_unit_test(a_file_keeps_the_weights_and_any_damage_is_refused),
      cmocka_unit_test(a_large_file_is_read_in_pieces_that_cut_no_weight),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
