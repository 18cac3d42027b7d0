#include "engine/partner/turns.h"

#include "engine/partner/grid.h"
#include "engine/support/array.h"

// These times are odd so that music never falls exactly on them: rounding could then tip an export
// one way and playback the other.

// Events at one frame are all heard before anything is decided.
static const double moment_seconds = 0.00101;

// How long before its start a cue is made at the latest. The excess allows for a rising tempo.
static const double notice_seconds = CQ_LEAD_SECONDS + 0.0113;

// How much sooner than that we aim to be.
static const double spare_seconds = 0.0171;

// An answer is prepared once the keys have been up this long, so it shows before it sounds.
static const double settle_seconds = 0.2371;

// Hands are this early or late without meaning to be.
static const double human_seconds = 0.0613;

// Ticks by which a release on the beat may round past it.
enum {
  ROUNDING = 4
};

static void wake_at(cq_turns* turns, double seconds)
{
  turns->due_seconds = CQ_MIN(turns->due_seconds, seconds);
}

void cq_turns_wake(cq_turns* turns)
{
  wake_at(turns, turns->stage->now.seconds + moment_seconds);
}

static cq_mode mode(const cq_turns* turns)
{
  return (cq_mode)cq_stage_choice(turns->stage, CQ_CONTROL_MODE);
}

static double seconds_at(const cq_turns* turns, const cq_grid* grid, cq_ticks ticks)
{
  return cq_stage_seconds(turns->stage, cq_grid_to_clock(grid, ticks));
}

// The first line of the grid that is at or after `seconds`, and that a cue can still be ready for.
static cq_ticks next_line(const cq_turns* turns, const cq_grid* grid, double seconds, cq_ticks step)
{
  const cq_stage* stage = turns->stage;
  const double earliest = CQ_MAX(seconds, stage->now.seconds + notice_seconds);
  const cq_ticks ticks = cq_grid_from_clock(grid, cq_stage_clock(stage, earliest));
  return cq_grid_next(grid, ticks - ROUNDING, step);
}

// Whether it is time to prepare what starts then. If not, we will be woken when it is.
static bool is_time_for(cq_turns* turns, double start_seconds)
{
  const double due = start_seconds - notice_seconds - spare_seconds;
  if (due <= turns->stage->now.seconds + moment_seconds) {
    return true;
  }
  wake_at(turns, due);
  return false;
}

static void drop_turn(cq_turns* turns)
{
  if (turns->turn.state == CQ_TURN_TAKEN) {
    cq_ear_cut_own(turns->ear, cq_grid_from_clock(&turns->turn.grid, turns->stage->now.ticks));
  }
  turns->turn.state = CQ_TURN_NONE;
}

void cq_turns_key_down(cq_turns* turns)
{
  if (turns->stage->now.ticks >= turns->turn.yields_from) {
    drop_turn(turns);
  }
  turns->resting = false;
  turns->unanswered = true;
  turns->asked = false;
  cq_turns_wake(turns);
}

void cq_turns_interrupt(cq_turns* turns)
{
  const cq_turn* turn = &turns->turn;
  // An answer that never began is still owed.
  turns->unanswered |= turn->state == CQ_TURN_TAKEN && turn->role == CQ_ROLE_ANSWER &&
                       mode(turns) == CQ_MODE_ANSWER &&
                       turns->stage->now.ticks < cq_grid_to_clock(&turn->grid, turn->start);
  drop_turn(turns);
  cq_turns_wake(turns);
}

void cq_turns_generate_on(cq_turns* turns)
{
  cq_turn* turn = &turns->turn;
  if (turn->state == CQ_TURN_STANDBY &&
      turns->stage->now.seconds <=
          seconds_at(turns, &turn->grid, turn->start) + CQ_ON_TIME_SECONDS) {
    turn->state = CQ_TURN_TAKEN;
    turns->unanswered = false;
    cq_ear_hear_own(turns->ear, &turns->phrase);
  }
  cq_turns_wake(turns);
}

