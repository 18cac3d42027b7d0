#include "partner/turns.h"

#include "consequent/base.h"
#include "partner/grid.h"

// Trading fours, unless `bars` says otherwise.
enum {
  USUAL_TRADE_BARS = 4
};

static cq_mode mode(const cq_performer* performer)
{
  return (cq_mode)cq_stage_choice(performer->stage, CQ_CONTROL_MODE);
}

static cq_grid present_grid(cq_performer* performer)
{
  return cq_ear_unsettled(performer->ear, performer->stage->now).grid;
}

static cq_ticks next_beat(const cq_performer* performer, const cq_grid* grid, double seconds)
{
  return cq_performer_next_line(performer, grid, seconds, cq_metre_beat(grid->metre));
}

static bool is_time_for(cq_performer* performer, const cq_grid* grid, cq_ticks start)
{
  return cq_performer_is_time_for(performer, cq_performer_seconds_at(performer, grid, start));
}

// For how long we have played since the player last did. A whole answer counts as long.
static double answered_seconds(const cq_performer* performer)
{
  const cq_turn* turn = &performer->turn;
  if (performer->unanswered) {
    return 0;
  }
  if (turn->state != CQ_TURN_TAKEN || turn->purpose != CQ_PURPOSE_ANSWER) {
    return INFINITY;
  }
  const cq_ticks entry = performer->phrase.notes[0].note.onset;
  return performer->stage->now.seconds - cq_performer_seconds_at(performer, &turn->grid, entry);
}

void cq_turns_key_down(cq_turns* turns)
{
  cq_performer* performer = &turns->performer;
  const cq_moment now = performer->stage->now;
  const cq_hands* hands = &performer->stage->hands;
  cq_patience_hear(&turns->patience, now.seconds,
                   hands->held ? 0 : now.seconds - hands->lifted.seconds,
                   answered_seconds(performer));
  if (now.ticks >= performer->turn.yields_from) {
    cq_performer_yield(performer);
  }
  if (mode(performer) == CQ_MODE_TRADE && !turns->trading) {
    turns->trading = true;
    turns->first_note_seconds = now.seconds;
    turns->counted = present_grid(performer);
    turns->players_turn = cq_grid_from_clock(&turns->counted, now.ticks);
  }
  performer->resting = false;
  performer->unanswered = true;
  turns->asked = false;
  cq_performer_wake(performer);
}

void cq_turns_interrupt(cq_turns* turns)
{
  cq_performer* performer = &turns->performer;
  const cq_turn* turn = &performer->turn;
  // An answer that never began is still owed.
  performer->unanswered |= turn->state == CQ_TURN_TAKEN && turn->purpose == CQ_PURPOSE_ANSWER &&
                           mode(performer) == CQ_MODE_ANSWER && !turn->repeat &&
                           performer->stage->now.ticks < cq_grid_to_clock(&turn->grid, turn->start);
  turns->trading &= mode(performer) == CQ_MODE_TRADE;
  cq_performer_drop(performer);
  cq_performer_wake(performer);
}

void cq_turns_generate_on(cq_turns* turns)
{
  cq_performer* performer = &turns->performer;
  const cq_turn* turn = &performer->turn;
  if (turn->state == CQ_TURN_STANDBY &&
      performer->stage->now.seconds <=
          cq_performer_seconds_at(performer, &turn->grid, turn->start) + CQ_ON_TIME_SECONDS) {
    cq_performer_take_turn(performer);
  }
}

void cq_turns_ask(cq_turns* turns, cq_ticks delay)
{
  turns->asked = true;
  turns->asked_from = turns->performer.stage->now.ticks;
  turns->asked_delay = delay;
  cq_performer_wake(&turns->performer);
}

