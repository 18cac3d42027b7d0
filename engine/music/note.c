#include "consequent/base.h"
#include "consequent/music.h"

int cq_compare_notes(const void* one, const void* other)
{
  const cq_note* a = one;
  const cq_note* b = other;
  return CQ_ORDER(a->onset - b->onset, a->pitch - b->pitch, a->channel - b->channel,
                  b->length - a->length, b->velocity - a->velocity);
}

cq_heard cq_heard_moved(cq_heard heard, int shift)
{
  if (heard.note.kind == CQ_NOTE_PITCHED) {
    heard.note.pitch = (uint8_t)cq_octave_within(heard.note.pitch + shift, 0, CQ_PITCHES - 1);
    heard.chord = cq_chord_moved(heard.chord, shift);
    heard.key = cq_key_moved(heard.key, shift);
  }
  return heard;
}
