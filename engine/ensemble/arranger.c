#include "ensemble/arranger.h"

#include "consequent/base.h"
#include "ensemble/drawing.h"
#include "ensemble/generation.h"
#include "ensemble/transcript.h"

#include <stdlib.h>
#include <string.h>

enum {
  MODEL_BARS = 4,    // The last bars played, whose z are taken in turn
  USUAL_EVENTS = 20, // In a bar, until one has been drawn
  // Beyond this many weights a phrase would come seconds late.
  MOST_WEIGHTS = 8000000,
};

// The temperature at either end of `variation`. The author's samples lie between.
static const float coolest = 0.3F;
static const float warmest = 1.25F;

// z tells only what the context leaves open, so the captured bars also take this share of that.
static const float captured_share = 0.5F;

typedef struct cq_arranging {
  cq_arranger* arranger;
  const cq_net* net;
  cq_arrangement wanted;
  cq_transcript transcript;
  cq_ticks open;
  cq_bar_task task;
  cq_matrix models;   // The encoder's summaries of the bars that z is taken from
  cq_matrix captured; // The context encoder's, if those bars were captured
  size_t effort;
  size_t events;    // In the last bar
  cq_window window; // Of the next bar
  size_t index;
} session;

void cq_arranger_free(cq_arranger* arranger)
{
  free(arranger->work);
  cq_tape_free(&arranger->tape);
  cq_net_bars_release(&arranger->bars);
}

const char* cq_net_playing_fault(const cq_net* net)
{
  if (cq_net_is(net, CQ_NET_PITCH_ONLY)) {
    return "it knows only pitch, and the plugin needs rhythm too";
  }
  return cq_net_is(net, CQ_NET_BALSTM) || net->count > MOST_WEIGHTS
             ? "it is too slow for the plugin, which takes up to 8 million weights and no BALSTM"
             : NULL;
}

static cq_matrix encode_all(session* work, const cq_net_stack directions[2])
{
  const size_t count = work->arranger->bars.failed ? 0 : work->arranger->bars.count;
  cq_net_run runs[MODEL_BARS];
  for (size_t i = 0; i < count; ++i) {
    runs[i] = cq_net_bars_run(&work->arranger->bars, i);
  }
  return count ? cq_net_encode(&work->arranger->tape, work->net, directions, runs, count)
               : (cq_matrix){0};
}

// Writes the bars that z is taken from, and then those that come before the phrase.
static void listen_back(session* work, cq_ticks first_line)
{
  const cq_arrangement* wanted = &work->wanted;
  cq_net_bars* bars = &work->arranger->bars;
  for (size_t i = 0; i < 2; ++i) {
    if (wanted->captured[i].count) {
      cq_transcribe_bar(&work->transcript, wanted->captured[i], bars);
    }
  }
  work->captured = encode_all(work, work->net->context);
  if (!bars->count && !work->transcript.parts.thin) {
    cq_transcribe_last_bars(&work->transcript, first_line, true, MODEL_BARS, bars);
  }
  work->models = encode_all(work, work->net->encoder);
  bars->count = bars->event_count = 0;
  cq_transcribe_last_bars(&work->transcript, first_line, false, 1, bars);
}

static cq_matrix next_context(session* work)
{
  cq_arranger* arranger = work->arranger;
  const cq_matrix context =
      cq_net_context_of(&arranger->tape, work->net, &arranger->bars, arranger->bars.count);
  const cq_matrix ends = work->captured;
  for (size_t i = 0; !arranger->tape.failed && i < ends.columns; ++i) {
    const float far = ends.value[(ends.rows - 1) * ends.columns + i];
    const float between = ends.value[i] + work->wanted.morph * (far - ends.value[i]);
    context.value[i] += captured_share * (between - context.value[i]);
  }
  return context;
}