// The first beat that is not too early, or else the last that is not too late. Pause comes first.
static cq_ticks choose_entry(const cq_performer* performer, const cq_grid* grid,
                             double paused_seconds, double earliest_seconds, cq_ticks latest)
{
  const cq_ticks beat = cq_metre_beat(grid->metre);
  const cq_ticks soonest = next_beat(performer, grid, paused_seconds);
  if (soonest <= latest) {
    const cq_ticks last = soonest + cq_floor_to(latest - soonest, beat);
    return CQ_CLAMP(next_beat(performer, grid, earliest_seconds), soonest, last);
  }
  // Slow beats may all miss the window, and then we come in with an upbeat, unless the user
  // has asked for a long Pause, or the window is long past.
  const cq_ticks division = beat / (cq_metre_is_compound(grid->metre) ? 3 : 2);
  const cq_ticks upbeat = cq_performer_next_line(performer, grid, paused_seconds, division);
  const bool is_overdue = next_beat(performer, grid, 0.0) - beat > latest;
  return !is_overdue && performer->stage->controls[CQ_CONTROL_PAUSE] <= 1 ? upbeat : soonest;
}

static void answer(cq_turns* turns)
{
  cq_performer* performer = &turns->performer;
  const cq_stage* stage = performer->stage;
  const cq_moment lifted = stage->hands.lifted;
  const cq_grid grid = present_grid(performer);
  const double tick_seconds = cq_seconds_per_tick(stage->transport.tempo);
  const double pause_seconds = (double)stage->controls[CQ_CONTROL_PAUSE] *
                               cq_metre_beat(grid.metre) * grid.stretch * tick_seconds;
  // The player may mean the host's bar although we hear a slower one.
  const double bar_ticks =
      CQ_MIN(cq_metre_bar(grid.metre) * grid.stretch, cq_metre_bar(stage->transport.metre));
  const cq_entry_window window =
      cq_patience_window(&turns->patience, lifted.seconds, pause_seconds, bar_ticks * tick_seconds);
  const cq_ticks latest =
      cq_grid_from_clock(&grid, cq_stage_clock(stage, lifted.seconds + window.latest_seconds));
  const cq_ticks start = choose_entry(performer, &grid, lifted.seconds + pause_seconds,
                                      lifted.seconds + window.earliest_seconds, latest);

  const double settled = lifted.seconds + CQ_PREVIEW_SECONDS;
  if (stage->now.seconds < settled && !is_time_for(performer, &grid, start)) {
    cq_performer_wake_at(performer, settled);
    return;
  }
  cq_turn turn = cq_performer_new_turn(performer, &grid, start);
  const cq_ticks bar_later = cq_grid_from_clock(&grid, lifted.ticks) + cq_metre_bar(grid.metre);
  turn.latest_entry = CQ_MAX(start, CQ_MIN(bar_later, latest));
  cq_performer_play(performer, turn);
}

// In Continue mode: on the first beat after a silence that is more than the player's staccato.
static void resume(cq_performer* performer)
{
  const cq_hands* hands = &performer->stage->hands;
  const double clear = hands->has_played
                           ? hands->lifted.seconds + cq_hands_gap_seconds(hands) + CQ_HUMAN_SECONDS
                           : 0.0;
  if (!cq_performer_is_time_for(performer, clear)) {
    return;
  }
  const cq_grid grid = present_grid(performer);
  const cq_ticks start = next_beat(performer, &grid, clear);
  if (is_time_for(performer, &grid, start)) {
    cq_turn turn = cq_performer_new_turn(performer, &grid, start);
    turn.resumes = performer->from_roll;
    cq_performer_play(performer, turn);
  }
}

// A first note in the last three eighths of a bar is a pickup to the next.
static cq_ticks players_first_bar(const cq_turns* turns, const cq_grid* grid)
{
  const cq_ticks bar = cq_metre_bar(grid->metre);
  return cq_grid_next(grid, turns->players_turn - bar * 5 / 8 + 1, bar);
}

// Four bars are four bars, even if the song's metre changes among them.
static void recount_bars(cq_turns* turns)
{
  const cq_stage* stage = turns->performer.stage;
  const cq_grid grid = present_grid(&turns->performer);
  const cq_grid* old = &turns->counted;
  if (!cq_stage_follows_player(stage) && !cq_metre_equals(grid.metre, old->metre)) {
    const cq_ticks bar = cq_metre_bar(grid.metre);
    const cq_ticks now = cq_grid_from_clock(&grid, stage->now.ticks);
    const cq_ticks change = cq_grid_next(&grid, now - bar / 2, bar);
    const double bars = (double)(players_first_bar(turns, old) - change) / cq_metre_bar(old->metre);
    turns->players_turn = change + llround(bars) * bar;
    turns->first_note_seconds = NAN;
  }
  turns->counted = grid;
}

