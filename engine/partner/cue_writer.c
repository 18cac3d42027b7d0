#include "partner/cue_writer.h"

void cq_cue_writer_init(cq_cue_writer* writer, const cq_live* live, cq_cue_sink sink, void* handle)
{
  writer->live = live;
  writer->sink = sink;
  writer->handle = handle;
}

void cq_cue_writer_free(cq_cue_writer* writer)
{
  free(writer->harmony.notes);
  cq_harmoniser_free(writer->harmoniser);
}

// Expressive timing must not delay an answer's first note beyond its latest entry.
static cq_ticks exact_onset(const cq_turn* turn, const cq_note* note)
{
  const cq_ticks exact = cq_note_start(note);
  const bool bound = turn->purpose == CQ_PURPOSE_ANSWER && note->onset <= turn->latest_entry;
  return bound ? CQ_MIN(exact, turn->latest_entry) : exact;
}

static uint16_t stretched(const cq_grid* grid, uint16_t ticks)
{
  return (uint16_t)CQ_MIN(ceil(ticks * grid->stretch), UINT16_MAX);
}

static void add_to_cue(cq_cue_writer* writer, const cq_heard* heard, uint8_t part)
{
  const cq_note* note = &heard->note;
  const cq_grid* grid = &writer->turn.grid;
  cq_cue* cue = &writer->cue;
  if (note->onset < writer->from || cue->count == CQ_MOST_CUE_NOTES) {
    return;
  }
  const cq_ticks exact = cq_grid_to_clock(grid, exact_onset(&writer->turn, note));
  const cq_ticks onset = CQ_CLAMP(exact, cue->start, cue->end - 1);
  const cq_ticks end = CQ_CLAMP(cq_grid_to_clock(grid, cq_note_end(note)), onset + 1, cue->end);
  // Expressive timing may put a note ahead of the one written before it.
  size_t place = cue->count++;
  for (; place && cue->notes[place - 1].onset > onset; --place) {
    cue->notes[place] = cue->notes[place - 1];
  }
  cue->notes[place] = (cq_cue_note){onset,
                                    (int32_t)(onset - cq_grid_to_clock(grid, note->onset)),
                                    (int32_t)(end - onset),
                                    note->channel,
                                    note->pitch,
                                    note->velocity,
                                    part,
                                    (uint8_t)heard->tag,
                                    note->kind,
                                    note->member,
                                    stretched(grid, note->sustain),
                                    note->nuance,
                                    heard->chord,
                                    heard->key,
                                    heard->role,
                                    stretched(grid, (uint16_t)CQ_MAX(-heard->in_chord, 0))};
  cue->notes[place].nuance.pedal_up = stretched(grid, note->nuance.pedal_up);
  cue->notes[place].nuance.pedal_down = stretched(grid, note->nuance.pedal_down);
}

bool cq_cue_writer_step(cq_cue_writer* writer)
{
  if (!writer->harmoniser) {
    return false;
  }
  if (cq_harmoniser_step(writer->harmoniser, &writer->harmony)) {
    return true;
  }
  cq_harmoniser_free(writer->harmoniser);
  writer->harmoniser = NULL;
  const cq_voicing_limits limits = cq_controls_limits(writer->live->rules.controls);
  for (size_t i = 0; i < writer->harmony.count; ++i) {
    cq_part_note* added = &writer->harmony.notes[i];
    added->note.velocity = cq_accompanying_velocity(limits.kind, added->note.velocity);
    add_to_cue(writer, &(cq_heard){.note = added->note, .role = CQ_ROLE_ACCOMPANIMENT},
               added->voice + 1);
  }
  writer->sink(writer->handle, &writer->cue);
  return true;
}

void cq_cue_writer_expect(cq_cue_writer* writer, const cq_chord_forecast* forecast)
{
  writer->cue.of_band = true;
  writer->cue.forecast = *forecast;
}

void cq_cue_writer_set_voice_costs(cq_cue_writer* writer, const cq_voicing_tables* counts,
                                   cq_key key)
{
  cq_voice_costs_make(&writer->cue.voice_costs, counts);
  writer->cue.voice_costs.key = key;
}

void cq_cue_writer_send(cq_cue_writer* writer, const cq_turn* turn, const cq_phrase* phrase,
                        cq_ticks from, cq_harmoniser* harmoniser)
{
  while (cq_cue_writer_step(writer)) {
  }
  writer->turn = *turn;
  writer->from = from;
  writer->harmoniser = harmoniser;
  cq_cue* cue = &writer->cue;
  cue->made_seconds = writer->live->now.seconds;
  cue->start = cq_grid_to_clock(&turn->grid, from);
  cue->end = cue->start + 1;
  cue->yields_from = turn->yields_from;
  cue->forecast.grid = turn->grid;
  cue->count = 0;
  if (phrase) {
    cue->end = CQ_MAX(cue->end, cq_grid_to_clock(&turn->grid, phrase->end));
    for (const cq_heard* heard = phrase->notes; heard < phrase->notes + phrase->count; ++heard) {
      add_to_cue(writer, heard, cue->of_band ? heard->voice : 0);
    }
    free(writer->harmony.notes);
    writer->harmony = (cq_parts){0};
    writer->harmonised = turn->id;
  }
  if (!harmoniser) {
    writer->sink(writer->handle, cue);
  }
}
