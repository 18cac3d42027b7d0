#include "engine/memory/takes.h"

#include "engine/support/array.h"

#include <stdlib.h>
#include <string.h>

void cq_takes_free(cq_takes* takes)
{
  free(takes->notes);
  free(takes->songs);
  free(takes->spans);
  *takes = (cq_takes){0};
}

cq_status cq_takes_reserve(cq_takes* takes, size_t notes, size_t spans)
{
  const size_t wanted = takes->note_count + notes;
  cq_note* more_notes = cq_grow(takes->notes, &takes->note_capacity, wanted, sizeof(cq_note));
  takes->notes = more_notes ? more_notes : takes->notes;
  cq_ticks* more_songs = cq_grow(takes->songs, &takes->song_capacity, wanted, sizeof(cq_ticks));
  takes->songs = more_songs ? more_songs : takes->songs;
  cq_take_span* more_spans =
      cq_grow(takes->spans, &takes->span_capacity, takes->span_count + spans, sizeof(cq_take_span));
  takes->spans = more_spans ? more_spans : takes->spans;
  return more_notes && more_songs && more_spans ? CQ_OK : CQ_NO_MEMORY;
}

cq_status cq_takes_append(cq_takes* takes, const cq_takes* from, size_t index)
{
  const cq_take_span span = from->spans[index];
  const cq_status status = cq_takes_reserve(takes, span.count, 1);
  if (status == CQ_OK) {
    memcpy(takes->notes + takes->note_count, from->notes + span.first,
           span.count * sizeof(cq_note));
    memcpy(takes->songs + takes->note_count, from->songs + span.first,
           span.count * sizeof(cq_ticks));
    takes->spans[takes->span_count++] = (cq_take_span){takes->note_count, span.count, span.origin};
    takes->note_count += span.count;
  }
  return status;
}
