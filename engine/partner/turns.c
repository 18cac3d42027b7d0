#include "partner/turns.h"

#include "partner/audition.h"
#include "partner/entry.h"

// A longer rest in known music gets an answer of the usual length.
enum {
  LONGEST_GAP_BARS = 16
};

// What the next decision has to act on.
typedef struct {
  bool regrid;    // The bar lines may have moved since the phrase was cued
  bool rolled;    // The song has just started, or been located while it rolls
  bool triggered; // To play from the next beat
  int triggered_bars;
  bool asked; // To continue from `asked_from` on the clock, `asked_delay` later
  cq_ticks asked_from;
  cq_ticks asked_delay;
} orders;

struct cq_turns {
  const cq_live* live;
  cq_hearing* hearing;
  const cq_composing* composing;
  cq_performer* performer;
  const cq_turn* turn; // The performer's
  cq_schedule schedule;

  orders orders;
  cq_audition audition;
  cq_patience patience;
  cq_trading trading;
  bool trades;      // Trade mode's count of bars has begun
  bool owes_answer; // The player has played since our last phrase was cued
  bool resting;     // We have been silenced, and wait for a note or a roll
};

// A cq_entry_sink.
static void hear_entry(void* handle, bool replays)
{
  cq_turns* turns = handle;
  turns->owes_answer = false;
  turns->resting &= !replays;
}

cq_turns* cq_turns_new(const cq_live* live, cq_hearing* hearing, cq_composing* composing,
                       cq_cue_sink sink, void* handle)
{
  cq_turns* turns = calloc(1, sizeof(cq_turns));
  if (!turns) {
    return NULL;
  }
  *turns = (cq_turns){
      .live = live, .hearing = hearing, .composing = composing, .schedule = cq_schedule_of(live)};
  turns->performer =
      cq_performer_new(&turns->schedule, hearing, composing, sink, handle, hear_entry, turns);
  if (!turns->performer) {
    free(turns);
    return NULL;
  }
  turns->turn = cq_performer_turn(turns->performer);
  return turns;
}

void cq_turns_free(cq_turns* turns)
{
  if (turns) {
    cq_performer_free(turns->performer);
    free(turns);
  }
}

cq_status cq_turns_copy(cq_turns* to, const cq_turns* from)
{
  to->orders = from->orders;
  to->audition = from->audition;
  to->patience = from->patience;
  to->trading = from->trading;
  to->resting = from->resting;
  to->owes_answer = from->owes_answer;
  to->trades = from->trades;
  return cq_performer_copy(to->performer, from->performer);
}

const cq_schedule* cq_turns_schedule(const cq_turns* turns)
{
  return &turns->schedule;
}

cq_performer* cq_turns_performer(const cq_turns* turns)
{
  return turns->performer;
}

bool cq_turns_owe_answer(const cq_turns* turns)
{
  return turns->owes_answer;
}

static cq_grid present_grid(cq_turns* turns)
{
  return cq_hearing_unsettled(turns->hearing, turns->live->now).grid;
}

// Events.

// For how long we have played since the player last did. Infinite once our answer is over.
static double answered_seconds(const cq_turns* turns)
{
  if (turns->owes_answer) {
    return 0;
  }
  if (turns->turn->state != CQ_TURN_TAKEN || turns->turn->purpose != CQ_PURPOSE_ANSWER) {
    return INFINITY;
  }
  const cq_ticks entry = cq_performer_offer(turns->performer)->phrase.notes[0].note.onset;
  return turns->live->now.seconds - cq_live_seconds_at(turns->live, &turns->turn->grid, entry);
}

static void hear_key(cq_turns* turns)
{
  const cq_live* live = turns->live;
  cq_patience_hear(&turns->patience, live, answered_seconds(turns));
  if (cq_cue_has_yielded(&live->rules, turns->turn->yields_from)) {
    // A note that we struck only just before the key counts as never played.
    cq_performer_drop(turns->performer, CQ_HUMAN_SECONDS);
  }
  if (cq_live_mode(live) == CQ_MODE_TRADE && !turns->trades) {
    const cq_grid grid = present_grid(turns);
    turns->trading = cq_trading_begin(live, &grid);
    turns->trades = true;
  }
  turns->resting = turns->orders.asked = false;
  turns->owes_answer = true;
}

