#include "midi/passages.h"

#include "engine/support/array.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
  CLOCKS_PER_QUARTER = 24,
  THIRTY_SECONDS_PER_QUARTER = 8,
  RELEASE_VELOCITY = 64,
};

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
    const uint8_t metre[] = {note->metre.count, (uint8_t)lround(log2(note->metre.unit)),
                             CLOCKS_PER_QUARTER, THIRTY_SECONDS_PER_QUARTER};
    cq_smf_put_meta(&out->writer, CQ_MAX(bar_line, out->writer.tick), CQ_SMF_METRE, metre,
                    sizeof(metre));
    out->metre = note->metre;
    out->bar_line = bar_line;
  }
  if (first || note->tempo != out->tempo) {
    const uint32_t time = (uint32_t)lround(60e6 / note->tempo);
    const uint8_t tempo[] = {(uint8_t)(time >> 16U), (uint8_t)(time >> 8U), (uint8_t)time};
    cq_smf_put_meta(&out->writer, first ? out->writer.tick : start + note->onset, CQ_SMF_TEMPO,
                    tempo, sizeof(tempo));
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
    const cq_ticks onset = CQ_MAX(start + note->onset + note->deviation, 0);
    cq_messages_add(&out->notes, onset, CQ_SMF_NOTE_ON | note->channel, note->pitch,
                    note->velocity);
    cq_messages_add(&out->notes, onset + note->length, CQ_SMF_NOTE_OFF | note->channel, note->pitch,
                    RELEASE_VELOCITY);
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
