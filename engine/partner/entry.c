#include "partner/entry.h"

// The first five values were chosen on half of the jazz solos, with tests/bench/turns.c.

// We wait no longer than this for the player to go on. Few breaths are longer, and it leaves time
// to find a beat before `longest_wait_seconds`.
static const double most_patience_seconds = 1.4507;

// A player's next long breath may well be this much longer than those so far.
static const double breath_margin = 2;

// A phrase sounds finished if its last note is held this much longer than the pace of the others.
static const double closing_length = 1.3;

// After a phrase that does not sound finished, we wait this many times as long as Pause says.
static const double unfinished_pauses = 2;

// A player who has gone on for this long is past their first phrase.
static const double first_phrase_seconds = 20.03;

// Just short of two seconds, so that rounding to a frame cannot take an entry past them.
static const double longest_wait_seconds = 1.9993;

// For the same reason, an entry that must come within a bar stays this far inside it.
static const double rounding_seconds = 0.0017;

// An answer that the player lets run for this long came at the right time. Each such answer
// shortens the breath that we allow for by a factor.
static const double welcome_seconds = 1.003;
static const double breath_decay = 0.75;

// A longer silence is a break, and says nothing of how the player breathes.
static const double longest_breath_seconds = 3.003;

// Keys that go down this close together are one chord.
static const double chord_seconds = 0.0503;

// The weight of the latest interval in the pace.
static const double pace_weight = 0.25;

// A silence of this many beats is a rest, not a gap between two notes of a phrase.
static const double rest_beats = 0.97;

void cq_patience_hear(cq_patience* patience, const cq_live* live, double answered_seconds)
{
  const double seconds = live->now.seconds;
  const double silence_seconds = live->silence_seconds;
  const double interval = seconds - patience->struck_seconds;
  const double beat_seconds =
      cq_metre_beat(live->transport.metre) * cq_seconds_per_tick(live->transport.tempo);
  if (patience->attacks && silence_seconds < rest_beats * beat_seconds) {
    patience->gaps_seconds[patience->gap_count++ % CQ_COUNT(patience->gaps_seconds)] =
        silence_seconds;
  }
  if (!patience->attacks) {
    patience->first_seconds = seconds;
  } else if (interval < chord_seconds) {
    return;
  } else if (answered_seconds >= welcome_seconds) {
    patience->breath_seconds *= breath_decay;
  } else if (silence_seconds < longest_breath_seconds) {
    // The player went on after this silence, so it was only a breath, even if we had come in.
    patience->breath_seconds = CQ_MAX(patience->breath_seconds, silence_seconds);
    const double weight = patience->pace_seconds > 0 ? pace_weight : 1;
    patience->pace_seconds += weight * (interval - patience->pace_seconds);
  }
  patience->has_been_answered |= patience->attacks && answered_seconds > 0;
  patience->struck_seconds = seconds;
  ++patience->attacks;
}

// Chooses the first beat from `earliest_seconds` on, or if that is after `latest`, the last beat
// before then. It is never before `paused_seconds`, since Pause overrides the rest.
static cq_ticks choose_entry(const cq_schedule* schedule, const cq_grid* grid,
                             double paused_seconds, double earliest_seconds, cq_ticks latest)
{
  const cq_ticks beat = cq_metre_beat(grid->metre);
  const cq_ticks soonest = cq_schedule_next_beat(schedule, grid, paused_seconds);
  if (soonest <= latest) {
    const cq_ticks last = soonest + cq_floor_to(latest - soonest, beat);
    return CQ_CLAMP(cq_schedule_next_beat(schedule, grid, earliest_seconds), soonest, last);
  }
  // Slow beats may all miss the window, and then we come in with an upbeat, unless the user
  // has asked for a long Pause, or the window is long past.
  const cq_ticks division = beat / (cq_metre_is_compound(grid->metre) ? 3 : 2);
  const cq_ticks upbeat = cq_schedule_next_line(schedule, grid, paused_seconds, division);
  const bool is_overdue = cq_schedule_next_beat(schedule, grid, 0.0) - beat > latest;
  return !is_overdue && schedule->live->rules.controls[CQ_CONTROL_PAUSE] <= 1 ? upbeat : soonest;
}

