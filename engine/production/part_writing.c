#include "production/part_writing.h"

#include "production/backing.h"

#include <stdlib.h>

// The harmoniser knows nothing of a chord that the player holds.
bool cq_wants_parts(const cq_frame* frame)
{
  return frame->backing && frame->backing->kind == CQ_FIGURE_CHORDS &&
         !frame->request->steering.chord;
}

cq_harmoniser* cq_begin_parts(const cq_frame* frame, cq_phrase* phrase)
{
  const cq_steering* steering = &frame->request->steering;
  phrase->notes->phrase_start = true;
  const cq_chorale_task task = {
      .tune = phrase->notes,
      .count = phrase->count,
      .layers = frame->request->layers,
      .limits = {frame->backing->count > 1 ? CQ_THREE_PARTS : CQ_COUNTER_MELODY, steering->lowest,
                 (uint8_t)cq_highest_pitch(steering), steering->key},
      .closes = frame->close == CQ_CLOSE_FULL};
  return cq_harmoniser_new(&task);
}

bool cq_write_parts_on(cq_harmoniser* work, const cq_frame* frame, cq_phrase* phrase)
{
  cq_parts parts;
  if (cq_harmoniser_step(work, &parts)) {
    return true;
  }
  for (const cq_part_note* part = parts.notes; part && part < parts.notes + parts.count; ++part) {
    const cq_heard like = {
        .note = part->note,
        .voice = (uint8_t)((phrase->notes->voice + 1 + part->voice) % CQ_MOST_VOICES)};
    cq_heard made = cq_frame_note(frame, &like, part->note.onset, part->note.length);
    made.note.velocity = cq_backing_velocity(made.note.velocity);
    if (frame->backing->count != 2 || part->voice != CQ_TENOR) {
      cq_phrase_add(phrase, &made);
    }
  }
  free(parts.notes);
  return false;
}
