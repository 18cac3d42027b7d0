// The thesis's comparisons, at a small size. Sections are the thesis's.

#include "consequent/base.h"
#include "music/sonority.h"
#include "tests/bench/ensemble/ensemble.h"

#include <stdio.h>
#include <stdlib.h>

enum {
  SEEDS = 3,
  SAMPLES = 60,
  SAMPLE_BARS = 8,
};

// Adds the figures of the bars that were kept out.
static void examine(const cq_net* net, const cq_net_bars* bars, bool encoded,
                    cq_net_figures* figures)
{
  const cq_net_test test = {CQ_USUAL_BAR_EVENTS, true, .encoded = encoded};
  need(cq_net_measure(net, bars, test, figures) == CQ_OK);
}

static double accuracy(const cq_net_figures* figures, cq_net_head head)
{
  return figures->heads[head].right / figures->heads[head].count;
}

// The thesis's wiring, with no hints and no hidden layer in the heads.
static cq_trainer* train(const cq_net_bars* chorales, cq_net_recipe recipe, uint32_t traits)
{
  recipe.shape = (cq_net_shape){{1, 48}, {0, 0}, {1, 64}, 32, 0, traits};
  recipe.epochs = 8;
  recipe.rate = 0.01F;
  recipe.transposition = 0;
  cq_trainer* trainer = trainer_of(&recipe, chorales);
  while (!cq_trainer_state(trainer)->done) {
    need(cq_trainer_step(trainer) == CQ_OK);
  }
  return trainer;
}

// With `linked` off, each bar is drawn as if it were the first.
static cq_net_bars sample(const cq_net* net, uint64_t seed, bool linked)
{
  cq_net_generation wanted = {.bars = 1, .metre = {4, 4}, {0.7F, 0.7F, 0.6F, 0.7F}};
  cq_net_bars piece = {0};
  for (size_t i = 0; i < SAMPLE_BARS; ++i) {
    cq_net_bars single = {0};
    wanted.seed = (uint32_t)(seed * SAMPLE_BARS + i);
    cq_net_token* tokens = cq_net_generate(net, &wanted, linked ? &piece : &single, &(size_t){0});
    need(tokens);
    if (!linked) {
      cq_net_bars_open(&piece, single.bars[0]);
    }
    for (size_t j = 0; j < single.event_count; ++j) {
      cq_net_bars_put(&piece, single.events[j]);
    }
    free(tokens);
    cq_net_bars_release(&single);
  }
  return piece;
}

// Of the pairs of notes that start together in random samples.
static double consonance(const cq_net* net)
{
  double pairs = 0.0;
  double consonant = 0.0;
  for (uint64_t seed = 0; seed < SAMPLES; ++seed) {
    cq_net_bars piece = sample(net, seed, true);
    const cq_net_event* events = piece.events;
    for (size_t i = 0; i < piece.event_count; ++i) {
      for (size_t j = i; j-- && events[j].at == events[i].at && events[i].of[CQ_NET_DURATION] &&
                         events[j].of[CQ_NET_DURATION];) {
        ++pairs;
        consonant += !cq_is_clash(events[i].of[CQ_NET_PITCH] - events[j].of[CQ_NET_PITCH]);
      }
    }
    cq_net_bars_release(&piece);
  }
  return consonant / pairs;
}

// Sections 5.2.2 and 6: conditioning, and free bits.
static void compare_recipes(void)
{
  static const char* const names[] = {"no conditioning", "conditioning", "48 free bits, beta 0.2"};
  cq_net_bars* chorales = bars_of("chorales-satb");
  for (size_t way = 0; way < CQ_COUNT(names); ++way) {
    cq_net_figures encoded = {0};
    cq_net_figures prior = {0};
    double consonant = 0.0;
    for (uint32_t seed = 0; seed < SEEDS; ++seed) {
      cq_net_recipe recipe = cq_net_usual_recipe;
      recipe.seed = seed;
      recipe.free_bits = way == 2 ? 48.0F : 0.0F;
      recipe.beta = way == 2 ? 0.2F : 1.0F;
      cq_trainer* trainer = train(chorales, recipe, way ? CQ_NET_CONDITIONINGS : 0);
      const cq_net* net = cq_trainer_net(trainer);
      examine(net, chorales, true, &encoded);
      examine(net, chorales, false, &prior);
      consonant += consonance(net) / SEEDS;
      cq_trainer_free(trainer);
    }
    row(names[way], "offset reconstructed", accuracy(&encoded, CQ_NET_OFFSET));
    row(names[way], "duration reconstructed", accuracy(&encoded, CQ_NET_DURATION));
    row(names[way], "pitch reconstructed", accuracy(&encoded, CQ_NET_PITCH));
    row(names[way], "nats an event with z from the prior", cq_net_loss(&prior));
    row(names[way], "consonant pairs in random samples", consonant);
  }
  cq_net_bars_free(chorales);
}

