#include "memory/habits/tune.h"

#include "consequent/base.h"

enum {
  OPENING_BARS = 16, // Kept of long music, since themes come first
  FAR_BELOW = 9,     // Semitones under the line's register at which a note belongs to another part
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

// Whether more than a stray few notes are struck together or over one another.
static bool has_parts(const cq_heard* notes, size_t count)
{
  size_t overlaps = 0;
  size_t pitched = 0;
  cq_ticks sounding = INT64_MIN;
  for (size_t i = 0; i < count; ++i) {
    const cq_note* note = &notes[i].note;
    if (!cq_note_is_drum(note)) {
      overlaps += note->onset + note->length * 3 / 4 < sounding;
      sounding = CQ_MAX(sounding, note->onset + note->length);
      ++pitched;
    }
  }
  return overlaps * 6 > pitched;
}

// The highest pitched note of the onset at `*next`, which moves on to the onset after.
static const cq_heard* take_top(const cq_heard* notes, size_t count, size_t* next)
{
  const cq_heard* top = NULL;
  for (const cq_ticks onset = notes[*next].note.onset;
       *next < count && notes[*next].note.onset == onset; ++*next) {
    const cq_heard* heard = &notes[*next];
    if (!cq_note_is_drum(&heard->note) && (!top || heard->note.pitch >= top->note.pitch)) {
      top = heard;
    }
  }
  return top;
}

// The pitch that the highest eighth of the onsets reach, among the 32 around a note.
static int upper_register(const cq_heard* notes, size_t count, size_t around)
{
  uint8_t tops[CQ_PITCHES] = {0};
  int total = 0;
  for (size_t i = around > 32 ? around - 32 : 0; i < count && total < 32;) {
    const cq_heard* top = take_top(notes, count, &i);
    if (top) {
      ++tops[top->note.pitch];
      ++total;
    }
  }
  int pitch = CQ_PITCHES - 1;
  for (int seen = tops[pitch]; 8 * seen < total; seen += tops[pitch]) {
    --pitch;
  }
  return pitch;
}

static bool accompanies(const cq_heard* notes, size_t count, const cq_heard* top,
                        const cq_heard* last)
{
  const cq_note* note = &top->note;
  const int drop = last ? last->note.pitch - note->pitch : CQ_PITCHES;
  const cq_ticks held = last ? last->note.onset + last->note.length - note->onset : 0;
  if (drop > 0 && held > CQ_MIN(note->length, CQ_QUARTER) / 2) {
    return true;
  }
  const bool apart = drop > 12 || (drop > 4 && top->voice != last->voice);
  return apart && note->pitch + FAR_BELOW < upper_register(notes, count, (size_t)(top - notes));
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
  const bool parts = has_parts(notes, count);
  const cq_heard* last = NULL;
  for (size_t next = 0; next < count;) {
    const cq_heard* top = take_top(notes, count, &next);
    if (!top || (parts && accompanies(notes, count, top, last))) {
      continue;
    }
    const cq_ticks gap = last ? top->note.onset - last->note.onset : 0;
    const int32_t at = cq_tune_place(tune, gap, top->note.in_bar);
    tune->tones[tune->count++] = (cq_tune_tone){
        at, top->note.length, (int16_t)(top - notes), top->note.pitch, top->phrase_start, top->own};
    abridge(tune, CQ_MIN(CQ_MOST_HEARD_BARS, CQ_MOST_HEARD_BEATS / tune->beats));
    last = top;
  }
}
