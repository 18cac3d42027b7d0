// The musician's steering (steering.h), as terms of the score. See task.h.

#ifndef CQ_PRODUCTION_MELODY_STEER_H
#define CQ_PRODUCTION_MELODY_STEER_H

#include "production/melody/task.h"

enum {
  CQ_REJECTED_BITS = 1 << 15
};

// The steering, worked out for one tune.
typedef struct {
  const cq_steering* steering;
  const cq_frame* frame;
  const cq_draft* draft;
  int first; // The tones of the player's last phrase
  int stop;
  uint16_t classes;                       // The pitch classes that are linked to, or 0
  uint8_t rejected[CQ_REJECTED_BITS / 8]; // A bit for each figure of three notes, by its hash
} cq_steer;

void cq_steer_start(cq_steer* steer, const cq_frame* frame, const cq_draft* draft);

// Whether the steering has nothing to say against a pitch, wherever it comes.
bool cq_steer_allows(const cq_steer* steer, int pitch);

void cq_steer_source(const cq_steer* steer, cq_choice* choice);
void cq_steer_close_beat(const cq_steer* steer, cq_choice* choice);
void cq_steer_cell(const cq_steer* steer, int beat, cq_choice* choice);

// For a pitch at a time of the draft. `tone` is its index, or -1 while it is only planned.
void cq_steer_pitch(const cq_steer* steer, int32_t at, int tone, cq_choice* choice);

float cq_steer_draft(const cq_steer* steer);

// Whether most of the draft is made of figures that the player has rejected.
bool cq_steer_rejects(const cq_steer* steer);

// The nearest pitch, by octaves first, that the range, a fixed scale and a pitch grid allow. Where
// they allow none, the range prevails.
int cq_steer_confine(const cq_steer* steer, int pitch);

#endif
