#include "perception/phrases/cohesion.h"

#include "consequent/base.h"

#include <math.h>
#include <stdlib.h>

// The thesis's weights a and b.
static const float GESTALT_WEIGHT = 0.82F;
static const float MEMORY_WEIGHT = 0.18F;

// Short-term memory no longer joins onsets this many seconds apart.
static const float RETENTION = 5.0F;

// A gap is a rest, and not touch, if it lasts this many seconds, and takes this much more of the
// time between onsets than the line's gaps usually do.
static const float LONGEST_BREATH = 0.25F;
static const float UNEVEN_TOUCH = 0.3F;

// The loss over a rest grows with the logarithm of its length in tenths of a second, to all at 2 s.
static const float REST_SLOPE = 0.77F;

// The running mean follows about the last eight notes.
static const float MEAN_RATE = 0.125F;

// Equation 4.3's n and j.
static const float DESAIN_RATIOS = 7.0F;
static const float DESAIN_SHARPNESS = 5.0F;

static float seconds(cq_ticks ticks, const cq_note* note)
{
  return (float)((double)ticks * cq_seconds_per_tick(note->tempo));
}

static float gap_before(const cq_line* line, const cq_note* note)
{
  return seconds(CQ_MAX(cq_note_start(note) - cq_note_end(&line->last), 0), note);
}

cq_line cq_line_start(const cq_note* note)
{
  return (cq_line){.last = *note, .mean_pitch = note->pitch};
}

void cq_line_extend(cq_line* line, const cq_note* note)
{
  line->mean_pitch += MEAN_RATE * ((float)note->pitch - line->mean_pitch);
  line->inter_onset = seconds(note->onset - line->last.onset, note);
  const float gap = gap_before(line, note);
  const float share = gap < line->inter_onset ? gap / line->inter_onset : 0;
  line->detachment += 2 * MEAN_RATE * (share - line->detachment);
  line->interval = note->pitch - line->last.pitch;
  line->last = *note;
}

static float pitch_proximity(int interval)
{
  return interval ? 1 - 1 / (1 + 6 * expf(2 - (float)abs(interval) / 2)) : 1;
}

static float rhythmic_proximity(float inter_onset)
{
  const float half_e = 1.3591409F;
  return inter_onset < RETENTION ? 1 / (1 + powf(inter_onset, half_e)) : 0;
}

// After a leap, a line is expected to turn back towards its mean.
static float return_to_mean(int implicative, int from, int to, float mean_pitch)
{
  const bool returns = fabsf((float)to - mean_pitch) < fabsf((float)from - mean_pitch);
  return returns && abs(implicative) > 2 ? (float)CQ_MIN(abs(implicative), 12) / 12 : 0;
}

// The bells are so narrow that only the nearest whole number counts.
static float desain_bell(float ratio)
{
  const float whole = (float)(int)CQ_CLAMP(ratio + 0.5F, 1, DESAIN_RATIOS);
  const float distance = DESAIN_SHARPNESS * (whole - ratio);
  return fabsf(distance) < DESAIN_SHARPNESS ? expf(-distance * distance) / whole : 0;
}

float cq_desain_expectancy(float earlier, float later)
{
  if (earlier <= 0 || later <= 0) {
    return 0;
  }
  return (desain_bell(later / earlier) + desain_bell(earlier / later)) / 2;
}

// Equation 4.4: the higher `x` is, the less `y` counts.
static float combine(float x, float y)
{
  const float pi_squared = 9.8696044F;
  const float weight = 1 - 1 / (1 + expf(pi_squared * (0.5F - x)));
  return (x + weight * y) / (1 + weight);
}

static float f_max(float a, float b)
{
  return combine(CQ_MAX(a, b), CQ_MIN(a, b));
}

static float f_min(float a, float b)
{
  return combine(CQ_MIN(a, b), CQ_MAX(a, b));
}

static float kept_over_rest(const cq_line* line, float gap, float inter_onset)
{
  const bool is_rest =
      gap > LONGEST_BREATH && gap > CQ_MIN((line->detachment + UNEVEN_TOUCH) * inter_onset, 1);
  return is_rest ? fmaxf(0, 1 - REST_SLOPE * log10f(10 * gap)) : 1;
}

float cq_melodic_cohesion(const cq_line* line, const cq_note* note, float predictability,
                          float crossing)
{
  const cq_note* last = &line->last;
  const float inter_onset = seconds(CQ_MAX(note->onset - last->onset, 0), note);

  const float pitch =
      f_max(pitch_proximity(note->pitch - last->pitch),
            return_to_mean(line->interval, last->pitch, note->pitch, line->mean_pitch));
  const float rhythm =
      f_max(rhythmic_proximity(inter_onset), cq_desain_expectancy(line->inter_onset, inter_onset));
  const float gestalt =
      f_min(pitch, rhythm) * kept_over_rest(line, gap_before(line, note), inter_onset);
  float cost = GESTALT_WEIGHT * (1 - gestalt) + MEMORY_WEIGHT * (1 - predictability);
  if (crossing > cost) {
    cost = f_max(cost, crossing);
  }
  return f_max(1 - cost, predictability);
}
