#include "production/backing.h"

#include "consequent/base.h"
#include "production/chords.h"

#include <math.h>
#include <stdlib.h>

enum {
  TYPICAL = 8, // Backings that are drawn among, by the square of their merit
  THICKEST_CHORD = 3,
  LOWEST_BASS = 36, // Unless the line itself lies that low
};

static int beats_of(cq_metre metre)
{
  return cq_metre_bar(metre) / cq_metre_beat(metre);
}

static bool suits(const cq_learnt_figure* backing, bool groove, cq_metre metre)
{
  bool on_beats = true;
  bool triplets = false;
  for (int i = 0; i < backing->count; ++i) {
    on_beats = on_beats && backing->notes[i].place % CQ_FIGURE_GRID == 0;
    triplets = triplets || (!backing->compound && backing->notes[i].place % (CQ_FIGURE_GRID / 8));
  }
  // A pianist's fistful of notes cannot follow every turn of a new tune.
  const bool too_thick = backing->kind == CQ_FIGURE_CHORDS && backing->count > THICKEST_CHORD;
  return (backing->kind == CQ_FIGURE_GROOVE) == groove && !too_thick && !triplets &&
         (on_beats || backing->compound == cq_metre_is_compound(metre)) &&
         (!groove || backing->beats >= CQ_MIN(beats_of(metre), CQ_GROOVE_BEATS));
}

// The busier a figure, the more counts there are to vary it, and the more seldom it recurs exactly.
// So those of one rhythm share out all the bars that had it. A typical figure also has about as
// many notes to the beat as the style.
static float merit(const cq_idiom_counts* counts, const cq_learnt_figure* backing,
                   const float* recurring)
{
  const size_t rhythm = cq_figure_rhythm(backing);
  const float usual = ((float)counts->accompanying + 1) / ((float)counts->beats + 1);
  const float stray = backing->kind == CQ_FIGURE_GROOVE
                          ? 0
                          : log2f((float)backing->count / (float)backing->beats / usual);
  return (float)counts->rhythms[rhythm] * (float)backing->pieces / recurring[rhythm] *
         expf(-stray * stray);
}

const cq_learnt_figure* cq_choose_backing(const cq_idiom_counts* counts, bool groove,
                                          cq_metre metre, cq_random* random)
{
  const cq_learnt_figure* best[TYPICAL + 1] = {NULL};
  float odds[TYPICAL + 1] = {0};
  float recurring[CQ_FIGURE_RHYTHMS] = {0};
  for (int i = 0; i < counts->figure_count; ++i) {
    recurring[cq_figure_rhythm(&counts->figures[i])] += (float)counts->figures[i].pieces;
  }
  for (const cq_learnt_figure* it = counts->figures; it < counts->figures + counts->figure_count;
       ++it) {
    const float own = suits(it, groove, metre) ? merit(counts, it, recurring) : 0;
    for (int rank = TYPICAL; rank > 0 && own > odds[rank - 1]; --rank) {
      best[rank] = best[rank - 1];
      odds[rank] = odds[rank - 1];
      best[rank - 1] = it;
      odds[rank - 1] = own;
    }
  }
  for (int rank = 0; rank < TYPICAL; ++rank) {
    odds[rank] *= odds[rank];
  }
  return best[cq_random_choose(random, odds, TYPICAL)];
}

static int mean(const cq_learnt_figure* backing, int32_t sum)
{
  return (int)lround((double)sum / backing->seen);
}

typedef enum {
  ROOT,
  CHORD_TONE,
  SCALE_TONE
} tone_kind;

// The nearest such pitch from `lowest` to `highest`, or `wanted` if there is none.
static int nearest(cq_key key, tone_kind kind, int wanted, int lowest, int highest)
{
  int best = -1;
  for (int step = 0, pitch = 0; pitch <= highest; ++step) {
    pitch = cq_key_pitch(key, step);
    const int member = cq_triad_member(CQ_TONIC, step);
    const bool fits = kind == SCALE_TONE || (kind == ROOT ? !member : member >= 0);
    if (fits && pitch >= CQ_MAX(lowest, 0) && pitch <= highest &&
        (best < 0 || abs(pitch - wanted) < abs(best - wanted))) {
      best = pitch;
    }
  }
  return best < 0 ? CQ_CLAMP(wanted, 0, CQ_PITCHES - 1) : best;
}

