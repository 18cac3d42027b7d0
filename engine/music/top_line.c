#include "music/top_line.h"

#include "consequent/base.h"

// A legato touch overlaps the next note by no more than this, nor by more than half of its own.
enum {
  LEGATO = CQ_QUARTER / 3
};

size_t cq_top_line(const cq_heard* notes, size_t count, cq_heard* line)
{
  size_t written = 0;
  for (size_t i = 0; i < count;) {
    cq_heard top = {0};
    for (const cq_ticks onset = notes[i].note.onset; i < count && notes[i].note.onset == onset;
         ++i) {
      if (!cq_note_is_drum(&notes[i].note) && notes[i].note.pitch >= top.note.pitch) {
        top = notes[i];
      }
    }
    if (!top.note.length) {
      continue;
    }
    if (written) {
      cq_note* last = &line[written - 1].note;
      const cq_ticks overlap = cq_note_end(last) - cq_note_start(&top.note);
      const bool covered =
          top.note.pitch <= last->pitch &&
          (overlap > LEGATO || 2 * overlap >= CQ_MIN(last->length, top.note.length));
      if (covered || overlap >= last->length) {
        continue;
      }
      last->length -= (int32_t)CQ_MAX(overlap, 0);
    }
    line[written++] = top;
  }
  return written;
}