void cq_turns_ask(cq_turns* turns, cq_ticks delay)
{
  turns->asked = true;
  turns->asked_from = turns->stage->now.ticks;
  turns->asked_delay = delay;
  cq_turns_wake(turns);
}

static void send(cq_turns* turns)
{
  if (turns->turn.state == CQ_TURN_TAKEN) {
    turns->unanswered = false;
    cq_ear_cut_own(turns->ear, turns->turn.start);
    cq_ear_hear_own(turns->ear, &turns->phrase);
  }
  turns->send(turns->handle, &turns->turn, &turns->phrase);
  cq_turns_wake(turns);
}

// Plays the first phrase of a turn that lasts `turn.length`.
static void play(cq_turns* turns, cq_turn turn, const cq_unsettled* unsettled)
{
  const cq_ticks most = CQ_MOST_PHRASE_BARS * (cq_ticks)cq_metre_bar(turn.grid.metre);
  if (turn.length > most) {
    // The last part must be long enough to close in.
    const cq_ticks part = 2 * turn.length >= 3 * most ? most : most / 2;
    turn.left = turn.length - part;
    turn.length = part;
  }
  turn.yields_from = turns->stage->now.ticks;
  if (turn.state == CQ_TURN_STANDBY) {
    turn.yields_from =
        cq_stage_clock(turns->stage, seconds_at(turns, &turn.grid, turn.start) - human_seconds);
  }
  turns->compose(turns->handle, &turn, unsettled, &turns->phrase);
  turns->turn = turn;
  if (!turns->phrase.count) {
    drop_turn(turns);
    return;
  }
  if (turn.left) {
    turns->turn.left += turn.start + turn.length - turns->phrase.end;
  }
  send(turns);
}

static cq_turn new_turn(const cq_turns* turns, const cq_grid* grid, cq_ticks start)
{
  const bool answers = mode(turns) == CQ_MODE_ANSWER;
  return (cq_turn){
      .state = CQ_TURN_TAKEN,
      .grid = *grid,
      .role = answers ? CQ_ROLE_ANSWER : CQ_ROLE_CONTINUE,
      .ending = answers ? CQ_ENDING_CLOSED : CQ_ENDING_FREE,
      .start = start,
      .latest_entry = start,
      .length =
          cq_stage_choice(turns->stage, CQ_CONTROL_BARS) * (cq_ticks)cq_metre_bar(grid->metre),
  };
}

static void answer(cq_turns* turns)
{
  const cq_stage* stage = turns->stage;
  const cq_moment lifted = stage->hands.lifted;
  const float pause = stage->controls[CQ_CONTROL_PAUSE];
  const cq_unsettled unsettled = cq_ear_unsettled(turns->ear, stage->now);
  const cq_grid* grid = &unsettled.grid;
  const cq_ticks beat = cq_metre_beat(grid->metre);
  const cq_ticks ended = cq_grid_from_clock(grid, lifted.ticks);
  const cq_ticks waited = ended + llroundf(pause * (float)beat);
  const cq_ticks start = next_line(turns, grid, seconds_at(turns, grid, waited), beat);

  const double settled = lifted.seconds + settle_seconds;
  if (stage->now.seconds < settled && !is_time_for(turns, seconds_at(turns, grid, start))) {
    wake_at(turns, settled);
    return;
  }
  cq_turn turn = new_turn(turns, grid, start);
  turn.latest_entry = CQ_MAX(start, ended + cq_metre_bar(grid->metre));
  play(turns, turn, &unsettled);
}

// In Continue mode: on the first beat after a silence that is more than the player's staccato.
static void resume(cq_turns* turns)
{
  const cq_hands* hands = &turns->stage->hands;
  const double clear =
      hands->has_played ? hands->lifted.seconds + cq_hands_gap_seconds(hands) + human_seconds : 0.0;
  if (!is_time_for(turns, clear)) {
    return;
  }
  const cq_unsettled unsettled = cq_ear_unsettled(turns->ear, turns->stage->now);
  const cq_grid* grid = &unsettled.grid;
  const cq_ticks start = next_line(turns, grid, clear, cq_metre_beat(grid->metre));
  if (is_time_for(turns, seconds_at(turns, grid, start))) {
    play(turns, new_turn(turns, grid, start), &unsettled);
  }
}