// The audio thread has voided our cues.
static void lose_turn(cq_turns* turns)
{
  const cq_turn* turn = turns->turn;
  const cq_mode mode = cq_live_mode(turns->live);
  // An answer that never began is still owed.
  turns->owes_answer |= turn->state == CQ_TURN_TAKEN && turn->purpose == CQ_PURPOSE_ANSWER &&
                        mode == CQ_MODE_ANSWER && !turn->repeat &&
                        turns->live->now.ticks < cq_grid_to_clock(&turn->grid, turn->start);
  turns->trades &= mode == CQ_MODE_TRADE;
  cq_performer_drop(turns->performer, 0);
}

void cq_turns_start_afresh(cq_turns* turns)
{
  cq_performer_finish(turns->performer, true);
  turns->owes_answer = turns->trades = false;
  turns->patience = (cq_patience){0};
  cq_schedule_wake(&turns->schedule);
}

static void hear_transport(cq_turns* turns, cq_transport_change change, cq_news news)
{
  const bool rolls = cq_live_is_rolling(turns->live);
  if (change == CQ_TRANSPORT_LOCATE) {
    cq_turns_start_afresh(turns);
  } else if (change == CQ_TRANSPORT_STOP) {
    turns->owes_answer = turns->trades = false;
  }
  turns->orders.rolled |= rolls && (change == CQ_TRANSPORT_LOCATE || change == CQ_TRANSPORT_RESUME);
  turns->resting = news.roll_changed ? !rolls : turns->resting;
}

static void hear_control(cq_turns* turns, cq_control control)
{
  // Before the song has ever rolled, someone who changes one of these two wants to hear something.
  if ((control == CQ_CONTROL_GENERATE || control == CQ_CONTROL_MODE) && !turns->live->has_rolled) {
    turns->resting = false;
  }
  if (control == CQ_CONTROL_ENABLED && !cq_live_is_on(turns->live, control)) {
    turns->owes_answer = turns->trades = false;
  } else if (control == CQ_CONTROL_GENERATE) {
    cq_performer_leave_standby(turns->performer);
  }
}

void cq_turns_ask(cq_turns* turns, cq_ticks from, cq_ticks delay)
{
  turns->orders.asked = true;
  turns->orders.asked_from = from;
  turns->orders.asked_delay = delay;
}

void cq_turns_hear(cq_turns* turns, const cq_event* event, cq_news news)
{
  const bool commands = event->type == CQ_EVENT_COMMAND;
  if (news.effect >= CQ_CUES_VOID) {
    lose_turn(turns);
  }
  if (news.effect == CQ_CUES_MAY_YIELD) {
    hear_key(turns);
  } else if (event->type == CQ_EVENT_TRANSPORT) {
    hear_transport(turns, event->transport.change, news);
  } else if (event->type == CQ_EVENT_CONTROL && news.changed) {
    hear_control(turns, event->control.id);
  } else if (event->type == CQ_EVENT_CHORD) {
    turns->resting &= !event->chord.held;
  } else if (event->type == CQ_EVENT_CONTINUE) {
    cq_turns_ask(turns, event->at.ticks, event->delay);
  } else if (commands && event->command.id == CQ_COMMAND_TRIGGER) {
    turns->orders.triggered = true;
    turns->orders.triggered_bars = CQ_CLAMP(event->command.value, 0, CQ_MOST_PHRASE_BARS);
  } else if (commands && event->command.id == CQ_COMMAND_INTERRUPT) {
    turns->owes_answer = turns->orders.triggered = false;
    turns->resting = true;
  }
  if (commands || news.changed) {
    cq_audition_hear(&turns->audition, turns->performer, turns->live, event);
  }
  turns->orders.regrid |= news.clock_moved;
  if (commands || turns->orders.asked || event->type == CQ_EVENT_CHORD || news.changed ||
      news.keys_lifted || news.clock_moved || news.effect != CQ_CUES_GO_ON) {
    cq_schedule_wake(&turns->schedule);
  }
}