static void trade(cq_turns* turns)
{
  cq_performer* performer = &turns->performer;
  const cq_stage* stage = performer->stage;
  const cq_unsettled unsettled = cq_ear_unsettled(performer->ear, stage->now);
  const cq_grid* grid = &unsettled.grid;
  for (size_t i = 0; i < unsettled.count; ++i) {
    if (unsettled.notes[i].seconds == turns->first_note_seconds) {
      turns->players_turn = unsettled.notes[i].note.onset;
    }
  }
  const cq_ticks bar = cq_metre_bar(grid->metre);
  const int bars = cq_stage_choice(stage, CQ_CONTROL_BARS);
  const cq_ticks length = (bars ? bars : USUAL_TRADE_BARS) * bar;
  cq_ticks start = players_first_bar(turns, grid) + length;
  const cq_ticks missed = cq_performer_next_line(performer, grid, 0.0, bar) - start;
  start += cq_ceil_to(CQ_MAX(missed, 0), 2 * length);
  if (!cq_stage_is_on(stage, CQ_CONTROL_GENERATE) || !is_time_for(performer, grid, start)) {
    return;
  }
  // With no transport to stop, it ends when the player lets a turn go by.
  turns->trading = performer->unanswered || cq_stage_is_rolling(stage);
  if (turns->trading) {
    cq_turn turn = cq_performer_new_turn(performer, grid, start);
    turn.length = length;
    turn.steadfast = true;
    turns->players_turn = start + length;
    turns->first_note_seconds = NAN;
    cq_performer_play(performer, turn);
  }
}

static void stand_by(cq_performer* performer)
{
  const cq_turn* last = &performer->turn;
  if (last->state == CQ_TURN_STANDBY) {
    // Kept for a beat, for a switch that comes late.
    if (!is_time_for(performer, &last->grid, last->start + cq_metre_beat(last->grid.metre))) {
      return;
    }
    cq_performer_drop(performer);
  }
  const cq_grid grid = present_grid(performer);
  const cq_ticks start = cq_performer_next_line(performer, &grid, 0.0, cq_metre_bar(grid.metre));
  if (is_time_for(performer, &grid, start)) {
    cq_turn turn = cq_performer_new_turn(performer, &grid, start);
    turn.state = CQ_TURN_STANDBY;
    turn.resumes = performer->from_roll;
    cq_performer_play(performer, turn);
  }
}

// Generate came on just after the bar line: the same phrase joins on the next beat, with the notes
// that would be sounding there, or else the last ones struck.
static void join_late(cq_performer* performer)
{
  cq_turn* turn = &performer->turn;
  cq_phrase* phrase = &performer->phrase;
  const cq_ticks scrap = cq_metre_beat(turn->grid.metre) / 4;
  const cq_ticks start = next_beat(performer, &turn->grid, 0.0);
  size_t later = 0;
  while (later < phrase->count && phrase->notes[later].note.onset < start) {
    ++later;
  }
  if (performer->stage->hands.held || !later || later == phrase->count) {
    cq_performer_drop(performer);
    return;
  }
  const cq_ticks last_struck = phrase->notes[later - 1].note.onset;
  const cq_ticks room = phrase->notes[later].note.onset - start;
  size_t count = 0;
  for (size_t i = 0; i < phrase->count; ++i) {
    cq_heard heard = phrase->notes[i];
    if (i < later) {
      const cq_ticks rest = cq_note_end(&heard.note) - start;
      if (rest < scrap && (!room || heard.note.onset != last_struck)) {
        continue;
      }
      heard.note.onset = start;
      heard.note.in_bar = cq_grid_in_bar(&turn->grid, start);
      heard.note.deviation = 0;
      heard.note.length = (int32_t)(rest < scrap ? room : rest);
    }
    phrase->notes[count++] = heard;
  }
  phrase->count = count;
  turn->state = CQ_TURN_TAKEN;
  turn->length -= turn->length ? start - turn->start : 0;
  turn->start = turn->latest_entry = start;
  cq_performer_cue(performer, start);
}