static void stand_by(cq_turns* turns)
{
  const cq_turn* last = &turns->turn;
  if (last->state == CQ_TURN_STANDBY) {
    // Kept for a beat, for a switch that comes late.
    const cq_ticks stale = last->start + cq_metre_beat(last->grid.metre);
    if (!is_time_for(turns, seconds_at(turns, &last->grid, stale))) {
      return;
    }
    drop_turn(turns);
  }
  const cq_unsettled unsettled = cq_ear_unsettled(turns->ear, turns->stage->now);
  const cq_grid* grid = &unsettled.grid;
  const cq_ticks start = next_line(turns, grid, 0.0, cq_metre_bar(grid->metre));
  if (is_time_for(turns, seconds_at(turns, grid, start))) {
    cq_turn turn = new_turn(turns, grid, start);
    turn.state = CQ_TURN_STANDBY;
    play(turns, turn, &unsettled);
  }
}

// Generate came on just after the bar line: the same phrase joins on the next beat, with the notes
// that would be sounding there, or else the last ones struck.
static void join_late(cq_turns* turns)
{
  cq_turn* turn = &turns->turn;
  cq_phrase* phrase = &turns->phrase;
  const cq_ticks beat = cq_metre_beat(turn->grid.metre);
  const cq_ticks start = next_line(turns, &turn->grid, 0.0, beat);
  size_t later = 0;
  while (later < phrase->count && phrase->notes[later].note.onset < start) {
    ++later;
  }
  if (turns->stage->hands.held || !later || later == phrase->count) {
    drop_turn(turns);
    return;
  }
  const cq_ticks last_struck = phrase->notes[later - 1].note.onset;
  const cq_ticks room = phrase->notes[later].note.onset - start;
  size_t count = 0;
  for (size_t i = 0; i < phrase->count; ++i) {
    cq_heard heard = phrase->notes[i];
    if (i < later) {
      const cq_ticks rest = cq_note_end(&heard.note) - start;
      if (rest < beat / 4 && (!room || heard.note.onset != last_struck)) {
        continue;
      }
      heard.note.onset = start;
      heard.note.in_bar = cq_grid_in_bar(&turn->grid, start);
      heard.note.deviation = 0;
      heard.note.length = (int32_t)(rest < beat / 4 ? room : rest);
    }
    phrase->notes[count++] = heard;
  }
  phrase->count = count;
  turn->state = CQ_TURN_TAKEN;
  turn->start = start;
  turn->yields_from = turns->stage->now.ticks;
  send(turns);
}

// The phrase no longer fits the bars: the rest of the turn is composed again, from the next beat.
static void follow_new_grid(cq_turns* turns)
{
  const cq_turn old = turns->turn;
  const cq_unsettled unsettled = cq_ear_unsettled(turns->ear, turns->stage->now);
  const cq_grid* grid = &unsettled.grid;
  const cq_ticks bar = cq_metre_bar(grid->metre);
  const cq_ticks moved = cq_grid_from_clock(grid, cq_grid_to_clock(&old.grid, old.grid.bar_line));
  if (cq_metre_equals(grid->metre, old.grid.metre) &&
      fabs(grid->stretch - old.grid.stretch) < 0.01 &&
      cq_grid_in_bar(grid, moved + ROUNDING) <= 2 * ROUNDING) {
    return;
  }
  const cq_ticks start = next_line(turns, grid, 0.0, cq_metre_beat(grid->metre));
  const cq_ticks end =
      cq_grid_from_clock(grid, cq_grid_to_clock(&old.grid, turns->phrase.end + old.left));
  if (old.state == CQ_TURN_STANDBY || (end <= start && old.ending == CQ_ENDING_FREE)) {
    // An empty cue takes the place of what was cued.
    turns->phrase.count = 0;
    turns->phrase.end = turns->turn.start = cq_grid_from_clock(&old.grid, turns->stage->now.ticks);
    turns->send(turns->handle, &turns->turn, &turns->phrase);
    drop_turn(turns);
  } else if (end > start) {
    cq_ear_cut_own(turns->ear, cq_grid_from_clock(&old.grid, cq_grid_to_clock(grid, start)));
    cq_turn turn = new_turn(turns, grid, start);
    turn.ending = old.ending;
    turn.length = cq_grid_next(grid, CQ_MAX(end - bar / 2, start + bar), bar) - start;
    if (cq_grid_to_clock(&old.grid, old.start) < turns->stage->now.ticks) {
      turn.role = CQ_ROLE_CONTINUE;
    }
    play(turns, turn, &unsettled);
  }
}

