#include "production/expression/expression.h"

#include "consequent/base.h"

#include <math.h>
#include <stdlib.h>

enum {
  RECENT = 48,     // The player's notes that the touch is taken from
  RITARD_BARS = 2, // At most
};

// The last tempo of the fullest ritard, as a share of the first.
static const double slowest = 0.5;

// The player's tones, or ours if there are none. Returns one past the last.
static int played_tones(const cq_frame* frame, const cq_draft* draft)
{
  const int stop = cq_frame_tone(draft, frame->played);
  return stop ? stop : draft->past.count;
}

static int32_t gap_after(const cq_draft* draft, int tone)
{
  const cq_tune_tone* tones = draft->tune.tones;
  const bool known = tone + 1 < draft->tune.count && tones[tone + 1].own == tones[tone].own &&
                     tone + 1 != draft->past.count;
  return known ? tones[tone + 1].at - tones[tone].at : 0;
}

// Articulation goes by a note's length, but accent by its place in the beat.
static int most_alike(const cq_draft* draft, int stop, int tone, bool for_accent)
{
  const cq_tune* tune = &draft->tune;
  const int32_t at = tune->tones[tone].at;
  const int source =
      cq_draft_source(draft, cq_draft_plan(draft, at / tune->bar), at / tune->bar, at);
  const int32_t gap = gap_after(draft, tone);
  int best = stop - 1;
  int best_merit = -1;
  for (int i = stop - 1; i >= CQ_MAX(stop - RECENT, 0); --i) {
    const int32_t apart = at - tune->tones[i].at;
    const int32_t other = gap_after(draft, i);
    const int merit = 128 * (tune->tones[i].own == tune->tones[stop - 1].own) + 16 * (other != 0) +
                      8 * (other == gap) + 4 * (other && other <= 2 * gap && gap <= 2 * other) +
                      (for_accent ? 34 : 2) * (apart % tune->beat == 0) + (apart % tune->bar == 0) +
                      2 * (i == source);
    if (merit > best_merit) {
      best = i;
      best_merit = merit;
    }
  }
  return best;
}

// A rest is kept where the rhythm is the same. Elsewhere only the touch is: how much of a note's
// time the player lets go.
static int32_t articulate(const cq_frame* frame, const cq_draft* draft, int model, int32_t gap)
{
  const cq_tune_tone* tone = &draft->tune.tones[model];
  const int32_t model_gap = gap_after(draft, model);
  if (!model_gap) {
    return gap;
  }
  const int32_t exact = model_gap + frame->notes[tone[1].origin].note.deviation -
                        frame->notes[tone->origin].note.deviation;
  const int64_t held = CQ_MIN(tone->length, exact);
  if (exact <= 0) {
    return gap;
  }
  return (int32_t)(gap <= model_gap || 2 * held < exact ? gap * held / exact
                                                        : gap - (exact - held));
}

void cq_express_line(const cq_frame* frame, const cq_draft* draft, cq_phrase* phrase)
{
  const cq_tune* tune = &draft->tune;
  const int stop = played_tones(frame, draft);
  const int recent = CQ_MIN(stop, RECENT / 3);
  int level = 0;
  for (int i = stop - recent; i < stop; ++i) {
    level += frame->notes[tune->tones[i].origin].note.velocity;
  }
  const cq_heard* last = cq_frame_singer(frame, draft);
  for (int i = draft->past.count; i < tune->count; ++i) {
    const cq_tune_tone* tone = &tune->tones[i];
    cq_heard made =
        cq_frame_note(frame, last, frame->entry + tone->at - draft->form.start, tone->length);
    made.note.pitch = tone->pitch;
    if (stop) {
      const int model = most_alike(draft, stop, i, true);
      // A third of the way to the player's present level, so that one stray accent is not aped.
      const int velocity = frame->notes[tune->tones[model].origin].note.velocity;
      made.note.velocity = (uint8_t)((2 * velocity * recent + level + recent) / (3 * recent));
      made.note.velocity = frame->home.velocity ? frame->home.velocity : made.note.velocity;
      if (i + 1 < tune->count || !draft->form.close) {
        const int32_t length =
            articulate(frame, draft, most_alike(draft, stop, i, false), made.note.length);
        made.note.length = CQ_MAX(length, 1);
      }
    }
    cq_phrase_add(phrase, &made);
  }
}