static cq_matrix latents(session* work, size_t index, size_t draws, cq_matrix context)
{
  cq_tape* tape = &work->arranger->tape;
  const cq_matrix z = cq_net_prior(tape, work->net, draws);
  if (!work->models.rows) {
    // With no bar to vary, the middle of the prior is the plainest.
    for (size_t i = 0; !tape->failed && i < z.rows * z.columns; ++i) {
      z.value[i] *= work->wanted.variation;
    }
    return z;
  }
  const cq_matrix means = cq_net_posterior(tape, work->net, work->models, context);
  if (tape->failed) {
    return z;
  }
  float* model = means.value + (work->captured.rows ? 0 : index % means.rows) * means.columns;
  if (work->captured.rows) {
    cq_net_slerp(model, model + (means.rows - 1) * means.columns, work->wanted.morph, z.columns,
                 model);
  }
  for (float* row = z.value; row < z.value + z.rows * z.columns; row += z.columns) {
    cq_net_slerp(model, row, work->wanted.variation, z.columns, row);
  }
  return z;
}

// The line's note that sounds at a time, or its first.
static const cq_heard* line_at(cq_passage line, cq_ticks onset)
{
  const cq_heard* found = line.notes;
  while (found + 1 < line.notes + line.count && found[1].note.onset <= onset) {
    ++found;
  }
  return found;
}

static void write_note(session* work, cq_ticks line, const cq_bar_note* drawn)
{
  const cq_arrangement* wanted = &work->wanted;
  const cq_transcript* transcript = &work->transcript;
  const cq_seat* part = &transcript->parts.of[drawn->part];
  const cq_ticks onset = drawn->source ? drawn->source->note.onset
                                       : CQ_MAX(line + drawn->at * transcript->step, work->open);
  if (onset < work->open || onset >= wanted->end || work->arranger->count == CQ_MOST_ARRANGED) {
    return;
  }
  cq_heard made = drawn->source ? *drawn->source : *line_at(wanted->line, onset);
  if (!drawn->source) {
    const cq_ticks written =
        CQ_MIN((cq_ticks)drawn->length * transcript->step, wanted->end - onset);
    const cq_ticks breath =
        (cq_ticks)((1.0F - transcript->legato) * (float)CQ_MIN(written, CQ_QUARTER));
    const cq_ticks bar = cq_metre_bar(made.note.metre);
    const int velocity = (int)((float)made.note.velocity * part->loudness + 0.5F);
    // The last chord is let go together.
    const cq_note* last = &wanted->line.notes[wanted->line.count - 1].note;
    const bool closes = wanted->closes && onset == last->onset;
    made.note.onset = onset;
    made.note.in_bar =
        (int32_t)(onset - wanted->bar_line - cq_floor_to(onset - wanted->bar_line, bar));
    made.note.length = closes ? last->length : (int32_t)CQ_MAX(written - breath, 1);
    made.note.velocity = (uint8_t)CQ_CLAMP(velocity, 1, 127);
  }
  made.note.deviation = 0;
  made.note.pitch = drawn->pitch;
  made.note.channel = part->channel;
  made.voice = (uint8_t)((wanted->line.notes->voice + transcript->parts.count - 1 - drawn->part) %
                         CQ_MOST_VOICES);
  made.tag = wanted->band ? cq_net_program(part->instrument) + 1U : 0U;
  made.under_chord = false;
  work->arranger->notes[work->arranger->count++] = made;
}

static void arrange_bar(session* work, cq_window window, size_t index)
{
  const cq_arrangement* wanted = &work->wanted;
  const cq_transcript* transcript = &work->transcript;
  cq_tape* tape = &work->arranger->tape;
  cq_net_bars* bars = &work->arranger->bars;
  cq_bar_task* task = &work->task;
  const cq_ticks cadence =
      wanted->closes ? wanted->line.notes[wanted->line.count - 1].note.onset : wanted->end;
  task->length = cq_transcript_steps(transcript, window.length);
  task->end = cq_transcript_steps(transcript, wanted->end - window.line);
  task->cadence = cq_transcript_steps(transcript, cadence - window.line);
  task->open =
      wanted->keeps_rhythm ? task->end : cq_transcript_steps(transcript, work->open - window.line);
  task->given = cq_transcript_given(transcript, tape, window, &task->given_count);

  const size_t left = (size_t)((wanted->end - window.line - 1) / window.length + 1);
  const size_t draws = CQ_CLAMP(work->effort / (left * work->events), 1, CQ_MOST_DRAWS);
  const cq_matrix context = next_context(work);
  const cq_net_place place = cq_net_bars_place(bars, bars->count, task->length, 0);
  const cq_drawn_bar* best =
      cq_conduct(tape, work->net, task, latents(work, index, draws, context), context, &place);
  if (!best) {
    return;
  }
  work->effort -= CQ_MIN(work->effort, draws * best->event_count);
  work->events = CQ_MAX(best->event_count, USUAL_EVENTS / 2);
  for (size_t i = 0; i < best->count; ++i) {
    write_note(work, window.line, &best->notes[i]);
  }
  for (size_t part = 0; part < CQ_MOST_SEATS; ++part) {
    task->states[part] = best->states[part];
    task->states[part].since -= task->length;
    task->states[part].until -= task->length;
  }
  cq_net_bars_add(bars, (cq_net_bar){.length = (int16_t)task->length, .opens = !bars->count},
                  (cq_net_run){best->events, best->event_count});
}

