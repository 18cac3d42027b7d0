#include "memory/cueing/descriptors.h"

#include "consequent/base.h"

#include <math.h>
#include <stdlib.h>

// Times closer than a twelfth of a doubling, about 6 %, sound alike and share an Identity.
static const float times_per_doubling = 12.0F;

// Below this confidence a key says nothing about steps.
static const float least_key_confidence = 0.1F;

// A rhythm's Schema counts the beat in these ticks, and has room for three contours with each.
enum {
  BEAT_GRAIN = 20,
  CONTOURS = 3
};

cq_tone cq_tone_of(const cq_note* note, cq_key key)
{
  const int32_t beat = cq_metre_beat(note->metre);
  const bool keyed = key.confidence >= least_key_confidence;
  return (cq_tone){
      .onset = note->onset,
      .tempo = note->tempo,
      .beat = (int16_t)beat,
      .phase = (int16_t)(note->in_bar % beat),
      .step = (int16_t)(keyed ? cq_key_step(key, note->pitch) : -1),
      .pitch = note->pitch,
      .scale = (uint8_t)(key.mode * 12 + key.tonic),
  };
}

int cq_steps_between(const cq_tone* from, const cq_tone* to)
{
  static const int usual_steps[12] = {0, 1, 1, 2, 2, 3, 3, 4, 5, 5, 6, 6};
  if (from->step >= 0 && to->step >= 0 && from->scale == to->scale) {
    return to->step - from->step;
  }
  const int semitones = abs(to->pitch - from->pitch);
  return CQ_SIGN(to->pitch, from->pitch) * (semitones / 12 * 7 + usual_steps[semitones % 12]);
}

int32_t cq_bed_encode(const cq_tone* from, const cq_tone* to)
{
  const cq_ticks bed = CQ_MAX(to->onset - from->onset, 0) + from->phase;
  return (int32_t)(bed > CQ_LONGEST_BED ? bed - cq_ceil_to(bed - CQ_LONGEST_BED, from->beat) : bed);
}

cq_ticks cq_bed_decode(const cq_tone* from, int32_t bed)
{
  return from->onset - from->phase + bed + (bed <= from->phase ? from->beat : 0);
}

bool cq_schema_has_beat(int schema, int32_t beat)
{
  return schema / CONTOURS == beat / BEAT_GRAIN;
}

cq_descriptor cq_describe(cq_aspect aspect, const cq_tone* before, const cq_tone* from,
                          const cq_tone* to)
{
  if (aspect == CQ_PITCH) {
    return (cq_descriptor){
        {(int16_t)CQ_SIGN(to->pitch, from->pitch), (int16_t)cq_steps_between(from, to), to->pitch}};
  }
  const int contour = before ? CQ_SIGN(to->onset - from->onset, from->onset - before->onset) : 0;
  const int32_t bed = cq_bed_encode(from, to);
  const double seconds = (bed - from->phase) * cq_seconds_per_tick(from->tempo);
  return (cq_descriptor){{(int16_t)(from->beat / BEAT_GRAIN * CONTOURS + contour + 1), (int16_t)bed,
                          (int16_t)(times_per_doubling * log2f(1.0F + 1000.0F * (float)seconds))}};
}