// If the phrase no longer fits the bars, the rest of the turn is composed again from the next beat.
static void follow_new_grid(cq_turns* turns)
{
  cq_performer* performer = &turns->performer;
  const cq_turn old = performer->turn;
  const cq_grid grid = present_grid(performer);
  const cq_ticks bar = cq_metre_bar(grid.metre);
  const cq_ticks moved = cq_grid_from_clock(&grid, cq_grid_to_clock(&old.grid, old.grid.bar_line));
  if (cq_metre_equals(grid.metre, old.grid.metre) && fabs(grid.stretch - old.grid.stretch) < 0.01 &&
      cq_grid_in_bar(&grid, moved + CQ_ROUNDING) <= 2 * CQ_ROUNDING) {
    return;
  }
  const cq_ticks start = next_beat(performer, &grid, 0.0);
  const bool trades = turns->trading && old.steadfast && turns->players_turn > start;
  const cq_ticks end =
      trades ? turns->players_turn
             : cq_grid_from_clock(&grid,
                                  cq_grid_to_clock(&old.grid, performer->phrase.end + old.left));
  cq_performer_withdraw(performer);
  if (old.state == CQ_TURN_TAKEN && end > start &&
      !cq_stage_is_on(performer->stage, CQ_CONTROL_HOLD)) {
    cq_turn turn = cq_performer_new_turn(performer, &grid, start);
    turn.ending = old.ending;
    turn.steadfast = old.steadfast;
    turn.length = cq_grid_next(&grid, CQ_MAX(end - bar / 2, start + bar), bar) - start;
    if (cq_grid_to_clock(&old.grid, old.start) < performer->stage->now.ticks) {
      turn.purpose = CQ_PURPOSE_CONTINUE;
    }
    cq_performer_play(performer, turn);
  }
}

static void go_on(cq_performer* performer)
{
  const cq_turn* last = &performer->turn;
  const cq_ticks end = performer->phrase.end;
  const double end_seconds = cq_performer_seconds_at(performer, &last->grid, end);
  const bool players_turn = performer->unanswered || performer->stage->hands.held;
  const bool goes_on = last->ending == CQ_ENDING_FREE && mode(performer) == CQ_MODE_CONTINUE &&
                       !(last->steadfast && players_turn);
  if (!last->left && !goes_on) {
    if (performer->stage->now.seconds >= end_seconds) {
      performer->turn.state = CQ_TURN_NONE;
    } else {
      cq_performer_wake_at(performer, end_seconds + CQ_MOMENT_SECONDS);
    }
  } else if (cq_performer_is_time_for(performer, end_seconds - CQ_PREVIEW_SECONDS)) {
    const cq_ticks ready = cq_performer_next_line(performer, &last->grid, 0.0, 1);
    const cq_ticks start = end >= ready ? end : next_beat(performer, &last->grid, 0.0);
    cq_turn turn = cq_performer_new_turn(performer, &last->grid, start);
    turn.purpose = CQ_PURPOSE_CONTINUE;
    turn.ending = last->ending;
    turn.steadfast = last->steadfast && last->left;
    turn.length = last->left ? last->left : turn.length;
    turn.latest_entry = start + cq_metre_beat(last->grid.metre);
    // Without room for the turn so far, the rest of it counts as another.
    if (last->left && last->section + 1 < CQ_MOST_SECTIONS &&
        cq_performer_shelve(performer) == CQ_OK) {
      turn.id = last->id;
      turn.section = last->section + 1;
      turn.chance = cq_muse_chance(performer->muse, &turn);
    }
    cq_performer_play(performer, turn);
  }
}

static void continue_as_asked(cq_turns* turns)
{
  cq_grid grid = present_grid(&turns->performer);
  // Lines this close take in every beat, in any metre, and undo the clock's rounding.
  const cq_ticks step = CQ_QUARTER / 48;
  const cq_ticks start =
      cq_grid_next(&grid, cq_grid_from_clock(&grid, turns->asked_from) - step / 2, step);
  grid.clock_bar_line += (double)turns->asked_delay;
  cq_turn turn = cq_performer_new_turn(&turns->performer, &grid, start);
  turn.purpose = CQ_PURPOSE_CONTINUE;
  turn.ending = CQ_ENDING_CLOSED;
  turns->wishes = (cq_wishes){0};
  cq_performer_play(&turns->performer, turn);
}

