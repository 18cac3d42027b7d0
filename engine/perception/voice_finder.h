// Separates notes into voices, each note joining the free voice that it coheres with most.

#ifndef CQ_PERCEPTION_VOICE_FINDER_H
#define CQ_PERCEPTION_VOICE_FINDER_H

#include "engine/perception/cohesion.h"

typedef struct {
  cq_line lines[CQ_MOST_VOICES];
  unsigned count;
  cq_heard ready;
  bool is_ready;
} cq_voice_finder;

void cq_voice_finder_init(cq_voice_finder* finder);
void cq_voice_finder_hear(cq_voice_finder* finder, const cq_heard* heard);
void cq_voice_finder_flush(cq_voice_finder* finder);
bool cq_voice_finder_next(cq_voice_finder* finder, cq_heard* heard);

#endif
