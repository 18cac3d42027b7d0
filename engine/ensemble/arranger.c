#include "ensemble/arranger.h"

#include "ensemble/steered_bar.h"

#include <stdlib.h>

enum {
  MODEL_BARS = 4, // The last bars played, whose z are taken in turn
  // Beyond this many weights a phrase would come seconds late.
  MOST_WEIGHTS = 8000000,
};

// z holds only what the context leaves open, so z alone would not bring a captured bar back. The
// captured bars therefore make up this share of the context too.
static const float captured_share = 0.5F;

struct cq_arranger {
  const cq_net* net;
  cq_arrangement wanted;
  cq_tape tape;
  cq_transcript transcript;
  cq_part_writer writer;
  cq_net_bars models; // The bars that z is taken from
  cq_net_bars bars;   // The one before the phrase, and then the phrase's own
  size_t bar_number;
  size_t count;
  cq_heard notes[CQ_MOST_ARRANGED];
};

const char* cq_net_playing_fault(const cq_net* net)
{
  if (cq_net_is(net, CQ_NET_PITCH_ONLY)) {
    return "it knows only pitch, and the plugin needs rhythm too";
  }
  return cq_net_is(net, CQ_NET_BALSTM) || net->count > MOST_WEIGHTS
             ? "it is too slow for the plugin, which takes up to 8 million weights and no BALSTM"
             : NULL;
}

cq_arranger* cq_arranger_new(void)
{
  return calloc(1, sizeof(cq_arranger));
}

void cq_arranger_free(cq_arranger* arranger)
{
  if (arranger) {
    cq_tape_free(&arranger->tape);
    cq_net_bars_release(&arranger->models);
    cq_net_bars_release(&arranger->bars);
    free(arranger);
  }
}

cq_passage cq_arranged_notes(const cq_arranger* arranger)
{
  return (cq_passage){arranger->notes, arranger->count};
}

static bool has_captures(const cq_arrangement* wanted)
{
  return wanted->captured[0].count || wanted->captured[1].count;
}

static cq_matrix next_context(cq_arranger* self)
{
  cq_tape* tape = &self->tape;
  const cq_matrix context = cq_net_context_of(tape, self->net, &self->bars, self->bars.count - 1);
  if (has_captures(&self->wanted)) {
    const cq_net_run runs[] = {cq_net_bars_run(&self->models, 0),
                               cq_net_bars_run(&self->models, self->models.count - 1)};
    const cq_matrix ends = cq_net_encode(tape, self->net, self->net->context, runs, 2);
    for (size_t i = 0; !tape->failed && i < ends.columns; ++i) {
      const float between =
          ends.value[i] + self->wanted.morph * (ends.value[ends.columns + i] - ends.value[i]);
      context.value[i] += captured_share * (between - context.value[i]);
    }
  }
  return context;
}

static cq_matrix next_z(cq_arranger* self, cq_matrix context)
{
  cq_tape* tape = &self->tape;
  const cq_net_bars* models = &self->models;
  const bool captured = has_captures(&self->wanted);
  // With no bar to vary, z starts from the prior's mean, which gives the plainest bar.
  const cq_matrix z = models->count
                          ? cq_net_mean_of(tape, self->net, models,
                                           captured ? 0 : self->bar_number % models->count, context)
                          : cq_tape_matrix(tape, 1, self->net->shape.latent);
  if (captured) {
    cq_net_slerp(tape, z, cq_net_mean_of(tape, self->net, models, models->count - 1, context),
                 self->wanted.morph);
  }
  cq_net_slerp(tape, z, cq_net_prior(tape, self->net, 1), self->wanted.variation);
  return z;
}

// A note that the network has added is played like the melody's note that sounds with it.
static cq_heard new_note(const cq_transcript* transcript, const cq_part_note* drawn)
{
  const cq_arrangement* wanted = transcript->wanted;
  const cq_ticks onset =
      CQ_MAX(wanted->bar_line + (cq_ticks)drawn->at * transcript->step, transcript->entry);
  const cq_heard* last = &wanted->line.notes[wanted->line.count - 1];
  const cq_heard* like = wanted->line.notes;
  while (like < last && like[1].note.onset <= onset) {
    ++like;
  }
  const cq_ticks written = CQ_MIN((cq_ticks)drawn->length * transcript->step, wanted->end - onset);
  const cq_ticks breath =
      (cq_ticks)((1.0F - transcript->legato) * (float)CQ_MIN(written, CQ_QUARTER));
  const int velocity =
      (int)((float)like->note.velocity * transcript->parts.of[drawn->part].loudness + 0.5F);
  // The last chord is let go together.
  const bool closes = wanted->closes && onset == last->note.onset;
  cq_heard made = *like;
  made.note.onset = onset;
  made.note.in_bar =
      (int32_t)cq_floor_mod(onset - wanted->bar_line, cq_metre_bar(like->note.metre));
  made.note.length = closes ? last->note.length : (int32_t)CQ_MAX(written - breath, 1);
  made.note.velocity = (uint8_t)CQ_CLAMP(velocity, 1, 127);
  return made;
}

