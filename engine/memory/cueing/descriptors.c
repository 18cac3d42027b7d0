#include "memory/cueing/descriptors.h"

#include "consequent/base.h"

#include <math.h>
#include <stdlib.h>

// Times closer than a twelfth of a doubling, about 6 %, sound alike and share an Identity.
#define TIMES_PER_DOUBLING 12.0F

static int16_t sign(int64_t value)
{
  return (int16_t)((value > 0) - (value < 0));
}

cq_tone cq_tone_of(const cq_note* note, cq_key key)
{
  const int32_t beat = cq_metre_beat(note->metre);
  const bool keyed = key.confidence >= CQ_LEAST_KEY_CONFIDENCE;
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

int cq_usual_steps(int semitones)
{
  static const int steps[12] = {0, 1, 1, 2, 2, 3, 3, 4, 5, 5, 6, 6};
  return sign(semitones) * (abs(semitones) / 12 * 7 + steps[abs(semitones) % 12]);
}

int cq_usual_semitones(int steps)
{
  static const int semitones[7] = {0, 2, 3, 5, 7, 9, 10};
  return sign(steps) * (abs(steps) / 7 * 12 + semitones[abs(steps) % 7]);
}

// The scale steps between two notes; the usual ones if they have no key in common.
static int steps_between(const cq_tone* from, const cq_tone* to)
{
  const bool one_key = from->step >= 0 && to->step >= 0 && from->scale == to->scale;
  return one_key ? to->step - from->step : cq_usual_steps(to->pitch - from->pitch);
}

int cq_pitch_after(cq_key key, int pitch, int steps, int semitones)
{
  if (steps == 0 || key.confidence < CQ_LEAST_KEY_CONFIDENCE) {
    return pitch + semitones;
  }
  const int step = cq_key_step(key, pitch) + steps;
  return step < 0 ? pitch + semitones : cq_key_pitch(key, step);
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

// A rhythm's Schema counts the beat in these ticks, and has room for three contours with each.
enum {
  BEAT_GRAIN = 20,
  CONTOURS = 3
};

bool cq_schema_has_beat(int schema, int32_t beat)
{
  return schema / CONTOURS == beat / BEAT_GRAIN;
}

bool cq_schema_has_contour(int schema, cq_ticks before, cq_ticks wait)
{
  return schema % CONTOURS == sign(wait - before) + 1;
}

cq_descriptor cq_describe(cq_aspect aspect, const cq_tone* before, const cq_tone* from,
                          const cq_tone* to)
{
  if (aspect == CQ_RHYTHM) {
    const cq_ticks wait = to->onset - from->onset;
    const int32_t bed = cq_bed_encode(from, to);
    const int32_t ticks = bed - from->phase;
    const float milliseconds = 1000.0F * (float)(ticks * cq_seconds_per_tick(from->tempo));
    const int contour = sign(before ? wait - (from->onset - before->onset) : 0);
    return (cq_descriptor){
        {(int16_t)(from->beat / BEAT_GRAIN * CONTOURS + contour + 1), (int16_t)bed,
         (int16_t)(TIMES_PER_DOUBLING * log2f(1.0F + milliseconds))},
        (int16_t)ticks,
    };
  }
  const int semitones = to->pitch - from->pitch;
  return (cq_descriptor){
      {sign(semitones), (int16_t)steps_between(from, to), to->pitch},
      (int16_t)semitones,
  };
}

int cq_entry_of(cq_aspect aspect, const cq_tone* from, const cq_tone* to)
{
  if (aspect == CQ_RHYTHM) {
    return cq_bed_encode(from, to);
  }
  return to->pitch - from->pitch;
}

int cq_entry_kind(cq_aspect aspect, const cq_tone* from, const cq_tone* to)
{
  const int entry = cq_entry_of(aspect, from, to);
  return aspect == CQ_PITCH ? cq_usual_steps(entry) : entry;
}
