// The speed of training and of playing, and the same work written out for pytorch.py.

#include "ensemble/drawing.h"
#include "ensemble/inputs.h"
#include "tests/bench/ensemble/ensemble.h"

#include <stdio.h>

enum {
  WARMING_STEPS = 3,
  TIMED_STEPS = 40,
  NOTES = 32,
  TIMED_BARS = 200,
};

typedef struct {
  cq_tape* tape;
  size_t left;
} player;

// Samples every head, but keeps the bar from ending or resting before it has all its notes.
static size_t choose(void* handle, size_t bar, cq_net_head head, const cq_net_place* place,
                     float* logits)
{
  (void)bar;
  (void)place;
  const player* playing = handle;
  logits[0] += head == CQ_NET_DURATION ? CQ_NET_MASKED : 0.0F;
  const size_t drawn = cq_net_sample(playing->tape, logits, cq_net_classes(head), 1.0F);
  const bool moves_on = playing->left < NOTES && playing->left % 4 == 0;
  return head == CQ_NET_OFFSET ? cq_net_time_class(moves_on * CQ_NET_EIGHTH) : drawn;
}

static bool took(void* handle, size_t bar, cq_net_event event, cq_net_place* place)
{
  (void)bar;
  (void)event;
  (void)place;
  return --((player*)handle)->left;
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
  cq_tape tape = {0};
  double drawing = 0.0;
  const double start = processor_seconds();
  for (size_t i = 0; i < TIMED_BARS; ++i) {
    cq_tape_rewind(&tape);
    const cq_matrix context = cq_net_context_of(&tape, net, &bars, 1);
    cq_net_place place = cq_net_bars_place(&bars, 1, 4 * CQ_NET_QUARTER, 0);
    const double before = processor_seconds();
    cq_net_draw(&tape, net, cq_net_prior(&tape, net, 1), context, &place,
                &(cq_net_guide){&(player){&tape, NOTES}, choose, took, false});
    drawing += processor_seconds() - before;
    need(!tape.failed);
  }
  row("playing", "ms for a bar of 32 notes after another",
      1e3 * (processor_seconds() - start) / TIMED_BARS);
  row("playing", "microseconds a step", 1e6 * drawing / TIMED_BARS / NOTES);
  cq_tape_free(&tape);
  cq_net_bars_release(&bars);
}

static double events_a_second(const cq_net_recipe* recipe, const cq_repertoire* repertoire)
{
  cq_trainer* trainer = trainer_of(recipe, repertoire);
  double seconds = 0.0;
  double events = 0.0;
  for (size_t step = 0; step < WARMING_STEPS + TIMED_STEPS; ++step) {
    const double before = processor_seconds();
    need(cq_trainer_step(trainer) == CQ_OK);
    seconds += step < WARMING_STEPS ? 0.0 : processor_seconds() - before;
    events += step < WARMING_STEPS ? 0.0 : trainer->shares->figures.events;
  }
  cq_trainer_free(trainer);
  return events / seconds;
}

void bench_speed(void)
{
  cq_net* net = shipped_network();
  time_playing(net);
  cq_repertoire* repertoire = repertoire_of("chorales-satb");
  cq_net_recipe recipe = cq_net_usual_recipe;
  recipe.shape = net->shape;
  row("training", "events a second", events_a_second(&recipe, repertoire));
  cq_repertoire_free(repertoire);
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
  cq_net_place place = cq_net_bars_place(bars, index, bar->length, 0);
  for (const cq_net_event* event = run.events; event < run.events + run.count; ++event) {
    printf("\nevent\t");
    for (cq_net_head head = 0; head < CQ_NET_HEADS; ++head) {
      printf(" %d", cq_net_has(*event, bar->length, head) ? event->of[head] : -1);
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
  cq_repertoire* repertoire = repertoire_of("chorales-satb");
  cq_trainer* trainer = trainer_of(&cq_net_usual_recipe, repertoire);
  need(cq_trainer_step(trainer) == CQ_OK);
  const size_t batch = cq_net_usual_recipe.batch;
  for (size_t i = 0; i < (WARMING_STEPS + TIMED_STEPS) * batch; ++i) {
    trainer->order[i].semitones = 0;
    print_bar(net, &repertoire->bars, trainer->order[i].bar);
  }
  cq_net_figures figures = {0};
  const cq_net_lesson lesson = {&repertoire->bars, trainer->order, batch, CQ_Z_MEAN, .beta = 1.0F};
  need(cq_examine(&trainer->shares->tape, net, lesson, 0, &figures) == CQ_OK);
  printf("loss\t%f\n", cq_net_loss(&figures));
  cq_trainer_free(trainer);
  cq_repertoire_free(repertoire);
  cq_net_free(net);
}
