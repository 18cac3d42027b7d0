// Taps the beat of a performance as it goes, with the tracker that follows a player in the plugin.
//
// It is strictly causal: a tap's time is the moment when it was decided, and no key that goes
// down or up after that moment has a say in it.

#ifndef CQ_PERCEPTION_BEAT_TAPPER_H
#define CQ_PERCEPTION_BEAT_TAPPER_H

#include <stdbool.h>
#include <stdint.h>

typedef struct cq_tapper cq_tapper;

typedef struct {
  double seconds;
  bool downbeat;
} cq_tap;

// `tuned` is NULL, except to try other constants than the tracker's own. NULL if memory runs out.
cq_tapper* cq_tapper_new(const float* tuned);
void cq_tapper_free(cq_tapper* self);

// Gives the next tap that falls before `seconds`. Take them all before telling of a key at that
// time. Tapping stops in a long silence.
bool cq_tapper_next(cq_tapper* self, double seconds, cq_tap* tap);

// Times never run backwards.
void cq_tapper_key_down(cq_tapper* self, double seconds, uint8_t channel, uint8_t pitch,
                        uint8_t velocity);
void cq_tapper_key_up(cq_tapper* self, double seconds, uint8_t channel, uint8_t pitch);

#endif