static void play_as_triggered(cq_performer* performer, int bars)
{
  if (performer->turn.state != CQ_TURN_NONE) {
    cq_performer_withdraw(performer);
  }
  const cq_grid grid = present_grid(performer);
  cq_turn turn = cq_performer_new_turn(performer, &grid, next_beat(performer, &grid, 0.0));
  turn.length = bars ? bars * (cq_ticks)cq_metre_bar(grid.metre) : turn.length;
  turn.steadfast = true;
  performer->resting = false;
  cq_performer_play(performer, turn);
}

static void take_next_turn(cq_turns* turns, bool generates)
{
  cq_performer* performer = &turns->performer;
  const bool pauses = generates && !performer->stage->hands.held;
  if (mode(performer) == CQ_MODE_TRADE && turns->trading) {
    trade(turns);
  } else if (mode(performer) == CQ_MODE_CONTINUE && !generates) {
    // A held phrase is only muted, and comes back with Generate.
    if (!cq_stage_is_on(performer->stage, CQ_CONTROL_HOLD) || !performer->answers.count) {
      stand_by(performer);
    }
  } else if (mode(performer) == CQ_MODE_CONTINUE && pauses) {
    resume(performer);
  } else if (mode(performer) == CQ_MODE_ANSWER && pauses && performer->unanswered) {
    answer(turns);
  }
}

static cq_deciding take_orders(cq_turns* turns, bool generates)
{
  cq_performer* performer = &turns->performer;
  const bool asked = turns->asked && generates;
  const bool triggered = turns->triggered && generates;
  const bool regrid = turns->regrid;
  performer->due_seconds = INFINITY;
  performer->from_roll = turns->rolled && !triggered && performer->turn.state == CQ_TURN_NONE &&
                         cq_stage_starts_with_roll(performer->stage);
  turns->asked = turns->triggered = turns->regrid = turns->rolled = false;
  if (!cq_stage_is_on(performer->stage, CQ_CONTROL_ENABLED)) {
    turns->wishes = (cq_wishes){0};
    return CQ_DECIDED;
  }
  if (regrid && turns->trading) {
    recount_bars(turns);
  }
  if (asked) {
    continue_as_asked(turns);
  } else if (triggered) {
    play_as_triggered(performer, turns->triggered_bars);
  } else if (regrid && performer->turn.state != CQ_TURN_NONE) {
    follow_new_grid(turns);
  }
  return CQ_DECIDE_JOINING;
}

static cq_deciding decide_on(cq_turns* turns)
{
  cq_performer* performer = &turns->performer;
  const bool generates = cq_stage_is_on(performer->stage, CQ_CONTROL_GENERATE);
  switch (turns->deciding) {
  case CQ_DECIDE_AFRESH:
    return take_orders(turns, generates);
  case CQ_DECIDE_JOINING:
    if (generates && performer->turn.state == CQ_TURN_STANDBY) {
      join_late(performer);
    }
    return CQ_DECIDE_STEERING;
  case CQ_DECIDE_STEERING:
    cq_audition_steer(performer, &turns->wishes);
    return CQ_DECIDE_WISHES;
  case CQ_DECIDE_WISHES:
    return cq_audition_grant(performer, &turns->wishes) ? CQ_DECIDE_WISHES : CQ_DECIDE_GOING_ON;
  case CQ_DECIDE_GOING_ON:
    if ((performer->resting && performer->turn.state == CQ_TURN_NONE) ||
        (generates && cq_stage_is_on(performer->stage, CQ_CONTROL_HOLD) &&
         cq_audition_hold(performer))) {
      return CQ_DECIDED;
    }
    if (performer->turn.state == CQ_TURN_TAKEN && !cq_audition_go_on(performer)) {
      go_on(performer);
    }
    return CQ_DECIDE_NEXT_TURN;
  case CQ_DECIDE_NEXT_TURN:
    if (performer->turn.state != CQ_TURN_TAKEN) {
      take_next_turn(turns, generates);
    }
    return CQ_DECIDED;
  case CQ_DECIDED:
    performer->from_roll = false;
    break;
  }
  return CQ_DECIDE_AFRESH;
}

bool cq_turns_decide(cq_turns* turns)
{
  while (!cq_performer_work(&turns->performer)) {
    turns->deciding = decide_on(turns);
    if (turns->deciding == CQ_DECIDE_AFRESH) {
      return false;
    }
  }
  return true;
}
