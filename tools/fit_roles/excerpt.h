// A passage of music in which each note's role is known, or at least narrowed down.

#ifndef CQ_TOOLS_FIT_ROLES_EXCERPT_H
#define CQ_TOOLS_FIT_ROLES_EXCERPT_H

#include "consequent/base.h"
#include "consequent/music.h"
#include "tools/support/chance.h"

enum {
  MELODY = 1U << CQ_ROLE_MELODY,
  BASS = 1U << CQ_ROLE_BASS,
  ACCOMPANIMENT = 1U << CQ_ROLE_ACCOMPANIMENT,
  EXCERPT_NOTES = 1024,
};

typedef struct {
  cq_note note;
  unsigned roles; // Those that would be right
} labelled_note;

typedef struct {
  labelled_note notes[EXCERPT_NOTES];
  size_t count;
} excerpt;

#endif