static cq_bar_task first_task(const session* work)
{
  const cq_arrangement* wanted = &work->wanted;
  const cq_transcript* transcript = &work->transcript;
  const int last = wanted->line.notes[wanted->line.count - 1].note.pitch;
  const int degree = (last + 12 - wanted->key.tonic) % 12;
  const bool agrees = !wanted->leads || !degree || degree == 7 || degree == 4 - wanted->key.minor;
  cq_bar_task task = {
      .parts = &transcript->parts,
      .led = wanted->leads,
      .beat = CQ_MAX(cq_metre_beat(wanted->line.notes->note.metre) / transcript->step, 1),
      .grid = transcript->grid,
      .scale = wanted->key.scale,
      .allowed = wanted->allowed,
      .chord = wanted->chord,
      .tonic =
          wanted->closes && wanted->on_tonic && agrees && !wanted->chord ? wanted->key.tonic : -1,
      .minor = wanted->key.minor,
      .temperature = coolest + (warmest - coolest) * wanted->variation,
      .pace = transcript->parts.pace / (float)transcript->step,
      .density = wanted->density};
  // Each part goes on from the note that it had last.
  for (size_t i = 0; i < wanted->context.count; ++i) {
    const cq_heard* heard = &wanted->context.notes[i];
    if (!cq_note_is_drum(&heard->note)) {
      task.states[cq_seating_find(&transcript->parts, heard)] =
          (cq_seat_state){-1, 0, heard->note.pitch, 0};
    }
  }
  return task;
}

static cq_status status_of(const cq_arranger* arranger)
{
  return arranger->tape.failed || arranger->bars.failed ? CQ_NO_MEMORY : CQ_OK;
}

cq_status cq_arrange_begin(cq_arranger* arranger, const cq_net* net, const cq_arrangement* wanted)
{
  if (!arranger->work && !(arranger->work = malloc(sizeof(session)))) {
    return CQ_NO_MEMORY;
  }
  cq_tape* tape = &arranger->tape;
  cq_tape_rewind(tape);
  cq_net_bars_clear(&arranger->bars);
  tape->random.state = cq_mix(0, wanted->seed);
  arranger->count = 0;
  const cq_ticks entry = wanted->line.notes->note.onset;
  session* work = arranger->work;
  *work = (session){arranger, net, *wanted, .effort = wanted->effort, .events = USUAL_EVENTS};
  work->open = wanted->original.count ? CQ_MAX(entry, wanted->from) : entry;
  cq_transcript_make(&work->transcript, tape, &work->wanted, work->open);
  if (tape->failed) {
    return CQ_NO_MEMORY;
  }
  work->window = cq_transcript_window(&work->transcript, work->open);
  listen_back(work, work->window.line);
  work->task = first_task(work);
  return status_of(arranger);
}

bool cq_arrange_bar(cq_arranger* arranger, cq_status* status)
{
  session* work = arranger->work;
  if (work->window.line < work->wanted.end) {
    const size_t used = arranger->tape.used;
    arrange_bar(work, work->window, work->index++);
    arranger->tape.used = used;
    work->window = cq_transcript_window(&work->transcript, work->window.line + work->window.length);
  }
  *status = status_of(arranger);
  return *status == CQ_OK && work->window.line < work->wanted.end;
}
