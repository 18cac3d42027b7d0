#include "consequent/motifs.h"

#include "consequent/base.h"
#include "motifs/spelling.h"

#include <stdlib.h>

enum {
  SHORTEST_REST = CQ_QUARTER / 8,
  ALWAYS_A_REST = CQ_QUARTER / 2,
  REST_SHARE = 4, // A shorter silence is a rest if it takes a quarter of the time to the next note
};

static int compare_notes(const void* one, const void* other)
{
  const cq_written* a = one;
  const cq_written* b = other;
  return CQ_ORDER(a->onset - b->onset, a->pitch - b->pitch, b->voice - a->voice,
                  (int64_t)a->tag - b->tag);
}

cq_score cq_score_of_written(cq_written* notes, size_t count)
{
  const cq_written* above[CQ_MOST_VOICES] = {0};
  qsort(notes, count, sizeof *notes, compare_notes);
  for (size_t i = count; i--;) {
    const cq_written* last = above[notes[i].voice];
    notes[i].depth = last && last->onset == notes[i].onset ? last->depth + 1 : 0;
    above[notes[i].voice] = &notes[i];
  }
  return (cq_score){notes, count};
}

// `room` is the time until the voice's next note.
static int32_t written_length(cq_ticks held, cq_ticks room)
{
  const cq_ticks silence = room - held;
  if (silence < SHORTEST_REST || (silence < ALWAYS_A_REST && silence * REST_SHARE < room)) {
    return (int32_t)room;
  }
  const cq_ticks grid = held % (CQ_QUARTER / 6) ? CQ_QUARTER / 8 : CQ_QUARTER / 6;
  return (int32_t)CQ_MIN(room, CQ_MAX(cq_floor_to(held + grid / 2, grid), grid));
}

cq_score cq_score_of_heard(const cq_heard* heard, size_t count, cq_written* notes)
{
  size_t kept = 0;
  for (const cq_heard* at = heard; at < heard + count; ++at) {
    if (!cq_note_is_drum(&at->note)) {
      notes[kept++] = (cq_written){.onset = at->note.onset,
                                   .deviation = at->note.deviation,
                                   .length = at->note.length,
                                   .tag = at->tag,
                                   .pitch = at->note.pitch,
                                   .voice = at->voice,
                                   .fermata = at->phrase_start}; // Moved to the note before, below
    }
  }
  const cq_score score = cq_score_of_written(notes, kept);
  struct {
    cq_ticks onset;
    bool heard;
    bool opens;
  } chord[CQ_MOST_VOICES] = {0}, next[CQ_MOST_VOICES] = {0};
  for (size_t i = kept; i--;) {
    cq_written* note = &notes[i];
    const size_t voice = note->voice;
    if (!note->depth) {
      next[voice] = chord[voice];
      chord[voice].onset = note->onset;
      chord[voice].heard = true;
      chord[voice].opens = note->fermata;
    }
    note->fermata = next[voice].opens;
    note->length = written_length(note->length, next[voice].heard ? next[voice].onset - note->onset
                                                                  : 2 * CQ_LONGEST_NOTE);
  }
  cq_spell(notes, kept);
  return score;
}
