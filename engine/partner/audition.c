#include "engine/partner/audition.h"

#include "engine/partner/grid.h"
#include "engine/support/array.h"

#include <string.h>

// A control that is being turned has the coming phrase composed again no more often than this.
static const double steering_gap_seconds = 0.1003;

static void move_phrase(cq_phrase* phrase, const cq_grid* grid, cq_ticks by)
{
  phrase->end += by;
  for (size_t i = 0; i < phrase->count; ++i) {
    cq_note* note = &phrase->notes[i].note;
    note->onset += by;
    note->in_bar = cq_grid_in_bar(grid, note->onset);
    note->metre = grid->metre;
    note->tempo = grid->tempo;
  }
}

// Plays the present phrase from its top, at the same place in the bar, no sooner than `earliest`.
static void replay(cq_performer* performer, cq_grid grid, cq_ticks earliest)
{
  cq_turn* turn = &performer->turn;
  const cq_note* first = &performer->phrase.notes[0].note;
  const cq_ticks bar = cq_metre_bar(grid.metre);
  const cq_ticks entry = cq_grid_next(&grid, earliest - first->in_bar, bar) + first->in_bar;
  const cq_ticks by = entry - first->onset;
  move_phrase(&performer->phrase, &grid, by);
  for (size_t i = 0; i < performer->alternatives.count; ++i) {
    move_phrase(&performer->alternatives.phrases[i], &grid, by);
  }
  turn->state = CQ_TURN_TAKEN;
  turn->grid = grid;
  turn->start = turn->latest_entry = entry;
  turn->left = 0;
  turn->steadfast = cq_stage_is_on(performer->stage, CQ_CONTROL_HOLD);
  performer->resting = false;
  cq_performer_cue(performer, entry);
}

static void replay_soon(cq_performer* performer)
{
  if (performer->turn.state == CQ_TURN_TAKEN) {
    cq_performer_withdraw(performer);
  }
  const cq_grid grid = cq_ear_unsettled(performer->ear, performer->stage->now).grid;
  replay(performer, grid, cq_performer_next_line(performer, &grid, 0.0, 1));
}

static bool bring_back(cq_performer* performer, int number)
{
  const cq_answer* answer =
      cq_answers_sounded(&performer->answers, number, performer->stage->now.ticks);
  if (!answer) {
    return false;
  }
  // Withdrawing may cut the newest answer short, or drop it.
  cq_phrase* phrase = &performer->phrase;
  const uint64_t id = answer->id;
  memcpy(phrase->notes, answer->notes, answer->count * sizeof(cq_heard));
  phrase->count = answer->count;
  phrase->end = answer->end;
  if (performer->turn.state == CQ_TURN_TAKEN) {
    cq_performer_withdraw(performer);
  }
  performer->alternatives.count = 0;
  performer->turn.id = id;
  performer->turn.repeat = true;
  return true;
}

// Where a change can take effect: our first note on or after the next beat, or else CQ_NEVER.
static cq_ticks next_opening(const cq_performer* performer)
{
  const cq_turn* turn = &performer->turn;
  if (turn->state == CQ_TURN_NONE) {
    return CQ_NEVER;
  }
  if (cq_performer_next_line(performer, &turn->grid, 0.0, 1) <= turn->start) {
    return turn->start;
  }
  const cq_ticks beat =
      cq_performer_next_line(performer, &turn->grid, 0.0, cq_metre_beat(turn->grid.metre));
  for (size_t i = 0; i < performer->phrase.count && turn->state == CQ_TURN_TAKEN; ++i) {
    if (performer->phrase.notes[i].note.onset >= beat) {
      return performer->phrase.notes[i].note.onset;
    }
  }
  return CQ_NEVER;
}

// The present phrase has new notes. If it is over and nothing is to follow, `show` plays it again.
static void change_over(cq_performer* performer, cq_ticks from, bool show)
{
  cq_turn* turn = &performer->turn;
  const bool goes_on =
      turn->state == CQ_TURN_TAKEN && (turn->left || turn->ending == CQ_ENDING_FREE ||
                                       cq_stage_is_on(performer->stage, CQ_CONTROL_HOLD));
  if (turn->repeat || from == CQ_NEVER) {
    turn->id = ++performer->last_id;
    turn->repeat = false;
  }
  if (from != CQ_NEVER) {
    cq_performer_cue(performer, from);
  } else if (show && !goes_on && cq_stage_is_on(performer->stage, CQ_CONTROL_GENERATE)) {
    replay_soon(performer);
  }
}

