// Plays a draft's tones as the player would. Each is a copy of the note that it takes up, or else
// of the player's note that is most like it in length and place, with whatever was struck under
// that.
#ifndef CQ_PRODUCTION_MELODY_TOUCH_H
#define CQ_PRODUCTION_MELODY_TOUCH_H

#include "production/melody/given.h"

void cq_play_tune(const cq_melody_task* task, const cq_given* given, cq_phrase* phrase);

#endif