// Decisions.

// In a second pass over the song we know when the player will come in again. This makes the answer
// last until that beat and lead into it. Returns false if the gap is too short for an answer.
static bool fit_into_gap(cq_turns* turns, cq_turn* turn)
{
  const cq_ticks re_entry = cq_composing_re_entry(turns->composing, &turn->grid);
  if (re_entry == CQ_NEVER) {
    return true;
  }
  const double overdue = cq_live_seconds_at(turns->live, &turn->grid, re_entry) + CQ_LEAD_SECONDS;
  const cq_ticks bar = cq_metre_bar(turn->grid.metre);
  const cq_ticks beat = cq_metre_beat(turn->grid.metre);
  const cq_ticks gap = cq_grid_next(&turn->grid, re_entry - beat + 1, beat) - turn->start;
  if (turns->live->now.seconds >= overdue || gap > LONGEST_GAP_BARS * bar) {
    return true;
  }
  if (gap < bar) {
    // The player may not come in this time.
    cq_schedule_wake_at(&turns->schedule, overdue + CQ_MOMENT_SECONDS);
    return false;
  }
  if (!turn->length || turn->length >= gap) {
    turn->length = gap;
    turn->ending = CQ_ENDING_OPEN;
  }
  return true;
}

static void answer(cq_turns* turns)
{
  const cq_grid grid = present_grid(turns);
  cq_turn turn = cq_patience_answer(&turns->patience, &turns->schedule, &grid);
  const double settled = turns->live->lifted.seconds + CQ_PREVIEW_SECONDS;
  if (turns->live->now.seconds < settled &&
      !cq_schedule_is_time_for_line(&turns->schedule, &grid, turn.start)) {
    cq_schedule_wake_at(&turns->schedule, settled);
  } else if (fit_into_gap(turns, &turn)) {
    cq_performer_play(turns->performer, turn);
  }
}

static void play_in_time(cq_turns* turns, cq_turn turn)
{
  if (cq_schedule_is_time_for_line(&turns->schedule, &turn.grid, turn.start)) {
    turn.resumes = turns->schedule.from_roll;
    cq_performer_play(turns->performer, turn);
  }
}

// In Continue mode: on the first beat after a silence that is more than the player's staccato.
static void resume(cq_turns* turns)
{
  const double clear = cq_patience_resume_seconds(&turns->patience, turns->live);
  if (cq_schedule_is_time_for(&turns->schedule, clear)) {
    const cq_grid grid = present_grid(turns);
    play_in_time(turns, cq_turn_at(turns->live, &grid,
                                   cq_schedule_next_beat(&turns->schedule, &grid, clear)));
  }
}

static void stand_by(cq_turns* turns)
{
  const cq_turn* last = turns->turn;
  // A phrase on standby is kept for a beat, in case Generate comes on late.
  if (last->state == CQ_TURN_STANDBY &&
      !cq_schedule_is_time_for_line(&turns->schedule, &last->grid,
                                    last->start + cq_metre_beat(last->grid.metre))) {
    return;
  }
  cq_performer_finish(turns->performer, false);
  const cq_grid grid = present_grid(turns);
  cq_turn turn =
      cq_turn_at(turns->live, &grid,
                 cq_schedule_next_line(&turns->schedule, &grid, 0.0, cq_metre_bar(grid.metre)));
  turn.state = CQ_TURN_STANDBY;
  play_in_time(turns, turn);
}

static void trade(cq_turns* turns)
{
  const cq_unsettled unsettled = cq_hearing_unsettled(turns->hearing, turns->live->now);
  const cq_turn turn = cq_trading_next_turn(&turns->trading, &turns->schedule, &unsettled);
  if (!cq_live_is_on(turns->live, CQ_CONTROL_GENERATE) ||
      !cq_schedule_is_time_for_line(&turns->schedule, &turn.grid, turn.start)) {
    return;
  }
  // While the song stands still, trading ends when the player lets a turn go by.
  turns->trades = turns->owes_answer || cq_live_is_rolling(turns->live);
  if (turns->trades) {
    cq_trading_hand_back(&turns->trading, turn.start + turn.length);
    cq_performer_play(turns->performer, turn);
  }
}

