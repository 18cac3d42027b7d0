#include "consequent/midi.h"

#include "consequent/base.h"

#include <stdlib.h>
#include <string.h>

void cq_passages_begin(cq_passages* out)
{
  *out = (cq_passages){0};
  cq_smf_begin(&out->writer, CQ_QUARTER);
  cq_smf_begin_track(&out->writer);
}

static void put_timing(cq_passages* out, const cq_note* note, cq_ticks start, bool first)
{
  const cq_ticks bar_line = start + note->onset - note->in_bar;
  if (first || !cq_metre_equals(note->metre, out->metre) ||
      (bar_line - out->bar_line) % cq_metre_bar(note->metre)) {
    cq_smf_put_metre(&out->writer, CQ_MAX(bar_line, out->writer.tick), note->metre);
    out->metre = note->metre;
    out->bar_line = bar_line;
  }
  if (first || note->tempo != out->tempo) {
    cq_smf_put_tempo(&out->writer, first ? out->writer.tick : start + note->onset, note->tempo);
    out->tempo = note->tempo;
  }
}

void cq_passages_add(cq_passages* out, const cq_note* notes, size_t count, const char* title)
{
  const cq_ticks start = out->end;
  if (title) {
    cq_smf_put_meta(&out->writer, start, CQ_SMF_MARKER, title, strlen(title));
  }
  for (size_t i = 0; i < count; ++i) {
    const cq_note* note = &notes[i];
    put_timing(out, note, start, i == 0);
    const cq_ticks onset = CQ_MAX(start + cq_note_start(note), 0);
    cq_messages_add(&out->notes, onset, CQ_SMF_NOTE_ON | note->channel, note->pitch,
                    note->velocity);
    cq_messages_add(&out->notes, onset + note->length, CQ_SMF_NOTE_OFF | note->channel, note->pitch,
                    CQ_SMF_PLAIN_RELEASE);
    out->end = CQ_MAX(out->end, CQ_MAX(onset + note->length, start + note->onset));
  }
  out->end = out->bar_line + cq_ceil_to(out->end - out->bar_line, cq_metre_bar(out->metre));
}

void cq_passages_end(cq_passages* out, const char* name)
{
  cq_smf_end_track(&out->writer, out->end);
  cq_put_channel_tracks(&out->writer, &out->notes, name, out->end);
  free(out->notes.items);
  out->notes = (cq_messages){0};
}
