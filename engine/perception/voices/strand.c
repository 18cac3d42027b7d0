#include "perception/voices/strand.h"

#include "consequent/base.h"
#include "perception/phrases/cohesion.h"
#include "support/vectors.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// Legato overlaps the next note by at most this share of a note's length, and this long.
static const float LEGATO_SHARE = 0.4F;
static const float LONGEST_LEGATO = 200;

// The running mean follows about the last eight notes.
enum {
  MEAN_NOTES = 8
};

// Stands for the distance to a rival that is not there.
enum {
  FAR = 36
};

// Where each kind of cue lies among the network's inputs.
enum {
  PITCH_CUES = 0,
  TIME_CUES = 17,
  RIVAL_CUES = CQ_OWN_CUES,
  TEXTURE_CUES = 41
};

cq_strike cq_strike_of(const cq_note* note, uint32_t onset)
{
  const float tick = (float)(1000 * cq_seconds_per_tick(note->tempo));
  const float length = CQ_MAX(tick * (float)(note->deviation + note->length), 2);
  const float legato = CQ_MIN(LEGATO_SHARE * length, LONGEST_LEGATO);
  return (cq_strike){.onset = onset,
                     .end = onset + (uint32_t)(length + 0.5F),
                     .release = onset + (uint32_t)(length - legato),
                     .quarter = tick * CQ_QUARTER,
                     .late = (int16_t)CQ_CLAMP(tick * (float)note->deviation, 0, INT16_MAX),
                     .pitch = note->pitch,
                     .accent = (uint8_t)cq_metre_accent(note->metre, note->in_bar)};
}

// An interval in scale steps, roughly, so that a figure is known again in another key.
static unsigned steps(int interval)
{
  const int size = (abs(interval) * 7 + 6) / 12;
  return (unsigned)(interval < 0 ? -size : size);
}

static uint16_t figure(const cq_strand* strand, const cq_strike* strike)
{
  const float twelfths = 12 / strike->quarter;
  const float since = (float)CQ_MIN(strike->onset - strand->last.onset, UINT16_MAX);
  const uint64_t rhythm = (uint64_t)(since * twelfths + 0.5F) << 16U |
                          (uint64_t)((float)strand->inter_onset * twelfths + 0.5F);
  const unsigned shape = steps(strand->interval) * 256 + steps(strike->pitch - strand->last.pitch);
  return cq_mix(rhythm << 32U, shape) % CQ_FIGURES;
}

// The figure of four notes that two of three make.
static uint16_t longer_figure(uint16_t first, uint16_t second)
{
  return cq_mix((uint64_t)first << 32U, second) % CQ_FIGURES;
}

static void count_figure(cq_figures* figures, uint16_t hash)
{
  uint16_t* oldest = &figures->waiting[figures->heard % CQ_WAITING_FIGURES];
  figures->counts[*oldest] = (uint8_t)CQ_MIN(figures->counts[*oldest] + 1, UINT8_MAX);
  *oldest = hash;
  figures->counts[2 * figures->heard % CQ_FIGURES] /= 2;
  figures->counts[(2 * figures->heard + 1) % CQ_FIGURES] /= 2;
  ++figures->heard;
}

void cq_figures_learn(cq_figures* figures, const cq_strand* strand, const cq_strike* strike)
{
  if (strand->notes) {
    const uint16_t hash = figure(strand, strike);
    count_figure(figures, hash);
    count_figure(figures, longer_figure(strand->figure, hash));
  }
}

// How the other strands lie when a note is struck: a bit for each. Which are set cannot be
// foreseen, so they are worked out without branches.
typedef struct {
  unsigned sounding;
  unsigned ended;     // Silent, and just now
  unsigned resting;   // Silent for longer
  unsigned higher;    // Than the note
  unsigned lay_above; // The chosen strand, by their means
  unsigned was_above; // Its last note, before this onset
  unsigned crossed;   // By its step to the note
  int nearest[2];     // To the note: of the ended strands, and of those that rest
  int above;          // Notes that sound above the note and below it
  int below;
} rivals;

static int count_of(unsigned bits)
{
  return __builtin_popcount(bits);
}

