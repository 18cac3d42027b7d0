#include "ensemble/generation.h"

#include "ensemble/drawing.h"
#include "ensemble/preprocessor.h"

enum {
  MOST_EVENTS = 512,
  MOST_TRIES = 8
};

// An empty bar is drawn again, with the offsets' temperature raised by this.
static const float warming = 0.1F;

typedef struct {
  cq_net_generator generator;
  cq_net_event events[MOST_EVENTS + 1];
  size_t count;
  size_t notes;
} new_bar;

static size_t choose(void* handle, size_t bar, cq_net_head head, const cq_net_place* place,
                     float* logits)
{
  (void)bar;
  const cq_net_generator* generator = &((new_bar*)handle)->generator;
  if (head == CQ_NET_PITCH) {
    cq_net_mask_lower(place, logits);
  }
  return cq_net_sample(generator->tape, logits, cq_net_classes(head),
                       generator->temperatures[head]);
}

// The bar ends when an onset passes its end.
static bool took(void* handle, size_t bar, cq_net_event event, cq_net_place* place)
{
  (void)bar;
  new_bar* drawn = handle;
  if (event.at >= place->length) {
    return false;
  }
  drawn->events[drawn->count++] = event;
  drawn->notes += event.of[CQ_NET_DURATION] != 0;
  return drawn->count < MOST_EVENTS;
}

cq_matrix cq_net_context_of(cq_tape* tape, const cq_net* net, const cq_net_bars* bars, size_t index)
{
  const bool opens = !index || (index < bars->count && bars->bars[index].opens);
  const cq_net_run run =
      opens ? (cq_net_run){0} : cq_net_reading(tape, net, bars, (cq_net_example){index - 1, 0});
  return cq_net_encode(tape, net, net->context, &run, 1);
}

static cq_status add_bar(const cq_net_generator* generator, cq_net_bars* piece, cq_net_bar form,
                         cq_matrix z, cq_matrix context)
{
  new_bar drawn = {.generator = *generator};
  for (size_t try = 0; try < MOST_TRIES && !drawn.notes; ++try) {
    cq_net_place place = cq_net_bars_place(piece, piece->count, form.length, 0);
    drawn.count = 0;
    cq_net_draw(generator->tape, generator->net, z, context, &place,
                &(cq_net_guide){&drawn, choose, took, false});
    drawn.generator.temperatures[CQ_NET_OFFSET] += warming;
  }
  const int last = drawn.count ? drawn.events[drawn.count - 1].at : 0;
  drawn.events[drawn.count++] =
      (cq_net_event){{cq_net_time_class(form.length - last)}, form.length};
  form.opens = !piece->count;
  cq_net_bars_add(piece, form, (cq_net_run){drawn.events, drawn.count});
  return generator->tape->failed || piece->failed ? CQ_NO_MEMORY : CQ_OK;
}

cq_status cq_net_continue(const cq_net_generator* generator, cq_net_bars* piece, cq_net_bar form,
                          size_t count)
{
  cq_status status = CQ_OK;
  for (size_t i = 0; status == CQ_OK && i < count; ++i) {
    cq_tape_rewind(generator->tape);
    const cq_matrix z = cq_net_prior(generator->tape, generator->net, 1);
    status = add_bar(generator, piece, form, z,
                     cq_net_context_of(generator->tape, generator->net, piece, piece->count));
  }
  return status;
}

static cq_matrix mean_of(const cq_net_generator* generator, const cq_net_bars* source, size_t index,
                         cq_matrix context)
{
  const cq_net* net = generator->net;
  const cq_net_run run = cq_net_reading(generator->tape, net, source, (cq_net_example){index, 0});
  const cq_matrix summary = cq_net_encode(generator->tape, net, net->encoder, &run, 1);
  cq_matrix z = cq_net_posterior(generator->tape, net, summary, context);
  z.columns = net->shape.latent;
  return z;
}

cq_status cq_net_reconstruct(const cq_net_generator* generator, cq_net_bars* piece,
                             const cq_net_bars* source, size_t index)
{
  cq_tape_rewind(generator->tape);
  const cq_matrix context = cq_net_context_of(generator->tape, generator->net, source, index);
  return add_bar(generator, piece, source->bars[index], mean_of(generator, source, index, context),
                 context);
}

cq_status cq_net_interpolate(const cq_net_generator* generator, cq_net_bars* piece,
                             const cq_net_bars* source, size_t from, size_t to, size_t count)
{
  cq_tape* tape = generator->tape;
  cq_status status = CQ_OK;
  for (size_t i = 0; status == CQ_OK && i < count; ++i) {
    cq_tape_rewind(tape);
    // All share the first bar's context, so that only z moves.
    const cq_matrix context = cq_net_context_of(tape, generator->net, source, from);
    const cq_matrix z = mean_of(generator, source, from, context);
    const cq_matrix goal = mean_of(generator, source, to, context);
    if (!tape->failed) {
      cq_net_slerp(z.value, goal.value, (float)i / (float)(count - 1), z.columns, z.value);
    }
    status = add_bar(generator, piece, source->bars[from], z, context);
  }
  return status;
}

static cq_status generate(const cq_net_generator* generator, const cq_net_generation* wanted,
                          const cq_net_bars* source, cq_net_bars* piece)
{
  if (wanted->method == CQ_NET_INTERPOLATE) {
    return cq_net_interpolate(generator, piece, source, wanted->from, wanted->to, wanted->bars);
  }
  if (wanted->method == CQ_NET_RECONSTRUCT) {
    cq_status status = CQ_OK;
    for (size_t i = 0; status == CQ_OK && i < source->count; ++i) {
      status = cq_net_reconstruct(generator, piece, source, i);
    }
    return status;
  }
  for (size_t i = 0; i < source->count; ++i) {
    cq_net_bars_add(piece, source->bars[i], cq_net_bars_run(source, i));
  }
  const cq_net_bar form =
      source->count ? source->bars[source->count - 1] : cq_net_bar_of(wanted->metre);
  return cq_net_continue(generator, piece, form, wanted->bars);
}

cq_status cq_net_generate(const cq_net* net, const cq_net_generation* wanted,
                          const cq_net_bars* source, cq_net_bars* piece)
{
  cq_tape tape = {.random = {cq_mix(0, wanted->seed)}};
  cq_net_generator generator = {net, &tape, {0}};
  for (cq_net_head head = 0; head < CQ_NET_HEADS; ++head) {
    generator.temperatures[head] = wanted->temperatures[head];
  }
  const cq_status status = generate(&generator, wanted, source, piece);
  cq_tape_free(&tape);
  return status;
}
