// What all the voices so far say of a next note, with no look-ahead: the key and the harmony.

#ifndef CQ_MEMORY_EXPECTATION_SCENE_H
#define CQ_MEMORY_EXPECTATION_SCENE_H

#include "memory/expectation/history.h"

typedef struct {
  cq_key_belief belief;
  cq_ticks held_until[12]; // For each pitch class
} cq_scene;

void cq_scene_start(cq_scene* scene);
void cq_scene_hear(cq_scene* scene, const cq_heard* heard);

// The place of a next note. It reads only the note's onset, its place in the bar and metre.
cq_situation cq_scene_place(const cq_scene* scene, const cq_note* note);

#endif