static void add_note(cq_arranger* self, const cq_part_note* drawn)
{
  const cq_arrangement* wanted = &self->wanted;
  const cq_ensemble_parts* parts = &self->transcript.parts;
  cq_heard made = drawn->source ? *drawn->source : new_note(&self->transcript, drawn);
  made.note.deviation = 0;
  made.note.pitch = drawn->pitch;
  made.note.channel = parts->of[drawn->part].channel;
  made.voice =
      (uint8_t)((wanted->line.notes->voice + parts->count - 1 - drawn->part) % CQ_MOST_VOICES);
  made.tag = wanted->band ? cq_net_program(parts->of[drawn->part].instrument) + 1U : 0U;
  made.under_chord = false;
  if (made.note.onset >= self->transcript.entry && made.note.onset < wanted->end &&
      self->count < CQ_MOST_ARRANGED) {
    self->notes[self->count++] = made;
  }
}

static cq_part_writer begin_writing(const cq_transcript* transcript)
{
  const cq_arrangement* wanted = transcript->wanted;
  const cq_note* last = &wanted->line.notes[wanted->line.count - 1].note;
  const int32_t entry = cq_transcript_time(transcript, transcript->entry);
  const int32_t end = cq_transcript_time(transcript, wanted->end);
  const bool agrees = !wanted->leads || cq_chord_holds(cq_tonic_chord(wanted->key), last->pitch);
  cq_part_writer writer = {
      .transcript = transcript,
      .given = transcript->notes,
      .bar = cq_transcript_window(transcript, entry),
      .open = wanted->keeps_rhythm ? end : entry,
      .cadence = wanted->closes ? cq_transcript_time(transcript, last->onset) : end,
      .end = end,
      .on_tonic = wanted->closes && wanted->on_tonic && agrees && !wanted->chord};
  for (size_t part = 0; part < transcript->parts.count; ++part) {
    writer.states[part] = (cq_part_state){INT32_MIN, .until = writer.bar.line};
  }
  // Each part goes on from the pitch that it had last.
  for (size_t i = 0; i < transcript->count && transcript->notes[i].at < writer.bar.line; ++i) {
    writer.states[transcript->notes[i].part].pitch = transcript->notes[i].pitch;
  }
  return writer;
}

static cq_status status_of(const cq_arranger* self)
{
  return self->tape.failed || self->models.failed || self->bars.failed ? CQ_NO_MEMORY : CQ_OK;
}

cq_status cq_arrange_begin(cq_arranger* arranger, const cq_net* net, const cq_arrangement* wanted)
{
  cq_tape_rewind(&arranger->tape);
  cq_net_bars_release(&arranger->models);
  cq_net_bars_release(&arranger->bars);
  arranger->net = net;
  arranger->wanted = *wanted;
  arranger->tape.random.state = cq_mix(0, wanted->seed);
  arranger->bar_number = arranger->count = 0;
  arranger->transcript = cq_transcript_of(&arranger->wanted, &arranger->tape);
  const cq_transcript* transcript = &arranger->transcript;
  arranger->writer = begin_writing(transcript);
  const int32_t line = arranger->writer.bar.line;
  for (size_t i = 0; i < 2; ++i) {
    if (wanted->captured[i].count) {
      cq_transcribe_bar(transcript, wanted->captured[i], &arranger->models);
    }
  }
  if (!has_captures(wanted) && !transcript->parts.thin) {
    cq_transcribe_last_bars(transcript, line, true, MODEL_BARS, &arranger->models);
  }
  cq_transcribe_last_bars(transcript, line, false, 1, &arranger->bars);
  return status_of(arranger);
}

bool cq_arrange_bar(cq_arranger* arranger, cq_status* status)
{
  cq_tape* tape = &arranger->tape;
  cq_net_bars* bars = &arranger->bars;
  cq_part_writer* writer = &arranger->writer;
  cq_net_bars_open(bars, (cq_net_bar){.length = (int16_t)(writer->bar.end - writer->bar.line)});
  if (status_of(arranger) == CQ_OK) {
    const size_t used = tape->used;
    const cq_matrix context = next_context(arranger);
    cq_net_drawing drawing =
        cq_net_begin_drawing(tape, arranger->net, next_z(arranger, context), context,
                             cq_net_bars_place(bars, bars->count - 1, 0));
    cq_part_note notes[CQ_MOST_BAR_EVENTS];
    const size_t count = cq_draw_steered_bar(writer, &drawing, bars, notes);
    for (size_t i = 0; i < count; ++i) {
      add_note(arranger, &notes[i]);
    }
    tape->used = used;
  }
  ++arranger->bar_number;
  writer->bar = cq_transcript_window(&arranger->transcript, writer->bar.end);
  *status = status_of(arranger);
  return *status == CQ_OK &&
         arranger->wanted.bar_line + (cq_ticks)writer->bar.line * arranger->transcript.step <
             arranger->wanted.end;
}