static rivals rivals_of(const cq_strand* strands, unsigned chosen, const cq_onset_group* group)
{
  const cq_strike* strike = &group->strikes[group->index];
  const cq_strand* strand = &strands[chosen];
  const int from = strand->last.pitch;
  rivals all = {.nearest = {FAR, FAR}};
  for (unsigned i = 0; i < CQ_STRANDS; ++i) {
    const cq_strand* other = &strands[i];
    if (!other->notes) {
      continue;
    }
    const unsigned sounds = cq_strand_sounds(other, strike->onset);
    const unsigned silent = !sounds & (i != chosen);
    const unsigned rests = silent & (other->missed > 0);
    const int pitch = other->last.pitch;
    const int was = pitch - (other->last.onset == strike->onset) * other->interval;
    const int distance = abs(pitch - strike->pitch);
    all.sounding |= sounds << i;
    all.ended |= (silent - rests) << i;
    all.resting |= rests << i;
    all.higher |= (unsigned)(pitch > strike->pitch) << i;
    all.lay_above |= (unsigned)(other->mean_pitch > strand->mean_pitch) << i;
    all.was_above |= (unsigned)(was > from) << i;
    all.crossed |= (unsigned)((from - was) * (strike->pitch - pitch) < 0) << i;
    all.nearest[0] = CQ_MIN(all.nearest[0], distance + FAR * (silent == rests));
    all.nearest[1] = CQ_MIN(all.nearest[1], distance + FAR * !rests);
  }
  all.above = count_of(all.sounding & all.higher);
  all.below = count_of(all.sounding & ~all.higher) + (int)(group->count - group->index - 1);
  all.sounding &= ~(1U << chosen);
  return all;
}

CQ_WIDE void cq_strand_extend(cq_strand strands[CQ_STRANDS], unsigned chosen,
                              const cq_onset_group* group, uint32_t number)
{
  const cq_strike* strike = &group->strikes[group->index];
  cq_strand* strand = &strands[chosen];
  const rivals others = rivals_of(strands, chosen, group);
  if (strand->notes) {
    strand->figure = figure(strand, strike);
    strand->interval = (int8_t)(strike->pitch - strand->last.pitch);
    strand->inter_onset = (uint16_t)CQ_MIN(strike->onset - strand->last.onset, UINT16_MAX);
  } else {
    *strand = (cq_strand){0};
  }
  strand->notes = (uint8_t)CQ_MIN(strand->notes + 1, UINT8_MAX);
  const float rate = 1 / (float)CQ_MIN(strand->notes, MEAN_NOTES);
  strand->mean_pitch += rate * ((float)strike->pitch - strand->mean_pitch);
  strand->on_top += rate * ((float)!others.above - strand->on_top);
  strand->at_bottom += rate * ((float)!others.below - strand->at_bottom);
  strand->last = *strike;
  strand->number = number;
  strand->missed = 0;
}

// Maps any number into (-1, 1), reaching a half at `half`.
static float squash(float value, float half)
{
  return value / (fabsf(value) + half);
}

// From -1 to 1, and 0 where two lengths are equal.
static float contrast(float a, float b)
{
  return (a - b) / (a + b + 1);
}

static void pitch_cues(const cq_strand* strand, const cq_strike* strike, const cq_figures* figures,
                       float* cues)
{
  const int interval = strike->pitch - strand->last.pitch;
  const int size = abs(interval);
  const float from_mean = (float)strike->pitch - strand->mean_pitch;
  *cues++ = 2 * squash((float)size, 6);
  *cues++ = (float)CQ_MIN(size, FAR) / 12;
  *cues++ = (float)(size == 0);
  *cues++ = (float)(size == 1 || size == 2);
  *cues++ = (float)(size == 12);
  *cues++ = (float)(size == 5 || size == 7);
  *cues++ = squash((float)interval, 4);
  *cues++ = CQ_MIN(fabsf(from_mean), FAR) / 8;
  *cues++ = squash(from_mean, 6);
  *cues++ = squash((float)(interval * strand->interval), 4);
  *cues++ = squash((float)abs(strand->interval), 4);
  *cues++ = squash((float)abs(interval + strand->interval), 4);
  *cues++ =
      cq_return_to_mean(strand->interval, strand->last.pitch, strike->pitch, strand->mean_pitch);
  const uint16_t hash = figure(strand, strike);
  const float before = strand->notes > 1 ? (float)figures->counts[strand->figure] : 0;
  const float longer = figures->counts[longer_figure(strand->figure, hash)];
  *cues++ = 2 * squash(figures->counts[hash], 2);
  *cues++ = 2 * squash(longer, 1);
  *cues++ = squash(before, 3);
  *cues = 2 * CQ_MIN(longer / (before + 1), 1);
}

