// The speed of training and of playing, and the same work written out for pytorch.py.

#include "ensemble/inputs.h"
#include "tests/bench/ensemble/ensemble.h"

#include <stdio.h>
#include <stdlib.h>

enum {
  WARMING_STEPS = 3,
  TIMED_STEPS = 40,
  NOTES = 32,
  TIMED_BARS = 200,
};

// Samples every head, but keeps the bar from ending or resting before it has all its notes.
static void draw_notes(cq_net_drawing drawing)
{
  for (int note = 0; note < NOTES; ++note) {
    for (cq_net_head head = 0; head < CQ_NET_HEADS; ++head) {
      float* logits = cq_net_ask(&drawing, head);
      need(logits);
      logits[0] += head == CQ_NET_DURATION ? CQ_NET_MASKED : 0.0F;
      const uint8_t drawn = cq_net_sample(drawing.tape, logits, head, 1.0F);
      const bool moves_on = note && note % 4 == 0;
      drawing.event.of[head] =
          head == CQ_NET_OFFSET ? cq_net_time_class(moves_on * CQ_NET_EIGHTH) : drawn;
    }
    cq_net_place_sound(&drawing.place, drawing.event);
  }
}

static void time_playing(const cq_net* net)
{
  cq_net_note notes[NOTES];
  for (int i = 0; i < NOTES; ++i) {
    notes[i] = (cq_net_note){i / 4 * CQ_NET_EIGHTH, CQ_NET_EIGHTH, (uint8_t)(31 + i % 4 * 7),
                             CQ_NET_CHOIR};
  }
  cq_net_bars bars = {0};
  cq_net_bars_write(&bars, (cq_net_bar){.length = 4 * CQ_NET_QUARTER}, 0, notes, NOTES);
  cq_net_bars_open(&bars, bars.bars[0]);
  bars.bars[1].opens = false;
  cq_tape tape = {0};
  double drawing = 0.0;
  const double start = processor_seconds();
  for (size_t i = 0; i < TIMED_BARS; ++i) {
    cq_tape_rewind(&tape);
    const cq_matrix context = cq_net_context_of(&tape, net, &bars, 1);
    cq_net_place place = cq_net_bars_place(&bars, 1, 0);
    const double before = processor_seconds();
    draw_notes(cq_net_begin_drawing(&tape, net, cq_net_prior(&tape, net, 1), context, place));
    drawing += processor_seconds() - before;
    need(!tape.failed);
  }
  row("playing", "ms for a bar of 32 notes after another",
      1e3 * (processor_seconds() - start) / TIMED_BARS);
  row("playing", "microseconds a step", 1e6 * drawing / TIMED_BARS / NOTES);
  cq_tape_free(&tape);
  cq_net_bars_release(&bars);
}

static double events_a_second(const cq_net_recipe* recipe, const cq_net_bars* bars)
{
  cq_trainer* trainer = trainer_of(recipe, bars);
  double seconds = 0.0;
  double events = 0.0;
  for (size_t step = 0; step < WARMING_STEPS + TIMED_STEPS; ++step) {
    const double before = processor_seconds();
    need(cq_trainer_step(trainer) == CQ_OK);
    seconds += step < WARMING_STEPS ? 0.0 : processor_seconds() - before;
    events += step < WARMING_STEPS ? 0.0 : cq_trainer_state(trainer)->step_events;
  }
  cq_trainer_free(trainer);
  return events / seconds;
}

void bench_speed(void)
{
  cq_net* net = shipped_network();
  time_playing(net);
  cq_net_bars* bars = bars_of("chorales-satb");
  cq_net_recipe recipe = cq_net_usual_recipe;
  recipe.shape = net->shape;
  row("training", "events a second", events_a_second(&recipe, bars));
  cq_net_bars_free(bars);
  cq_net_free(net);
}

static void print_inputs(unsigned sections, const cq_net_event* event, const cq_net_place* place)
{
  uint32_t ones[CQ_NET_MOST_INPUTS];
  const size_t count = cq_net_inputs(sections, event, place, ones);
  for (size_t i = 0; i < count; ++i) {
    printf("%c%u", i ? ' ' : '\t', ones[i]);
  }
}

static void print_bar(const cq_net* net, const cq_net_bars* bars, size_t index)
{
  const cq_net_bar* bar = &bars->bars[index];
  const cq_net_run run = cq_net_bars_run(bars, index);
  printf("context");
  for (size_t i = 0; i < (bar->opens ? 1 : bar[-1].count); ++i) {
    print_inputs(net->context->layers->input.sections,
                 bar->opens ? NULL : &bars->events[bar[-1].first + i], NULL);
  }
  cq_net_place place = cq_net_bars_place(bars, index, 0);
  for (const cq_net_event* event = run.events; event < run.events + run.count; ++event) {
    printf("\nevent\t");
    for (cq_net_head head = 0; head < CQ_NET_HEADS; ++head) {
      printf(" %d", cq_net_predicts(net, *event, bar->length, head) ? event->of[head] : -1);
    }
    print_inputs(net->encoder->layers->input.sections, event, NULL);
    print_inputs(net->decoder.layers->input.sections, place.begun ? &place.last : NULL, &place);
    for (cq_net_head head = 0; head < CQ_NET_HEADS; ++head) {
      print_inputs(net->hidden[head].sections, event, &place);
      cq_net_place_wait(&place, head ? 0 : event->of[CQ_NET_OFFSET]);
    }
    cq_net_place_sound(&place, *event);
  }
  putchar('\n');
}

// The batches that were timed, before transposition, and our loss on the first.
void bench_batches(void)
{
  cq_net* net = shipped_network();
  cq_net_bars* bars = bars_of("chorales-satb");
  size_t count = 0;
  cq_net_example* examples = cq_net_examples(net, bars, false, CQ_USUAL_BAR_EVENTS, &count);
  cq_net_example* order = calloc(count, sizeof *order);
  need(examples && order);
  cq_net_shuffle(&cq_net_usual_recipe, 0, examples, count, order);
  const size_t size = cq_net_usual_recipe.batch;
  for (size_t i = 0; i < (WARMING_STEPS + TIMED_STEPS) * size; ++i) {
    order[i].semitones = 0;
    print_bar(net, bars, order[i].bar);
  }
  cq_net_figures figures = {0};
  const cq_net_batch batch = {bars, order, size, CQ_Z_MEAN, .beta = 1.0F};
  need(cq_net_examine(net, NULL, batch, 0, &figures) == CQ_OK);
  printf("loss\t%f\n", cq_net_loss(&figures));
  free(order);
  free(examples);
  cq_net_bars_free(bars);
  cq_net_free(net);
}