// If the phrase no longer fits the bars, the rest of the turn is composed again from the next beat.
static void follow_new_grid(cq_turns* turns)
{
  const cq_turn old = *turns->turn;
  const cq_grid grid = present_grid(turns);
  const cq_ticks moved = cq_grid_from_clock(&grid, cq_grid_to_clock(&old.grid, old.grid.bar_line));
  if (cq_metre_equals(grid.metre, old.grid.metre) && fabs(grid.stretch - old.grid.stretch) < 0.01 &&
      cq_grid_in_bar(&grid, moved + CQ_ROUNDING) <= 2 * CQ_ROUNDING) {
    return;
  }
  const cq_ticks bar = cq_metre_bar(grid.metre);
  const cq_ticks start = cq_schedule_next_beat(&turns->schedule, &grid, 0.0);
  const cq_ticks old_end = cq_performer_offer(turns->performer)->phrase.end + old.left;
  const bool trades = turns->trades && old.steadfast && turns->trading.players_turn > start;
  const cq_ticks end = trades ? turns->trading.players_turn
                              : cq_grid_from_clock(&grid, cq_grid_to_clock(&old.grid, old_end));
  cq_performer_withdraw(turns->performer);
  if (old.state == CQ_TURN_TAKEN && end > start && !cq_live_is_on(turns->live, CQ_CONTROL_HOLD)) {
    cq_turn turn = cq_turn_at(turns->live, &grid, start);
    turn.ending = old.ending;
    turn.steadfast = old.steadfast;
    turn.length = cq_grid_next(&grid, CQ_MAX(end - bar / 2, start + bar), bar) - start;
    if (cq_grid_to_clock(&old.grid, old.start) < turns->live->now.ticks) {
      turn.purpose = CQ_PURPOSE_CONTINUE;
    }
    cq_performer_play(turns->performer, turn);
  }
}

static void go_on(cq_turns* turns)
{
  const cq_turn* last = turns->turn;
  const cq_ticks end = cq_performer_offer(turns->performer)->phrase.end;
  const double end_seconds = cq_live_seconds_at(turns->live, &last->grid, end);
  const bool players_turn = turns->owes_answer || turns->live->rules.held;
  const bool goes_on = last->ending == CQ_ENDING_FREE &&
                       cq_live_mode(turns->live) == CQ_MODE_CONTINUE &&
                       !(last->steadfast && players_turn);
  if (!last->left && !goes_on) {
    if (turns->live->now.seconds >= end_seconds) {
      cq_performer_finish(turns->performer, false);
    } else {
      cq_schedule_wake_at(&turns->schedule, end_seconds + CQ_MOMENT_SECONDS);
    }
  } else if (cq_schedule_is_time_for(&turns->schedule, end_seconds - CQ_PREVIEW_SECONDS)) {
    const cq_ticks start = end >= cq_schedule_soonest(&turns->schedule, &last->grid)
                               ? end
                               : cq_schedule_next_beat(&turns->schedule, &last->grid, 0.0);
    cq_turn turn = cq_turn_at(turns->live, &last->grid, start);
    turn.purpose = CQ_PURPOSE_CONTINUE;
    turn.ending = last->ending;
    turn.steadfast = last->steadfast && last->left;
    turn.length = last->left ? last->left : turn.length;
    turn.latest_entry = start + cq_metre_beat(last->grid.metre);
    cq_performer_play_on(turns->performer, turn);
  }
}

