#include "perception/chords/chord_finder.h"

#include "consequent/base.h"

typedef struct {
  cq_chord chord;
  float fit;
} guess;

void cq_chord_finder_init(cq_chord_finder* finder)
{
  *finder = (cq_chord_finder){0};
}

// The chord whose tones fill most of a stretch of the bar, and leave least out.
static guess best_chord(cq_chord_finder* finder, cq_ticks from, cq_ticks to)
{
  static const cq_quality tried[] = {CQ_CHORD_MAJ,  CQ_CHORD_MIN,  CQ_CHORD_7,
                                     CQ_CHORD_MIN7, CQ_CHORD_MAJ7, CQ_CHORD_HDIM7};
  float sound[12] = {0};
  int lowest = CQ_PITCHES;
  bool single_line = true;
  cq_ticks free_from = INT64_MIN;
  for (int pitch = CQ_PITCHES; pitch-- > 0;) {
    if (finder->ends[pitch] > from + CQ_QUARTER / 2) {
      sound[pitch % 12] += (float)(CQ_MIN(finder->ends[pitch], to) - from);
      lowest = pitch;
    }
  }
  for (uint32_t i = finder->queue.settled; i != finder->queue.heard; ++i) {
    const cq_note* note = &cq_heard_queue_at(&finder->queue, i)->note;
    const cq_ticks sounds = CQ_MIN(cq_note_end(note), to) - CQ_MAX(note->onset, from);
    if (!cq_note_is_drum(note) && sounds > (note->onset < from ? CQ_QUARTER / 2 : 0)) {
      sound[note->pitch % 12] += (float)(sounds + CQ_QUARTER / 4);
      lowest = CQ_MIN(lowest, note->pitch);
      single_line &= note->onset >= free_from;
      free_from = note->onset + note->length / 2 + 1;
    }
  }
  float total = 0.0F;
  unsigned played = 0;
  for (unsigned i = 0; i < 12; ++i) {
    total += sound[i];
    played |= (unsigned)(sound[i] > 0) << i;
  }
  guess best = {0};
  for (int root = 0; played && root < 12; ++root) {
    for (size_t i = 0; i < CQ_COUNT(tried); ++i) {
      cq_chord chord = cq_chord_of(root, tried[i]);
      float fit = (root == lowest % 12 ? 0.2F : 0.0F) + (i < 2 ? 0.08F : 0.0F) -
                  0.1F * (float)__builtin_popcount(chord.tones & ~played);
      for (unsigned tones = chord.tones; tones; tones &= tones - 1) {
        fit += sound[__builtin_ctz(tones)] / total;
      }
      if (fit > best.fit) {
        chord.bass =
            !single_line && cq_chord_holds(chord, lowest) ? (uint8_t)(lowest % 12) : chord.root;
        chord.tones &= (uint16_t)played;
        chord.implied = single_line;
        best = (guess){chord, fit};
      }
    }
  }
  return best;
}

// Gives all waiting notes, which share a bar, one chord or two.
static void settle(cq_chord_finder* finder)
{
  static const float cost_of_change = 0.06F;
  cq_heard_queue* queue = &finder->queue;
  if (queue->settled == queue->heard) {
    return;
  }
  const cq_note* first = &cq_heard_queue_at(queue, queue->settled)->note;
  const cq_ticks start = first->onset - first->in_bar;
  const int32_t bar = cq_metre_bar(first->metre);
  const int32_t half = (int32_t)cq_ceil_to(bar / 2, cq_metre_chord_step(first->metre));
  const guess whole = best_chord(finder, start, start + bar);
  const guess halves[2] = {best_chord(finder, start, start + half),
                           best_chord(finder, start + half, start + bar)};
  const bool split = (halves[0].fit + halves[1].fit) / 2 > whole.fit + cost_of_change &&
                     !cq_chord_equals(halves[0].chord, halves[1].chord);
  for (; queue->settled != queue->heard; ++queue->settled) {
    cq_heard* heard = cq_heard_queue_at(queue, queue->settled);
    if (!cq_note_is_drum(&heard->note)) {
      const bool second = split && heard->note.in_bar >= half;
      heard->chord = split ? halves[second].chord : whole.chord;
      heard->in_chord = heard->chord.quality ? heard->note.in_bar - (second ? half : 0) : 0;
      finder->ends[heard->note.pitch] = cq_note_end(&heard->note);
    }
  }
}

void cq_chord_finder_hear(cq_chord_finder* finder, const cq_heard* heard)
{
  cq_heard_queue* queue = &finder->queue;
  const cq_note* first = &cq_heard_queue_at(queue, queue->settled)->note;
  if (queue->heard - queue->settled == CQ_HEARD_QUEUE_SIZE - 1 ||
      first->onset - first->in_bar != heard->note.onset - heard->note.in_bar ||
      !cq_metre_equals(first->metre, heard->note.metre)) {
    settle(finder);
  }
  cq_heard_queue_push(queue, heard);
}

void cq_chord_finder_flush(cq_chord_finder* finder)
{
  settle(finder);
}

bool cq_chord_finder_next(cq_chord_finder* finder, cq_heard* heard)
{
  return cq_heard_queue_next(&finder->queue, heard);
}
