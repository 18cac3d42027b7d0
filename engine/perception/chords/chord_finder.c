#include "perception/chords/chord_finder.h"

#include "consequent/base.h"

enum {
  STEPS_AHEAD = 2, // Of the next bar, before a bar is decided
  // The ring of steps must hold those that are undecided, one before them and the latest two.
  MOST_UNDECIDED = CQ_KEPT_STEPS - 3,
};

// Whether the oldest waiting note, which comes just before a chord, is a part of that chord: it is
// tied over into it, or struck in a chord that fits the new harmony better than the old.
static bool anticipates(cq_chord_finder* finder, const cq_timed_chord* next, int32_t step,
                        int balance)
{
  const cq_note* note = &cq_heard_queue_at(&finder->queue, finder->queue.settled)->note;
  const bool fits = cq_chord_holds(next->chord, note->pitch);
  const bool tied = note->onset + note->length > next->start + step / 4;
  return next->start == finder->last.end && !cq_chord_equals(next->chord, finder->last.chord) &&
         (fits ? tied || balance > 0
               : balance > 0 && !cq_chord_holds(finder->last.chord, note->pitch));
}

// Counts how many more of the notes at the oldest waiting onset fit the next chord than fit the
// last. A single note may only be leading to the next chord, so it gives 0.
static int balance_of_onset(cq_chord_finder* finder, cq_chord next)
{
  cq_heard_queue* queue = &finder->queue;
  const cq_ticks onset = cq_heard_queue_at(queue, queue->settled)->note.onset;
  int balance = 0;
  int fitting = 0;
  for (uint32_t i = queue->settled;
       i != queue->heard && cq_heard_queue_at(queue, i)->note.onset == onset; ++i) {
    const cq_note* note = &cq_heard_queue_at(queue, i)->note;
    if (!cq_note_is_drum(note)) {
      const bool fits = cq_chord_holds(next, note->pitch);
      fitting += fits;
      balance += fits - cq_chord_holds(finder->last.chord, note->pitch);
    }
  }
  return fitting > 1 ? balance : 0;
}

// Settles the notes before `until`. Those before `next` starts are the last chord's, or anticipate.
static void settle(cq_chord_finder* finder, const cq_timed_chord* next, cq_ticks until)
{
  cq_heard_queue* queue = &finder->queue;
  cq_ticks onset = INT64_MIN;
  int balance = 0;
  for (; queue->settled != queue->heard; ++queue->settled) {
    cq_heard* heard = cq_heard_queue_at(queue, queue->settled);
    const cq_note* note = &heard->note;
    if (cq_note_is_drum(note)) {
      continue;
    }
    if (note->onset >= until) {
      break;
    }
    const bool early = note->onset < next->start;
    balance = early && note->onset != onset ? balance_of_onset(finder, next->chord) : balance;
    onset = note->onset;
    const int32_t step = cq_metre_chord_step(note->metre);
    const cq_timed_chord* own =
        early && !anticipates(finder, next, step, balance) ? &finder->last : next;
    // The bar lines may have moved since, so the start is put on the note's own grid.
    const cq_ticks start = cq_floor_to(own->start - (note->onset - note->in_bar) + step / 2, step);
    heard->chord = own->chord;
    heard->in_chord = note->in_bar - (int32_t)CQ_CLAMP(start, 0, cq_metre_bar(note->metre));
  }
}

// Decides the chords before a step, and settles their notes but for any that may be anticipations.
static void decide(cq_chord_finder* finder, uint32_t end)
{
  cq_labelled_span spans[CQ_KEPT_STEPS];
  for (int i = cq_chord_search_decide(&finder->search, &finder->steps, end, spans); i--;) {
    const cq_labelled_span* each = &spans[i];
    cq_span span;
    cq_span_of_steps(&span, &finder->steps, each->first, each->end);
    const cq_step* first = cq_steps_at(&finder->steps, each->first);
    const cq_step* last = cq_steps_at(&finder->steps, each->end - 1);
    cq_timed_chord next = {cq_chord_as_played(cq_label_chord(each->label), &span), first->start,
                           last->start + last->length};
    if (!first->starts_bar && cq_chord_equals(next.chord, finder->last.chord)) {
      next.start = finder->last.start;
    }
    const cq_ticks following = cq_steps_at(&finder->steps, each->end)->start;
    settle(finder, &next, CQ_MIN(next.end - last->length / 2, following));
    finder->last = next;
  }
}

// Decides the bars that the search has gone well beyond.
static void decide_bars(cq_chord_finder* finder)
{
  const cq_chord_search* search = &finder->search;
  for (uint32_t step = search->reached; step > search->decided; --step) {
    if (cq_steps_at(&finder->steps, step)->starts_bar && search->reached - step >= STEPS_AHEAD) {
      decide(finder, step);
      return;
    }
  }
}

// Extends the search to the latest step that will not change any more, if a chord may start there.
static void follow_steps(cq_chord_finder* finder)
{
  const uint32_t step = CQ_MAX(finder->steps.count, 2) - 2;
  if (step > finder->search.reached && cq_steps_at(&finder->steps, step)->may_change) {
    cq_chord_search_extend(&finder->search, &finder->steps, step);
    decide_bars(finder);
  }
  if (step >= finder->search.decided + MOST_UNDECIDED) {
    decide(finder, finder->search.reached);
  }
}

void cq_chord_finder_hear(cq_chord_finder* finder, const cq_heard* heard)
{
  cq_heard_queue* queue = &finder->queue;
  const cq_note* note = &heard->note;
  cq_heard_queue_push(queue, heard);
  // After a flush, the rest of the notes in the last chord's time are simply given that chord.
  bool added =
      cq_note_is_drum(note) || (finder->steps.count > 0 && note->onset < finder->last.end &&
                                finder->search.decided + 1 == finder->steps.count);
  while (!added) {
    added = cq_steps_hear(&finder->steps, note);
    follow_steps(finder);
  }
  settle(finder, &finder->last, INT64_MIN);
  if (cq_heard_queue_is_full(queue)) {
    decide(finder, finder->search.reached);
    settle(finder, &finder->last, finder->last.end);
  }
  if (cq_heard_queue_is_full(queue)) {
    cq_chord_finder_flush(finder);
  }
}

void cq_chord_finder_flush(cq_chord_finder* finder)
{
  const cq_step* open = cq_steps_at(&finder->steps, finder->steps.count - 1);
  if (finder->steps.count > 0 &&
      (finder->search.decided + 1 < finder->steps.count || open->notes > 0)) {
    for (bool lasts = true; lasts;) {
      lasts = cq_steps_go_on(&finder->steps);
      follow_steps(finder);
    }
    cq_chord_search_extend(&finder->search, &finder->steps, finder->steps.count - 1);
    decide(finder, finder->search.reached);
  }
  settle(finder, &finder->last, INT64_MAX);
}
