#include "perception/voices/strand.h"

#include "consequent/base.h"
#include "support/perceptron.h"

#include <stdlib.h>
#include <string.h>

// Legato overlaps the next note by at most this share of a note's length, and this long.
static const float LEGATO_SHARE = 0.4F;
static const float LONGEST_LEGATO = 200;

enum {
  MEAN_NOTES = 8, // The running means follow about this many notes
  FAR = 36,       // Semitones. It stands for the distance to a note that is not there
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

// A hash of the rhythm and the steps of a note and the two before it.
static uint16_t figure(const cq_strand* strand, const cq_strike* strike)
{
  const float twelfths = 12 / strike->quarter;
  const float since = (float)CQ_MIN(strike->onset - strand->last.onset, UINT16_MAX);
  const uint64_t rhythm = (uint64_t)(since * twelfths + 0.5F) << 16U |
                          (uint64_t)((float)strand->inter_onset * twelfths + 0.5F);
  const unsigned shape = steps(strand->interval) * 256 + steps(strike->pitch - strand->last.pitch);
  return cq_mix(rhythm << 32U, shape) % CQ_FIGURES;
}

// The hash of four notes, from those of the first three and the last three.
static uint16_t longer_figure(uint16_t first, uint16_t second)
{
  return cq_mix((uint64_t)first << 32U, second) % CQ_FIGURES;
}

// Two counts are halved each time, so that old figures fade.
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

cq_strand cq_strand_extended(cq_strand strand, const cq_strike* strike, cq_note_texture texture,
                             uint32_t number)
{
  if (strand.notes) {
    strand.figure = figure(&strand, strike);
    strand.interval = (int8_t)(strike->pitch - strand.last.pitch);
    strand.inter_onset = (uint16_t)CQ_MIN(strike->onset - strand.last.onset, UINT16_MAX);
  }
  strand.notes = (uint8_t)CQ_MIN(strand.notes + 1, UINT8_MAX);
  const float rate = 1 / (float)CQ_MIN(strand.notes, MEAN_NOTES);
  strand.mean_pitch += rate * ((float)strike->pitch - strand.mean_pitch);
  strand.on_top += rate * ((float)!texture.above - strand.on_top);
  strand.at_bottom += rate * ((float)!texture.below - strand.at_bottom);
  strand.last = *strike;
  strand.number = number;
  strand.missed = 0;
  return strand;
}

CQ_WIDE cq_note_texture cq_texture_cues(const cq_strand* pool, uint64_t others,
                                        const cq_onset_group* group, float cues[CQ_STRAND_CUES])
{
  const cq_strike* strike = &group->strikes[group->index];
  const int still_to_place = (int)(group->count - group->index - 1);
  cq_note_texture texture = {.below = still_to_place};
  int silent = 0;
  int nearest[2] = {FAR, FAR}; // Of the strands that have just fallen silent, and those that rest
  for (; others; others &= others - 1) {
    const cq_strand* other = &pool[__builtin_ctzll(others)];
    const bool sounds = cq_strand_sounds(other, strike->onset);
    const int distance = abs(other->last.pitch - strike->pitch) + FAR * sounds;
    texture.above += sounds & (other->last.pitch > strike->pitch);
    texture.below += sounds & (other->last.pitch <= strike->pitch);
    silent += !sounds;
    nearest[other->missed > 0] = CQ_MIN(nearest[other->missed > 0], distance);
  }
  *cues++ = 1; // The bias
  *cues++ = 2 * cq_squash((float)texture.above, 2);
  *cues++ = 2 * cq_squash((float)texture.below, 2);
  *cues++ = 2 * cq_squash((float)still_to_place, 2);
  *cues++ = 2 * cq_squash((float)silent, 2);
  *cues++ = 1 - cq_squash((float)nearest[0], 4);
  *cues++ = 1 - cq_squash((float)nearest[1], 4);
  *cues++ = cq_squash((float)(strike->end - strike->onset), strike->quarter);
  *cues = (float)strike->accent / CQ_ACCENT_DOWNBEAT;
  return texture;
}

static float* pitch_cues(const cq_strand* strand, const cq_strike* strike,
                         const cq_figures* figures, float* cues)
{
  const int interval = strike->pitch - strand->last.pitch;
  const int size = abs(interval);
  const float from_mean = (float)strike->pitch - strand->mean_pitch;
  *cues++ = 2 * cq_squash((float)size, 6);
  *cues++ = (float)CQ_MIN(size, FAR) / 12;
  *cues++ = (float)(size == 0);
  *cues++ = (float)(size == 1 || size == 2);
  *cues++ = (float)(size == 12);
  *cues++ = cq_squash((float)interval, 4);
  *cues++ = CQ_MIN(fabsf(from_mean), FAR) / 8;
  *cues++ = cq_squash(from_mean, 6);
  *cues++ = cq_squash((float)(interval * strand->interval), 4);
  *cues++ = cq_squash((float)abs(strand->interval), 4);
  *cues++ = cq_squash((float)abs(interval + strand->interval), 4);
  const uint16_t hash = figure(strand, strike);
  const float before = strand->notes > 1 ? (float)figures->counts[strand->figure] : 0;
  const float longer = figures->counts[longer_figure(strand->figure, hash)];
  *cues++ = 2 * cq_squash(figures->counts[hash], 2);
  *cues++ = 2 * cq_squash(longer, 1);
  *cues++ = cq_squash(before, 3);
  *cues++ = 2 * CQ_MIN(longer / (before + 1), 1);
  return cues;
}

static float* time_cues(const cq_strand* strand, const cq_strike* strike, float* cues)
{
  const cq_strike* last = &strand->last;
  const float gap = (float)cq_since(last->end, strike->onset);
  const float rest = CQ_MAX(gap, 0);
  const float inter_onset = (float)(strike->onset - last->onset);
  const float last_length = (float)(last->end - last->onset);
  const float length = (float)(strike->end - strike->onset);
  *cues++ = (float)(fabsf(gap) < 3);
  *cues++ = cq_squash(rest, 300);
  *cues++ = cq_squash(rest, 4 * strike->quarter);
  *cues++ = rest / (inter_onset + 1);
  *cues++ = cq_squash(rest - gap, 60);
  *cues++ = cq_squash(last_length, strike->quarter);
  *cues++ = cq_contrast(length, last_length);
  *cues++ = fabsf(cq_contrast(length, inter_onset));
  *cues++ = cq_contrast(inter_onset, strand->inter_onset);
  *cues++ = fabsf(cq_contrast(inter_onset, strand->inter_onset));
  *cues++ = (float)(strand->missed > 0);
  *cues++ = cq_squash(strand->missed, 6);
  *cues++ = (float)last->accent / CQ_ACCENT_DOWNBEAT;
  *cues++ = 1 - cq_squash(strand->notes, 3);
  return cues;
}

// How the strand lies among the others, and whether a lower note of the group suits it better.
static float* rival_cues(const cq_strand* strand, const cq_strand* pool, uint64_t others,
                         const cq_onset_group* group, float* cues)
{
  const cq_strike* strike = &group->strikes[group->index];
  // Each of these has a bit for each of the others, which is quicker than counting with branches.
  unsigned sounding = 0;
  unsigned ended = 0; // Silent only since this onset
  unsigned crossed = 0;
  unsigned higher = 0;     // Than the note
  unsigned lies_above = 0; // Than the strand, by their means
  for (; others; others &= others - 1) {
    const cq_strand* other = &pool[__builtin_ctzll(others)];
    const int pitch = other->last.pitch;
    const int before = pitch - (other->last.onset == strike->onset) * other->interval;
    sounding = 2 * sounding + cq_strand_sounds(other, strike->onset);
    ended = 2 * ended + !other->missed;
    crossed = 2 * crossed + ((strand->last.pitch - before) * (strike->pitch - pitch) < 0);
    higher = 2 * higher + (pitch > strike->pitch);
    lies_above = 2 * lies_above + (other->mean_pitch > strand->mean_pitch);
  }
  ended &= ~sounding;
  int nearest = FAR;
  for (unsigned i = group->index + 1; i < group->count; ++i) {
    nearest = CQ_MIN(nearest, abs(group->strikes[i].pitch - strand->last.pitch));
  }
  const unsigned out_of_register = lies_above ^ higher;
  const unsigned sets[] = {crossed & ~sounding, out_of_register & ~sounding, ended & ~lies_above,
                           crossed & sounding,  out_of_register & sounding,  ended & lies_above};
  for (size_t i = 0; i < CQ_COUNT(sets); ++i) {
    *cues++ = 2 * cq_squash((float)__builtin_popcount(sets[i]), 1);
  }
  *cues++ = 1 - cq_squash((float)nearest, 4);
  return cues;
}

CQ_WIDE void cq_strand_cues(const cq_strand* strand, const cq_strand* pool, uint64_t others,
                            const cq_onset_group* group, cq_note_texture texture,
                            const cq_figures* figures, float cues[CQ_STRAND_CUES])
{
  cues += CQ_TEXTURE_CUES;
  *cues++ = (float)!strand->notes;
  if (!strand->notes) {
    memset(cues, 0, (CQ_STRAND_CUES - CQ_TEXTURE_CUES - 1) * sizeof *cues);
    return;
  }
  *cues++ = texture.above ? 0 : strand->on_top;
  *cues++ = texture.above ? strand->on_top : 0;
  *cues++ = texture.below ? 0 : strand->at_bottom;
  *cues++ = texture.below ? strand->at_bottom : 0;
  cues = pitch_cues(strand, &group->strikes[group->index], figures, cues);
  cues = time_cues(strand, &group->strikes[group->index], cues);
  rival_cues(strand, pool, others, group, cues);
}
