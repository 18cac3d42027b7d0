// What each pitch would cost the part that played it, in nats, beside what the network thinks.

#ifndef CQ_ENSEMBLE_VOICE_LEADING_H
#define CQ_ENSEMBLE_VOICE_LEADING_H

#include "ensemble/layers.h"
#include "ensemble/transcript.h"

// What one part is doing.
typedef struct {
  int32_t since;
  int32_t until;
  int pitch;  // 0 before its first note
  int before; // The pitch before that
} cq_part_state;

// How far the writing of a phrase has come. Times are the transcript's.
typedef struct {
  const cq_transcript* transcript;
  const cq_part_note* given; // The transcript's next note
  cq_part_state states[CQ_MOST_ENSEMBLE_PARTS];
  cq_window bar;
  int32_t open;    // The network adds notes from here
  int32_t cadence; // The last chord, or the end if there is none
  int32_t end;
  bool on_tonic; // The last chord is to be the tonic
} cq_part_writer;

// For a part that is silent while it should sound.
static inline float cq_silence_cost(const cq_ensemble_part* part)
{
  return 4.0F * part->presence * part->presence;
}

typedef struct {
  float costs[CQ_NET_PITCHES];   // -CQ_NET_MASKED where no part reaches
  uint8_t parts[CQ_NET_PITCHES]; // The one that would play each
} cq_pitch_costs;

// For a note from `at` up to `until`, in one of the parts whose bit is set in `free`.
cq_pitch_costs cq_cost_pitches(const cq_part_writer* writer, unsigned free, int32_t at,
                               int32_t until);

#endif
