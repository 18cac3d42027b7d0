// The thesis's ways of generating (sections 4.4 and 5): the network by itself, with no steering.

#include "consequent/ensemble.h"
#include "ensemble/drawing.h"
#include "ensemble/preprocessor.h"

enum {
  MOST_EVENTS = 512,
  MOST_TRIES = 8
};

// An empty bar is drawn again, with the offsets' temperature raised by this.
static const float warming = 0.1F;

// Draws events until an onset passes the end of the bar, and adds them to the last bar. Returns
// whether any is a note.
static bool draw_events(cq_net_drawing drawing, const float* temperatures, float warmth,
                        cq_net_bars* bars)
{
  bool has_notes = false;
  int last = 0;
  for (size_t count = 0; count < MOST_EVENTS; ++count) {
    for (cq_net_head head = 0; head < CQ_NET_HEADS; ++head) {
      float* logits = cq_net_ask(&drawing, head);
      if (logits && head == CQ_NET_PITCH) {
        cq_net_mask_lower(&drawing.place, logits);
      }
      if (logits) {
        const float temperature = temperatures[head] + (head == CQ_NET_OFFSET ? warmth : 0.0F);
        drawing.event.of[head] = cq_net_sample(drawing.tape, logits, head, temperature);
      }
    }
    if (drawing.event.at >= drawing.place.length) {
      break;
    }
    cq_net_place_sound(&drawing.place, drawing.event);
    cq_net_bars_put(bars, drawing.event);
    has_notes = has_notes || drawing.event.of[CQ_NET_DURATION];
    last = drawing.event.at;
  }
  const int16_t length = drawing.place.length;
  cq_net_bars_put(bars, (cq_net_event){{cq_net_time_class(length - last)}, length});
  return has_notes;
}

// Adds the new bar of this number, after the `given` bars and the earlier new ones.
static void add_bar(cq_tape* tape, const cq_net* net, const cq_net_generation* wanted,
                    cq_net_bars* bars, size_t given)
{
  const size_t number = bars->count - given;
  const bool continues = wanted->method == CQ_NET_CONTINUE;
  // The bars of an interpolation all share the first one's context, so that only z moves.
  const size_t model = continues                              ? given - 1
                       : wanted->method == CQ_NET_RECONSTRUCT ? number
                                                              : wanted->from;
  cq_net_bar bar = given ? bars->bars[model] : cq_net_bar_of(wanted->metre);
  bar.opens = !number && !(continues && given);
  cq_net_bars_open(bars, bar);
  if (bars->failed) {
    return;
  }
  const cq_matrix context = cq_net_context_of(tape, net, bars, continues ? given + number : model);
  const cq_matrix z =
      continues ? cq_net_prior(tape, net, 1) : cq_net_mean_of(tape, net, bars, model, context);
  if (wanted->method == CQ_NET_INTERPOLATE) {
    cq_net_slerp(tape, z, cq_net_mean_of(tape, net, bars, wanted->to, context),
                 (float)number / (float)(wanted->bars - 1));
  }
  const cq_net_place place = cq_net_bars_place(bars, given + number, 0);
  cq_net_bar* added = &bars->bars[given + number];
  bool has_notes = false;
  for (int try = 0; try < MOST_TRIES && !has_notes; ++try) {
    bars->event_count = added->first;
    added->count = 0;
    has_notes = draw_events(cq_net_begin_drawing(tape, net, z, context, place),
                            wanted->temperatures, warming * (float)try, bars);
  }
}

cq_net_token* cq_net_generate(const cq_net* net, const cq_net_generation* wanted, cq_net_bars* bars,
                              size_t* count)
{
  cq_tape tape = {.random = {cq_mix(0, wanted->seed)}};
  const size_t given = bars->count;
  const size_t end = given + (wanted->method == CQ_NET_RECONSTRUCT ? given : wanted->bars);
  while (bars->count < end && !bars->failed && !tape.failed) {
    cq_tape_rewind(&tape);
    add_bar(&tape, net, wanted, bars, given);
  }
  cq_tape_free(&tape);
  return bars->failed || tape.failed
             ? NULL
             : cq_net_tokens(bars, wanted->method == CQ_NET_CONTINUE ? 0 : given, count);
}