cq_turn cq_patience_answer(const cq_patience* patience, const cq_schedule* schedule,
                           const cq_grid* grid)
{
  const cq_live* live = schedule->live;
  const cq_moment lifted = live->lifted;
  const double tick_seconds = cq_seconds_per_tick(live->transport.tempo);
  // Someone who tries a first phrase needs to hear soon that we are there. So we then count the
  // host's beat and bar, if those are shorter than the ones that we hear.
  const bool is_first = !patience->has_been_answered &&
                        lifted.seconds - patience->first_seconds < first_phrase_seconds;
  const double heard_beat = cq_metre_beat(grid->metre) * grid->stretch;
  const double beat =
      is_first ? CQ_MIN(heard_beat, cq_metre_beat(live->transport.metre)) : heard_beat;
  const double pause_seconds = (double)live->rules.controls[CQ_CONTROL_PAUSE] * beat * tick_seconds;
  const bool sounds_finished =
      lifted.seconds - patience->struck_seconds >= closing_length * patience->pace_seconds;
  const double wait = CQ_MAX(breath_margin * patience->breath_seconds,
                             sounds_finished ? 0 : unfinished_pauses * pause_seconds);

  const double bar_seconds =
      CQ_MIN(cq_metre_bar(grid->metre) * grid->stretch, cq_metre_bar(live->transport.metre)) *
      tick_seconds;
  const double longest = is_first && bar_seconds < longest_wait_seconds
                             ? bar_seconds - rounding_seconds
                             : longest_wait_seconds;
  const cq_ticks latest = cq_grid_from_clock(grid, cq_live_clock(live, lifted.seconds + longest));

  const cq_ticks start = choose_entry(schedule, grid, lifted.seconds + pause_seconds,
                                      lifted.seconds + CQ_MIN(wait, most_patience_seconds), latest);
  const cq_ticks bar_later = cq_grid_from_clock(grid, lifted.ticks) + cq_metre_bar(grid->metre);
  cq_turn turn = cq_turn_at(live, grid, start);
  turn.latest_entry = CQ_MAX(start, CQ_MIN(bar_later, latest));
  return turn;
}

double cq_patience_resume_seconds(const cq_patience* patience, const cq_live* live)
{
  double longest = 0.0;
  for (size_t i = 0; i < CQ_COUNT(patience->gaps_seconds); ++i) {
    longest = CQ_MAX(longest, patience->gaps_seconds[i]);
  }
  // A longer note, as detached as the last ones, leaves a longer gap.
  const double staccato = longest + CQ_MIN(longest, 0.25);
  return live->has_played ? live->lifted.seconds + staccato + CQ_HUMAN_SECONDS : 0.0;
}

// Trading fours, unless `bars` says otherwise.
enum {
  USUAL_BARS = 4
};

// A first note in the last three eighths of a bar is a pickup to the next.
static cq_ticks players_first_bar(const cq_trading* trading, const cq_grid* grid)
{
  const cq_ticks bar = cq_metre_bar(grid->metre);
  return cq_grid_next(grid, trading->players_turn - bar * 5 / 8 + 1, bar);
}

cq_trading cq_trading_begin(const cq_live* live, const cq_grid* grid)
{
  return (cq_trading){live->now.seconds, cq_grid_from_clock(grid, live->now.ticks), *grid};
}

void cq_trading_hand_back(cq_trading* trading, cq_ticks at)
{
  trading->players_turn = at;
  trading->first_note_seconds = NAN;
}

void cq_trading_recount(cq_trading* trading, const cq_live* live, const cq_grid* grid)
{
  const cq_grid* old = &trading->counted;
  if (!cq_live_follows_player(live) && !cq_metre_equals(grid->metre, old->metre)) {
    const cq_ticks bar = cq_metre_bar(grid->metre);
    const cq_ticks now = cq_grid_from_clock(grid, live->now.ticks);
    const cq_ticks change = cq_grid_next(grid, now - bar / 2, bar);
    const double bars =
        (double)(players_first_bar(trading, old) - change) / cq_metre_bar(old->metre);
    cq_trading_hand_back(trading, change + llround(bars) * bar);
  }
  trading->counted = *grid;
}

cq_turn cq_trading_next_turn(cq_trading* trading, const cq_schedule* schedule,
                             const cq_unsettled* unsettled)
{
  const cq_grid* grid = &unsettled->grid;
  for (size_t i = 0; i < unsettled->count; ++i) {
    if (unsettled->notes[i].seconds == trading->first_note_seconds) {
      trading->players_turn = unsettled->notes[i].note.onset;
    }
  }
  const int bars = cq_live_choice(schedule->live, CQ_CONTROL_BARS);
  const cq_ticks length = (bars ? bars : USUAL_BARS) * (cq_ticks)cq_metre_bar(grid->metre);
  const cq_ticks start = players_first_bar(trading, grid) + length;
  const cq_ticks missed =
      cq_schedule_next_line(schedule, grid, 0.0, cq_metre_bar(grid->metre)) - start;
  cq_turn turn =
      cq_turn_at(schedule->live, grid, start + cq_ceil_to(CQ_MAX(missed, 0), 2 * length));
  turn.length = length;
  turn.steadfast = true;
  return turn;
}
