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

static const cq_net_bar four_four = {.length = 4 * CQ_NET_QUARTER, .metre = {4, 4}};

static cq_net_figures examine(const cq_net* net, const cq_repertoire* repertoire, cq_examples bars,
                              cq_net_z_source z, cq_net_feed feed)
{
  cq_tape tape = {0};
  cq_net_figures figures = {0};
  const cq_net_lesson lesson = {&repertoire->bars, bars.items, bars.count, z, .feed = feed};
  need(cq_examine(&tape, net, lesson, 0, &figures) == CQ_OK);
  cq_tape_free(&tape);
  return figures;
}

static double accuracy(const cq_net_figures* figures, cq_net_head head)
{
  return figures->heads[head].right / figures->heads[head].count;
}

// The thesis's wiring, with no hints and no hidden layer in the heads.
static cq_net* train(const cq_repertoire* chorales, cq_net_recipe recipe, uint32_t traits)
{
  recipe.shape = (cq_net_shape){{1, 48}, {0, 0}, {1, 64}, 32, 0, traits};
  recipe.epochs = 8;
  recipe.rate = 0.01F;
  recipe.transposition = 0;
  cq_trainer* trainer = trainer_of(&recipe, chorales);
  while (trainer->state.step < recipe.epochs * trainer->epoch_steps) {
    need(cq_trainer_step(trainer) == CQ_OK);
  }
  cq_net* net = trainer->net;
  trainer->net = NULL;
  cq_trainer_free(trainer);
  return net;
}

// With `linked` off, each bar is drawn as if it were the first.
static cq_net_bars sample(const cq_net* net, uint64_t seed, bool linked)
{
  cq_tape tape = {.random = {cq_mix(0, seed)}};
  const cq_net_generator generator = {net, &tape, {0.7F, 0.7F, 0.6F, 0.7F}};
  cq_net_bars piece = {0};
  cq_net_bars single = {0};
  for (size_t i = 0; i < SAMPLE_BARS; ++i) {
    cq_net_bars_clear(&single);
    need(cq_net_continue(&generator, linked ? &piece : &single, four_four, 1) == CQ_OK);
    if (!linked) {
      cq_net_bars_add(&piece, four_four, cq_net_bars_run(&single, 0));
    }
  }
  cq_net_bars_release(&single);
  cq_tape_free(&tape);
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
  cq_repertoire* chorales = repertoire_of("chorales-satb");
  for (size_t way = 0; way < CQ_COUNT(names); ++way) {
    cq_net_figures encoded = {0};
    cq_net_figures prior = {0};
    double consonant = 0.0;
    for (uint32_t seed = 0; seed < SEEDS; ++seed) {
      cq_net_recipe recipe = cq_net_usual_recipe;
      recipe.seed = seed;
      recipe.free_bits = way == 2 ? 48.0F : 0.0F;
      recipe.beta = way == 2 ? 0.2F : 1.0F;
      cq_net* net = train(chorales, recipe, way ? CQ_NET_CONDITIONINGS : 0);
      cq_net_figures figures =
          examine(net, chorales, chorales->validation, CQ_Z_MEAN, CQ_FEED_TRUTH);
      row(names[way], "pitch reconstructed, one seed", accuracy(&figures, CQ_NET_PITCH));
      cq_net_figures_add(&encoded, &figures);
      figures = examine(net, chorales, chorales->validation, CQ_Z_PRIOR, CQ_FEED_TRUTH);
      cq_net_figures_add(&prior, &figures);
      consonant += consonance(net) / SEEDS;
      cq_net_free(net);
    }
    row(names[way], "offset reconstructed", accuracy(&encoded, CQ_NET_OFFSET));
    row(names[way], "duration reconstructed", accuracy(&encoded, CQ_NET_DURATION));
    row(names[way], "pitch reconstructed", accuracy(&encoded, CQ_NET_PITCH));
    row(names[way], "nats an event with z from the prior", cq_net_loss(&prior));
    row(names[way], "consonant pairs in random samples", consonant);
  }
  cq_repertoire_free(chorales);
}

static void compare_lengths(const cq_net* net)
{
  static const char* const names[] = {"up to 16 events", "17 to 32 events", "over 32 events"};
  cq_repertoire* quartets = repertoire_of("styles/string-quartets");
  cq_examples chosen = {.items = calloc(quartets->validation.count, sizeof(cq_net_example))};
  need(chosen.items);
  for (size_t group = 0; group < CQ_COUNT(names); ++group) {
    chosen.count = 0;
    for (size_t i = 0; i < quartets->validation.count; ++i) {
      const cq_net_example example = quartets->validation.items[i];
      chosen.items[chosen.count] = example;
      chosen.count += CQ_MIN((quartets->bars.bars[example.bar].count - 1) / 16, 2) == group;
    }
    const cq_net_figures own = examine(net, quartets, chosen, CQ_Z_MEAN, CQ_FEED_OWN);
    row(names[group], "pitch free-running, first half",
        (own.heads[CQ_NET_PITCH].right - own.late_right) /
            (own.heads[CQ_NET_PITCH].count - own.late_pitches));
    row(names[group], "pitch free-running, second half", own.late_right / own.late_pitches);
  }
  free(chosen.items);
  cq_repertoire_free(quartets);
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