static void revise(cq_performer* performer, cq_revision revision)
{
  const cq_turn* turn = &performer->turn;
  const cq_ticks from = next_opening(performer);
  const bool loops = cq_stage_is_on(performer->stage, CQ_CONTROL_HOLD);
  const bool whole = from == CQ_NEVER || (loops && revision != CQ_REVISE_TO_FIT);
  cq_phrase revised;
  cq_muse_revise(performer->muse, turn, &performer->phrase, revision, whole ? turn->start : from,
                 &revised);
  if (revised.count) {
    performer->phrase = revised;
    change_over(performer, from, revision != CQ_REVISE_TO_FIT);
  }
}

static void steer(cq_performer* performer, cq_wishes* wishes)
{
  const cq_turn* turn = &performer->turn;
  const cq_ticks from = next_opening(performer);
  const double now = performer->stage->now.seconds;
  const bool waits =
      from == turn->start && !turn->repeat && !cq_stage_is_on(performer->stage, CQ_CONTROL_HOLD);
  if (waits || wishes->refit) {
    // A phrase that sounds is fitted as late as can be, to the chord as it is by then.
    const bool urgent =
        from != CQ_NEVER &&
        cq_performer_is_time_for(performer, cq_performer_seconds_at(performer, &turn->grid, from));
    const double allowed = wishes->steered_seconds + steering_gap_seconds;
    if (!urgent && now < allowed) {
      cq_performer_wake_at(performer, allowed);
      return;
    }
    if (!urgent && !waits && from != CQ_NEVER) {
      return;
    }
    wishes->steered_seconds = now;
    if (waits) {
      cq_performer_play(performer, *turn);
    } else {
      revise(performer, CQ_REVISE_TO_FIT);
    }
  }
  wishes->steered = wishes->refit = false;
}

void cq_audition_grant(cq_performer* performer, cq_wishes* wishes)
{
  const bool present = performer->phrase.count > 0;
  if (present && (wishes->steered || wishes->refit)) {
    steer(performer, wishes);
  } else {
    wishes->steered = wishes->refit = false;
  }
  if (wishes->alternative && wishes->alternative <= performer->alternatives.count) {
    const cq_ticks from = next_opening(performer);
    performer->chosen = wishes->alternative - 1;
    performer->phrase = performer->alternatives.phrases[performer->chosen];
    change_over(performer, from, true);
  }
  if (present && wishes->new_pitches) {
    revise(performer, CQ_REVISE_PITCHES);
  }
  if (present && wishes->new_rhythm) {
    revise(performer, CQ_REVISE_RHYTHM);
  }
  if (cq_stage_is_on(performer->stage, CQ_CONTROL_GENERATE) &&
      (wishes->again == CQ_PRESENT_ANSWER ? present : bring_back(performer, wishes->again))) {
    replay_soon(performer);
  }
  wishes->alternative = 0;
  wishes->again = 0;
  wishes->new_pitches = wishes->new_rhythm = false;
}

bool cq_audition_hold(cq_performer* performer)
{
  cq_turn* turn = &performer->turn;
  cq_phrase* phrase = &performer->phrase;
  if (turn->state != CQ_TURN_TAKEN) {
    const cq_answer* last = cq_answers_sounded(&performer->answers, 1, performer->stage->now.ticks);
    if (!last) {
      return false;
    }
    if (last->id == turn->id && phrase->count) {
      turn->repeat = true;
    } else {
      bring_back(performer, 1);
    }
    replay_soon(performer);
  } else if (!turn->steadfast) {
    turn->steadfast = true;
    cq_performer_cue(performer,
                     CQ_MAX(turn->start, cq_performer_next_line(performer, &turn->grid, 0.0, 1)));
  }

  // The loop is as many whole bars as the notes need, give or take a last note that rings on.
  cq_ticks needed = phrase->notes[phrase->count - 1].note.onset + 1;
  for (size_t i = 0; i < phrase->count; ++i) {
    const cq_ticks end = CQ_MIN(cq_note_end(&phrase->notes[i].note), phrase->end);
    needed = CQ_MAX(needed, end - cq_metre_beat(turn->grid.metre) / 2);
  }
  const cq_ticks entry = phrase->notes[0].note.onset;
  const cq_ticks again = entry + cq_ceil_to(needed - entry, cq_metre_bar(turn->grid.metre));
  if (cq_performer_is_time_for(performer, cq_performer_seconds_at(performer, &turn->grid, again))) {
    turn->repeat = true;
    replay(performer, turn->grid,
           CQ_MAX(again, cq_performer_next_line(performer, &turn->grid, 0.0, 1)));
  }
  return true;
}
