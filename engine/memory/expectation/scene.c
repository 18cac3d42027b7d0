#include "memory/expectation/scene.h"

#include "consequent/base.h"

void cq_scene_start(cq_scene* scene)
{
  cq_key_belief_init(&scene->belief);
  for (int n = 0; n < 12; n++) {
    scene->held_until[n] = INT64_MIN;
  }
}

void cq_scene_hear(cq_scene* scene, const cq_heard* heard)
{
  if (!cq_note_is_drum(&heard->note)) {
    cq_key_belief_hear(&scene->belief, heard);
    // Legato overlaps the next note a little.
    const cq_ticks end = heard->note.onset + heard->note.length * (cq_ticks)3 / 4;
    cq_ticks* until = &scene->held_until[heard->note.pitch % 12];
    *until = CQ_MAX(*until, end);
  }
}

cq_situation cq_scene_place(const cq_scene* scene, const cq_note* note)
{
  cq_situation place = {.onset = note->onset,
                        .in_bar = note->in_bar,
                        .metre = note->metre,
                        .tonality = cq_tonality_believed(&scene->belief)};
  for (unsigned n = 0; n < 12; n++) {
    place.sounding |= (uint16_t)((scene->held_until[n] > note->onset ? 1U : 0U) << n);
  }
  return place;
}