// The player's mean deviation at this place in the beat, and half of one note's own.
static int32_t lean(const cq_frame* frame, cq_ticks onset)
{
  const int32_t beat = cq_metre_beat(frame->request->metre);
  const cq_ticks place = (frame->in_bar + onset - frame->entry) % beat;
  int32_t found[2 * RECENT];
  int64_t sum = 0;
  size_t count = 0;
  for (size_t i = frame->played - CQ_MIN(frame->played, 2 * RECENT); i < frame->played; ++i) {
    const cq_heard* heard = &frame->notes[i];
    if (!heard->own && heard->note.in_bar % beat == place) {
      sum += found[count++] = heard->note.deviation;
    }
  }
  if (!count) {
    return 0;
  }
  const int64_t one = found[cq_mix(frame->seed, (uint64_t)(onset - frame->entry)) % count];
  return (int32_t)CQ_CLAMP((sum / (int64_t)count + one) / 2, -beat / 4, beat / 4);
}

typedef struct {
  cq_ticks from;
  double span;
  double tempo; // The last, as a share of the first
} ritard;

// Tempo falls as sqrt(1 + (w * w - 1) * x) over the score's position x: even braking, their q = 2.
static cq_ticks delay(ritard slowing, cq_ticks at)
{
  if (at <= slowing.from || slowing.span <= 0) {
    return 0;
  }
  const double x = fmin((double)(at - slowing.from) / slowing.span, 1);
  const double tempo = sqrt(1 + (slowing.tempo * slowing.tempo - 1) * x);
  return llround(slowing.span * x * (2 / (1 + tempo) - 1));
}

// The bar lines cannot move, so the ritard takes its time from the last note: half of it at most.
static ritard plan_ritard(const cq_frame* frame, const cq_phrase* phrase)
{
  if (frame->close != CQ_CLOSE_FULL || !(frame->request->ritard > 0)) {
    return (ritard){0};
  }
  const cq_ticks close = phrase->notes[phrase->count - 1].note.onset;
  const double tempo = 1 - (1 - slowest) * fmin(frame->request->ritard, 1);
  const cq_ticks longest =
      CQ_MIN(close - frame->entry, RITARD_BARS * cq_metre_bar(frame->request->metre));
  const double span =
      fmin((double)longest, (double)(frame->end - close) / 2 * (1 + slowest) / (1 - slowest));
  return (ritard){close - (cq_ticks)span, span, tempo};
}

void cq_express_timing(const cq_frame* frame, cq_phrase* phrase)
{
  const ritard slowing = plan_ritard(frame, phrase);
  cq_ticks earliest = frame->request->start;
  cq_ticks exact = 0;
  for (size_t i = 0; i < phrase->count; ++i) {
    cq_note* note = &phrase->notes[i].note;
    if (!i || note->onset != phrase->notes[i - 1].note.onset) {
      exact = note->onset + lean(frame, note->onset) + delay(slowing, note->onset);
      exact = CQ_MIN(CQ_MAX(exact, earliest), frame->end - 1);
      earliest = exact + 1;
    }
    const cq_ticks end = note->onset + note->length;
    const cq_ticks exact_end = CQ_MIN(end + lean(frame, end) + delay(slowing, end), frame->end);
    const cq_ticks least = CQ_MIN((note->length + 1) / 2, frame->end - exact);
    note->deviation = (int32_t)(exact - note->onset);
    note->length = (int32_t)CQ_MAX(exact_end - exact, least);
  }
}
