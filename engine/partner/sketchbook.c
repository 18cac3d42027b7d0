#include "partner/parts.h"

#include "consequent/base.h"
#include "partner/grid.h"

#include <stdlib.h>

enum {
  SKETCH_VELOCITY = 80,
  SKETCH_GAP = CQ_SKETCH_STEP / 8, // So that a repeated note is struck anew
};

void cq_partner_place(cq_partner* partner, uint8_t number, cq_placed_note note)
{
  partner->sketch.count = CQ_MIN(number, CQ_MOST_PLACED_NOTES);
  if (number) {
    partner->sketch.notes[partner->sketch.count - 1] = note;
  }
}

static int compare_notes(const void* left, const void* right)
{
  const cq_note* a = left;
  const cq_note* b = right;
  if (a->onset != b->onset) {
    return a->onset < b->onset ? -1 : 1;
  }
  return a->pitch != b->pitch ? a->pitch - b->pitch : a->length - b->length;
}

static size_t write_down(const cq_placed_notes* sketch, const cq_grid* grid, cq_note* notes)
{
  size_t count = 0;
  for (const cq_placed_note* placed = sketch->notes; placed < sketch->notes + sketch->count;
       ++placed) {
    const int32_t onset = placed->step * CQ_SKETCH_STEP;
    if (placed->steps && placed->pitch < CQ_PITCHES) {
      notes[count++] = (cq_note){.onset = onset,
                                 .length = placed->steps * CQ_SKETCH_STEP - SKETCH_GAP,
                                 .in_bar = onset % cq_metre_bar(grid->metre),
                                 .tempo = grid->tempo,
                                 .metre = grid->metre,
                                 .pitch = placed->pitch,
                                 .velocity = SKETCH_VELOCITY};
    }
  }
  qsort(notes, count, sizeof(cq_note), compare_notes);
  return count;
}

// The sketch is the player's music, so it is cued apart from our phrases, and is none of them.
static void cue_sketch(cq_performer* performer, const cq_grid* grid, cq_take take, cq_ticks start,
                       cq_ticks end)
{
  cq_cue* cue = &performer->cue;
  cue->made_seconds = performer->stage->now.seconds;
  cue->yields_from = performer->stage->now.ticks;
  cue->start = cq_grid_to_clock(grid, start);
  cue->end = cq_grid_to_clock(grid, end);
  cue->count = take.count;
  for (size_t i = 0; i < take.count; ++i) {
    const cq_note* note = &take.notes[i];
    const cq_ticks onset = cq_grid_to_clock(grid, start + note->onset);
    const cq_ticks length = cq_grid_to_clock(grid, start + cq_note_end(note)) - onset;
    cue->notes[i] = (cq_cue_note){.onset = onset,
                                  .length = (int32_t)length,
                                  .channel = note->channel,
                                  .pitch = note->pitch,
                                  .velocity = note->velocity};
  }
  performer->sink(performer->handle, cue);
}

void cq_partner_play_sketch(cq_partner* partner)
{
  const cq_stage* stage = &partner->stage;
  cq_performer* performer = &partner->turns.performer;
  const cq_grid grid = cq_ear_unsettled(partner->ear, stage->now).grid;
  cq_note notes[CQ_MOST_PLACED_NOTES];
  const cq_take take = {.notes = notes, .count = write_down(&partner->sketch, &grid, notes)};
  if (!take.count || !cq_stage_is_on(stage, CQ_CONTROL_ENABLED) ||
      !cq_stage_is_on(stage, CQ_CONTROL_GENERATE)) {
    return;
  }
  if (performer->turn.state != CQ_TURN_NONE) {
    cq_performer_withdraw(performer);
  }
  const cq_ticks bar = cq_metre_bar(grid.metre);
  const cq_ticks start = cq_performer_next_line(performer, &grid, 0.0, bar);
  cq_ticks length = 0;
  for (size_t i = 0; i < take.count; ++i) {
    length = CQ_MAX(length, cq_ceil_to(cq_note_end(&notes[i]), cq_metre_beat(grid.metre)));
  }
  cq_ear_flush(partner->ear, stage->now);
  cq_ear_forget(partner->ear);
  cq_ear_recall(partner->ear, take, start + cq_floor_to(notes[take.count - 1].onset, bar) + bar);
  cue_sketch(performer, &grid, take, start, start + length);
  cq_turns_ask(&partner->turns, 0);
  partner->turns.asked_from = cq_grid_to_clock(&grid, start + length);
}