// Reconstructs a bar from the network's likeliest choices, and counts the pitches in each half of
// its events, and those that are right.
static void run_freely(const cq_net* net, const cq_net_bars* bars, size_t bar, double counts[2],
                       double right[2])
{
  cq_tape tape = {0};
  const cq_net_run run = cq_net_bars_run(bars, bar);
  const cq_matrix context = cq_net_context_of(&tape, net, bars, bar);
  cq_net_drawing drawing =
      cq_net_begin_drawing(&tape, net, cq_net_mean_of(&tape, net, bars, bar, context), context,
                           cq_net_bars_place(bars, bar, 0));
  for (size_t t = 0; t < run.count; ++t) {
    const bool ended = drawing.event.at >= drawing.place.length;
    for (cq_net_head head = 0; !ended && head < CQ_NET_HEADS; ++head) {
      const float* logits = cq_net_ask(&drawing, head);
      drawing.event.of[head] = logits ? cq_net_likeliest(logits, head) : 0;
    }
    cq_net_place_sound(&drawing.place, drawing.event);
    if (run.events[t].of[CQ_NET_DURATION]) {
      ++counts[2 * t >= run.count];
      right[2 * t >= run.count] += drawing.event.of[CQ_NET_PITCH] == run.events[t].of[CQ_NET_PITCH];
    }
  }
  cq_tape_free(&tape);
}

static void compare_lengths(const cq_net* net)
{
  static const char* const names[] = {"up to 16 events", "17 to 32 events", "over 32 events"};
  cq_net_bars* quartets = bars_of("styles/string-quartets");
  size_t count = 0;
  cq_net_example* examples = cq_net_examples(net, quartets, true, CQ_USUAL_BAR_EVENTS, &count);
  double counts[CQ_COUNT(names)][2] = {0};
  double right[CQ_COUNT(names)][2] = {0};
  for (size_t i = 0; i < count; ++i) {
    const size_t group = CQ_MIN((quartets->bars[examples[i].bar].count - 1) / 16, 2);
    run_freely(net, quartets, examples[i].bar, counts[group], right[group]);
  }
  for (size_t group = 0; group < CQ_COUNT(names); ++group) {
    row(names[group], "pitch free-running, first half", right[group][0] / counts[group][0]);
    row(names[group], "pitch free-running, second half", right[group][1] / counts[group][1]);
  }
  free(examples);
  cq_net_bars_free(quartets);
}

// The share of a piece's notes that its best major scale holds.
static double in_one_scale(const cq_net_bars* piece)
{
  double best = 0.0;
  for (unsigned tonic = 0; tonic < 12; ++tonic) {
    double notes = 0.0;
    double held = 0.0;
    for (const cq_net_event* event = piece->events; event < piece->events + piece->event_count;
         ++event) {
      notes += event->of[CQ_NET_DURATION] != 0;
      held += event->of[CQ_NET_DURATION] && 0xAB5U >> (event->of[CQ_NET_PITCH] + tonic) % 12 & 1U;
    }
    best = CQ_MAX(best, held / notes);
  }
  return best;
}

// The share of the instruments of two bars in a row that play in both.
static double kept_instruments(const cq_net_bars* piece)
{
  double kept = 0.0;
  unsigned before = 0;
  for (size_t bar = 0; bar < piece->count; ++bar) {
    const cq_net_run run = cq_net_bars_run(piece, bar);
    unsigned playing = 0;
    for (size_t i = 0; i < run.count; ++i) {
      playing |= (unsigned)(run.events[i].of[CQ_NET_DURATION] != 0)
                 << run.events[i].of[CQ_NET_INSTRUMENT];
    }
    kept += (double)__builtin_popcount(playing & before) /
            CQ_MAX(__builtin_popcount(playing | before), 1);
    before = playing;
  }
  return kept / (double)(piece->count - 1);
}

static void compare_context(const cq_net* net)
{
  // As they sound. The others are not counted.
  static const uint8_t ranges[CQ_NET_INSTRUMENTS][2] = {
      [CQ_NET_VIOLIN] = {55, 103},  [CQ_NET_VIOLA] = {48, 88},   [CQ_NET_CELLO] = {36, 81},
      [CQ_NET_CHOIR] = {40, 84},    [CQ_NET_TRUMPET] = {52, 84}, [CQ_NET_TROMBONE] = {34, 74},
      [CQ_NET_HORN] = {34, 77},     [CQ_NET_OBOE] = {52, 91},    [CQ_NET_BASSOON] = {34, 75},
      [CQ_NET_CLARINET] = {49, 94}, [CQ_NET_FLUTE] = {59, 98}};
  for (int linked = 0; linked < 2; ++linked) {
    double sums[4] = {0.0};
    for (uint64_t seed = 0; seed < SAMPLES; ++seed) {
      cq_net_bars piece = sample(net, seed, linked);
      sums[0] += in_one_scale(&piece) / SAMPLES;
      sums[1] += kept_instruments(&piece) / SAMPLES;
      for (const cq_net_event* event = piece.events; event < piece.events + piece.event_count;
           ++event) {
        const uint8_t* range = ranges[event->of[CQ_NET_INSTRUMENT]];
        const int pitch = CQ_NET_LOWEST + event->of[CQ_NET_PITCH];
        sums[2] += range[0] != 0;
        sums[3] += pitch >= range[0] && pitch <= range[1];
      }
      cq_net_bars_release(&piece);
    }
    const char* name = linked ? "with context" : "independent bars";
    row(name, "notes in one scale", sums[0]);
    row(name, "instruments kept from bar to bar", sums[1]);
    row(name, "notes in their instrument's range", sums[3] / sums[2]);
  }
}

void bench_thesis(void)
{
  cq_net* net = shipped_network();
  compare_context(net);
  compare_lengths(net);
  cq_net_free(net);
  compare_recipes();
}