static void time_cues(const cq_strand* strand, const cq_strike* strike, float* cues)
{
  const cq_strike* last = &strand->last;
  const float gap = (float)cq_since(last->end, strike->onset);
  const float rest = CQ_MAX(gap, 0);
  const float inter_onset = (float)(strike->onset - last->onset);
  const float last_length = (float)(last->end - last->onset);
  const float length = (float)(strike->end - strike->onset);
  *cues++ = (float)(fabsf(gap) < 3);
  *cues++ = squash(rest, 300);
  *cues++ = squash(rest, 4 * strike->quarter);
  *cues++ = rest / (inter_onset + 1);
  *cues++ = squash(rest - gap, 60);
  *cues++ = squash(last_length, strike->quarter);
  *cues++ = contrast(length, last_length);
  *cues++ = fabsf(contrast(length, inter_onset));
  *cues++ = contrast(inter_onset, strand->inter_onset);
  *cues++ = fabsf(contrast(inter_onset, strand->inter_onset));
  *cues++ = (float)(strand->missed > 0);
  *cues++ = squash(strand->missed, 6);
  *cues++ = (float)last->accent / CQ_ACCENT_DOWNBEAT;
  *cues = 1 - squash(strand->notes, 3);
}

// From 0 to 2, by how many strands have their bit set.
static float amount(unsigned strands)
{
  return 2 * squash((float)count_of(strands), 1);
}

// How the strand lies among the others, and whether a lower note of the group suits it better.
static void rival_cues(const cq_strand* strand, const rivals* others, const cq_onset_group* group,
                       float* cues)
{
  int nearest = FAR;
  for (unsigned i = group->index + 1; i < group->count; ++i) {
    nearest = CQ_MIN(nearest, abs(group->strikes[i].pitch - strand->last.pitch));
  }
  const unsigned silent = others->ended | others->resting;
  const unsigned out_of_register = others->lay_above ^ others->higher;
  *cues++ = amount(silent & others->crossed);
  *cues++ = amount(silent & out_of_register);
  *cues++ = amount(others->ended & others->lay_above);
  *cues++ = amount(others->ended & ~others->lay_above);
  *cues++ = amount(others->sounding & others->crossed);
  *cues++ = amount(others->sounding & out_of_register);
  *cues++ = amount(others->resting & others->lay_above);
  *cues++ = amount(others->resting & ~others->lay_above);
  *cues++ = amount(others->sounding & (others->lay_above ^ others->was_above));
  *cues = 1 - squash((float)nearest, 4);
}

// What surrounds the note, whichever strand takes it.
static void texture_cues(const cq_strand* strand, const rivals* others, const cq_onset_group* group,
                         float* cues)
{
  const cq_strike* strike = &group->strikes[group->index];
  const float top = strand->notes ? strand->on_top : 0;
  const float bottom = strand->notes ? strand->at_bottom : 0;
  *cues++ = (float)!strand->notes;
  *cues++ = others->above ? 0 : top;
  *cues++ = others->above ? top : 0;
  *cues++ = others->below ? 0 : bottom;
  *cues++ = others->below ? bottom : 0;
  *cues++ = 2 * squash((float)others->above, 2);
  *cues++ = 2 * squash((float)others->below, 2);
  *cues++ = 2 * squash((float)(group->count - group->index - 1), 2);
  *cues++ = 2 * squash((float)count_of(others->ended | others->resting), 2);
  *cues++ = 1 - squash((float)others->nearest[0], 4);
  *cues++ = 1 - squash((float)others->nearest[1], 4);
  *cues++ = squash((float)(strike->end - strike->onset), strike->quarter);
  *cues++ = (float)strike->accent / CQ_ACCENT_DOWNBEAT;
  *cues = 1;
}

CQ_WIDE void cq_strand_own_cues(const cq_strand* strand, const cq_strike* strike,
                                const cq_figures* figures, float cues[CQ_STRAND_CUES])
{
  if (strand->notes) {
    pitch_cues(strand, strike, figures, cues + PITCH_CUES);
    time_cues(strand, strike, cues + TIME_CUES);
  } else {
    memset(cues, 0, CQ_OWN_CUES * sizeof *cues);
  }
}

CQ_WIDE void cq_strand_other_cues(const cq_strand strands[CQ_STRANDS], unsigned chosen,
                                  const cq_onset_group* group, float cues[CQ_STRAND_CUES])
{
  const rivals others = rivals_of(strands, chosen, group);
  if (strands[chosen].notes) {
    rival_cues(&strands[chosen], &others, group, cues + RIVAL_CUES);
  } else {
    memset(cues + RIVAL_CUES, 0, (TEXTURE_CUES - RIVAL_CUES) * sizeof *cues);
  }
  texture_cues(&strands[chosen], &others, group, cues + TEXTURE_CUES);
}