static void go_on(cq_turns* turns)
{
  const cq_turn* last = &turns->turn;
  const cq_ticks end = turns->phrase.end;
  const double end_seconds = seconds_at(turns, &last->grid, end);
  if (!last->left && last->ending != CQ_ENDING_FREE) {
    if (turns->stage->now.seconds >= end_seconds) {
      turns->turn.state = CQ_TURN_NONE;
    } else {
      wake_at(turns, end_seconds + moment_seconds);
    }
  } else if (is_time_for(turns, end_seconds - settle_seconds)) {
    cq_turn turn = new_turn(turns, &last->grid, end);
    turn.role = CQ_ROLE_CONTINUE;
    turn.ending = last->ending;
    turn.length = last->left ? last->left : turn.length;
    turn.latest_entry = end + cq_metre_beat(last->grid.metre);
    const cq_unsettled unsettled = cq_ear_unsettled(turns->ear, turns->stage->now);
    play(turns, turn, &unsettled);
  }
}

static void continue_as_asked(cq_turns* turns)
{
  const cq_unsettled unsettled = cq_ear_unsettled(turns->ear, turns->stage->now);
  cq_grid grid = unsettled.grid;
  // Lines this close take in every beat, in any metre, and undo the clock's rounding.
  const cq_ticks step = CQ_QUARTER / 48;
  const cq_ticks start =
      cq_grid_next(&grid, cq_grid_from_clock(&grid, turns->asked_from) - step / 2, step);
  grid.clock_bar_line += (double)turns->asked_delay;
  cq_turn turn = new_turn(turns, &grid, start);
  turn.role = CQ_ROLE_CONTINUE;
  turn.ending = CQ_ENDING_CLOSED;
  play(turns, turn, &unsettled);
}

void cq_turns_decide(cq_turns* turns)
{
  const cq_stage* stage = turns->stage;
  const bool generates = cq_stage_is_on(stage, CQ_CONTROL_GENERATE);
  const bool asked = turns->asked;
  const bool regrid = turns->regrid;
  turns->due_seconds = INFINITY;
  turns->asked = turns->regrid = false;
  if (!cq_stage_is_on(stage, CQ_CONTROL_ENABLED)) {
    return;
  }
  if (asked && generates) {
    continue_as_asked(turns);
    return;
  }
  if (regrid && turns->turn.state != CQ_TURN_NONE) {
    follow_new_grid(turns);
  }
  if (generates && turns->turn.state == CQ_TURN_STANDBY) {
    join_late(turns);
  }
  if (turns->turn.state == CQ_TURN_TAKEN) {
    go_on(turns);
  }
  if (turns->turn.state == CQ_TURN_TAKEN || turns->resting) {
    return;
  }
  if (mode(turns) == CQ_MODE_CONTINUE && !generates) {
    stand_by(turns);
  } else if (generates && !stage->hands.held) {
    if (mode(turns) == CQ_MODE_CONTINUE) {
      resume(turns);
    } else if (turns->unanswered) {
      answer(turns);
    }
  }
}