int cq_tonic_tone_near(cq_key key, int pitch)
{
  return nearest(key, CHORD_TONE, pitch, 0, CQ_PITCHES - 1);
}

// The mean pitches become tones of the chord, and keep their ups and downs. Steps stay steps.
static void voice(const cq_learnt_figure* backing, const cq_heard* top, int* pitches)
{
  const cq_learnt_note* notes = backing->notes;
  const int line = top->note.pitch;
  const int first = line + mean(backing, notes[0].pitch);
  pitches[0] = nearest(top->key, ROOT, first, CQ_MIN(LOWEST_BASS, line - 12), line - 1);
  for (int i = 1, bass = 0; i < backing->count; ++i) {
    const int rise = mean(backing, notes[i].pitch);
    const int move = rise - (bass ? mean(backing, notes[bass].pitch) : 0);
    if (notes[i].place == notes[i - 1].place) {
      pitches[i] = nearest(top->key, CHORD_TONE, first + rise, pitches[i - 1] + 1, line - 1);
    } else {
      const bool alone = i + 1 == backing->count || notes[i + 1].place != notes[i].place;
      const tone_kind kind = alone && abs(move) <= 2 ? SCALE_TONE : CHORD_TONE;
      const int wanted = alone ? pitches[bass] + move : first + rise;
      pitches[i] = !move ? pitches[bass]
                         : nearest(top->key, kind, wanted, move > 0 ? pitches[bass] + 1 : 0,
                                   move < 0 ? pitches[bass] - 1 : line - 1);
      bass = i;
    }
  }
}

size_t cq_backing_bar(const cq_learnt_figure* backing, const cq_heard* top,
                      cq_heard notes[CQ_MOST_STAND_INS])
{
  const bool groove = backing->kind == CQ_FIGURE_GROOVE;
  const int32_t beat = cq_metre_beat(top->note.metre);
  const int beats = backing->kind == CQ_FIGURE_CHORDS ? 1 : beats_of(top->note.metre);
  int pitches[CQ_MOST_LEARNT_NOTES];
  if (!groove) {
    voice(backing, top, pitches);
  }
  size_t count = 0;
  for (int b = 0; b < beats; ++b) {
    // An odd beat at the end of the bar is a weak one, as in a waltz.
    const int source = (!groove && b && b + 1 == beats ? 1 : b) % backing->beats;
    for (int i = 0, part = 0; i < backing->count && count < CQ_MOST_STAND_INS; ++i) {
      const cq_learnt_note* note = &backing->notes[i];
      part = i && note->place == note[-1].place ? part + 1 : 0;
      if (note->place / CQ_FIGURE_GRID == source) {
        cq_heard* made = &notes[count++];
        *made = *top;
        made->voice = (uint8_t)(groove ? top->voice : (top->voice + 1 + part) % CQ_MOST_VOICES);
        made->note.in_bar = b * beat + note->place % CQ_FIGURE_GRID * beat / CQ_FIGURE_GRID;
        made->note.onset += made->note.in_bar;
        made->note.length = mean(backing, note->length) * beat / CQ_FIGURE_GRID;
        made->note.channel = groove ? CQ_DRUM_CHANNEL : top->note.channel;
        made->note.kind = groove ? CQ_NOTE_DRUM : CQ_NOTE_PITCHED;
        made->note.pitch = (uint8_t)(groove ? mean(backing, note->pitch) : pitches[i]);
        made->note.velocity = (uint8_t)(groove ? mean(backing, note->velocity)
                                               : cq_backing_velocity(top->note.velocity));
      }
    }
  }
  return count;
}
