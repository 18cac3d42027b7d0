#include "memory/habits/tune.h"

#include "consequent/base.h"

enum {
  OPENING_BARS = 16, // Kept of long music, since themes come first
};

int32_t cq_tune_place(const cq_tune* tune, cq_ticks gap, int32_t in_bar)
{
  const int32_t place = (in_bar % tune->bar + tune->bar) % tune->bar;
  if (!tune->count) {
    return place;
  }
  const cq_tune_tone* last = &tune->tones[tune->count - 1];
  const int32_t next = last->at + 1 + ((place - last->at - 1) % tune->bar + tune->bar) % tune->bar;
  const cq_ticks sounding = CQ_MIN(gap, CQ_MIN(last->length, 2 * tune->bar)) - tune->beat / 2;
  const bool same_bar = next / tune->bar == last->at / tune->bar && gap > tune->bar;
  const bool held = sounding > next - last->at;
  // After a pause, only a pickup belongs in the bar that the last phrase ended in.
  return held || (same_bar && 2 * place < tune->bar) ? next + tune->bar : next;
}

int cq_tune_find(const cq_tune* tune, int32_t at)
{
  // Which half is taken cannot be foreseen, so it is chosen by arithmetic and not by a branch.
  int low = 0;
  for (int left = tune->count; left; left /= 2) {
    low += (tune->tones[low + left / 2].at < at) * (left - left / 2);
  }
  return low;
}

// The highest note of the tune of the onset at `*next`, which moves on to the onset after.
static const cq_heard* take_top(const cq_heard* notes, size_t count, size_t* next)
{
  const cq_heard* top = NULL;
  for (const cq_ticks onset = notes[*next].note.onset;
       *next < count && notes[*next].note.onset == onset; ++*next) {
    const cq_heard* heard = &notes[*next];
    if (heard->role == CQ_ROLE_MELODY && heard->note.kind == CQ_NOTE_PITCHED &&
        (!top || heard->note.pitch >= top->note.pitch)) {
      top = heard;
    }
  }
  return top;
}

// Cuts bars out of the middle, so that at most `most` are left.
static void abridge(cq_tune* tune, int most)
{
  const int excess = tune->tones[tune->count - 1].at / tune->bar + 1 - most;
  if (excess <= 0) {
    return;
  }
  const int opening = CQ_MIN(OPENING_BARS, most / 4);
  int kept = cq_tune_find(tune, opening * tune->bar);
  for (int i = cq_tune_find(tune, (opening + excess) * tune->bar); i < tune->count; ++i) {
    tune->tones[kept] = tune->tones[i];
    tune->tones[kept++].at -= excess * tune->bar;
  }
  tune->count = kept;
}

void cq_tune_take(cq_tune* tune, const cq_heard* notes, size_t count, cq_metre metre)
{
  tune->metre = metre;
  tune->bar = cq_metre_bar(metre);
  tune->beat = cq_metre_beat(metre);
  tune->beats = tune->bar / tune->beat;
  tune->count = 0;

  const cq_heard* last = NULL;
  for (size_t next = 0; next < count;) {
    const cq_heard* top = take_top(notes, count, &next);
    if (!top) {
      continue;
    }
    const cq_ticks gap = last ? top->note.onset - last->note.onset : 0;
    const int32_t at = cq_tune_place(tune, gap, top->note.in_bar);
    tune->tones[tune->count++] = (cq_tune_tone){
        at, top->note.length, (int16_t)(top - notes), top->note.pitch, top->phrase_start, top->own};
    abridge(tune, CQ_MIN(CQ_MOST_HEARD_BARS, CQ_MOST_HEARD_BEATS / tune->beats));
    for (int bars = CQ_MOST_HEARD_BARS; bars > 0 && tune->count == CQ_MOST_HEARD; --bars) {
      abridge(tune, bars);
    }
    tune->count -= tune->count == CQ_MOST_HEARD;
    last = top;
  }
}