static void continue_as_asked(cq_turns* turns, cq_ticks from, cq_ticks delay)
{
  cq_grid grid = present_grid(turns);
  // Snapping to this fine grid undoes the clock's rounding, and keeps every beat of any metre.
  const cq_ticks step = CQ_QUARTER / 48;
  const cq_ticks start = cq_grid_next(&grid, cq_grid_from_clock(&grid, from) - step / 2, step);
  grid.clock_bar_line += (double)delay;
  cq_turn turn = cq_turn_at(turns->live, &grid, start);
  turn.purpose = CQ_PURPOSE_CONTINUE;
  turn.ending = CQ_ENDING_CLOSED;
  turns->audition = (cq_audition){0};
  cq_performer_play(turns->performer, turn);
}

static void play_as_triggered(cq_turns* turns, int bars)
{
  cq_performer_withdraw(turns->performer);
  const cq_grid grid = present_grid(turns);
  cq_turn turn =
      cq_turn_at(turns->live, &grid, cq_schedule_next_beat(&turns->schedule, &grid, 0.0));
  turn.length = bars ? bars * (cq_ticks)cq_metre_bar(grid.metre) : turn.length;
  turn.steadfast = true;
  turns->resting = false;
  cq_performer_play(turns->performer, turn);
}

static void take_next_turn(cq_turns* turns, bool generates)
{
  const cq_mode mode = cq_live_mode(turns->live);
  const bool pauses = generates && !turns->live->rules.held;
  if (mode == CQ_MODE_TRADE && turns->trades) {
    trade(turns);
  } else if (mode == CQ_MODE_CONTINUE && !generates) {
    // A held phrase is only muted, and comes back with Generate.
    if (!cq_live_is_on(turns->live, CQ_CONTROL_HOLD) ||
        !cq_performer_answers(turns->performer)->count) {
      stand_by(turns);
    }
  } else if (mode == CQ_MODE_CONTINUE && pauses) {
    resume(turns);
  } else if (mode == CQ_MODE_ANSWER && pauses && turns->owes_answer) {
    answer(turns);
  }
}

static void take_orders(cq_turns* turns, orders given, bool generates)
{
  if (given.regrid && turns->trades) {
    const cq_grid grid = present_grid(turns);
    cq_trading_recount(&turns->trading, turns->live, &grid);
  }
  if (given.asked && generates) {
    continue_as_asked(turns, given.asked_from, given.asked_delay);
  } else if (given.triggered && generates) {
    play_as_triggered(turns, given.triggered_bars);
  } else if (given.regrid && turns->turn->state != CQ_TURN_NONE) {
    follow_new_grid(turns);
  }
  if (generates && turns->turn->state == CQ_TURN_STANDBY &&
      !cq_performer_is_busy(turns->performer)) {
    cq_performer_join_late(turns->performer);
  }
}

// As soon as the performer has work, the rest is left to the decision that follows that work.
static void decide(cq_turns* turns, orders given, bool generates)
{
  cq_performer* performer = turns->performer;
  take_orders(turns, given, generates);
  cq_audition_grant(&turns->audition, performer, &turns->schedule);
  if (cq_performer_is_busy(performer) || (turns->resting && turns->turn->state == CQ_TURN_NONE) ||
      (generates && cq_live_is_on(turns->live, CQ_CONTROL_HOLD) && cq_performer_hold(performer))) {
    return;
  }
  if (turns->turn->state == CQ_TURN_TAKEN && !cq_performer_replay_next_section(performer)) {
    go_on(turns);
  }
  if (turns->turn->state != CQ_TURN_TAKEN) {
    take_next_turn(turns, generates);
  }
}

void cq_turns_decide(cq_turns* turns)
{
  const orders given = turns->orders;
  const bool generates = cq_live_is_on(turns->live, CQ_CONTROL_GENERATE);
  turns->orders = (orders){0};
  const bool from_roll = given.rolled && !(given.triggered && generates) &&
                         turns->turn->state == CQ_TURN_NONE &&
                         cq_live_starts_with_roll(turns->live);
  cq_schedule_begin_decision(&turns->schedule, from_roll);
  if (cq_live_is_on(turns->live, CQ_CONTROL_ENABLED)) {
    decide(turns, given, generates);
  } else {
    turns->audition = (cq_audition){0};
  }
  cq_schedule_end_decision(&turns->schedule);
}
