#include "realtime/clock.h"

#include "consequent/base.h"

#include <math.h>

// A position within this long of where we expect it is jitter, and no jump.
static const double jitter_seconds = 0.01;

// Hosts round their bars and beats by up to this many ticks.
static const double rounding_ticks = 1;

// Keeps a time that falls exactly on a frame from being rounded up to the next.
static const double frame_slack = 1e-3;

// A clock that is ahead of the host waits for up to this much of a beat. If it is further ahead, it
// skips on to the same place in the next beat.
static const double longest_wait = 1 / 3.0;

// Far beyond any song, and far from overflow.
static const double farthest = 1e15;

static double or_else(double value, double otherwise)
{
  return isnan(value) ? otherwise : value;
}

static double ticks_per_frame(const cq_clock* clock, double tempo)
{
  return tempo * CQ_QUARTER / (60 * clock->rate);
}

static double exact_ticks(const cq_clock* clock, cq_frames frame)
{
  return clock->anchor_ticks +
         (double)(frame - clock->anchor) * ticks_per_frame(clock, clock->tempo);
}

static cq_frames frame_from(double frames)
{
  return (cq_frames)ceil(CQ_CLAMP(frames, -farthest, farthest) - frame_slack);
}

void cq_clock_init(cq_clock* clock, double rate)
{
  *clock = (cq_clock){.rate = rate,
                      .tempo = CQ_DEFAULT_TEMPO,
                      .metre = {4, 4},
                      .displaced = true,
                      .beats_per_minute = CQ_DEFAULT_TEMPO};
}

cq_moment cq_clock_moment(const cq_clock* clock, cq_frames frame)
{
  const cq_ticks ticks = llround(exact_ticks(clock, frame));
  return (cq_moment){(double)frame / clock->rate, CQ_MAX(ticks, clock->least)};
}

cq_frames cq_clock_frame(const cq_clock* clock, cq_ticks ticks)
{
  return clock->anchor +
         frame_from(((double)ticks - clock->anchor_ticks) / ticks_per_frame(clock, clock->tempo));
}

cq_frames cq_clock_frames(const cq_clock* clock, double seconds)
{
  return frame_from(seconds * clock->rate);
}

void cq_clock_interrupt(cq_clock* clock)
{
  clock->displaced = clock->displaced || cq_clock_rolls(clock);
}

cq_transport cq_clock_transport(const cq_clock* clock, cq_frames frame, cq_transport_change change)
{
  const cq_ticks song = cq_clock_moment(clock, frame).ticks - clock->offset;
  return (cq_transport){
      .change = change,
      .song = cq_clock_rolls(clock) ? song : CQ_NOWHERE,
      .bar_line = cq_floor_to(song, cq_metre_bar(clock->metre)) + clock->offset,
      .tempo = clock->tempo,
      .metre = clock->metre,
      .corrects_tempo = clock->tempo_corrected,
  };
}

cq_roll cq_clock_roll(const cq_clock* clock)
{
  return (cq_roll){clock->displaced ? CQ_TRANSPORT_LOCATE : CQ_TRANSPORT_RESUME,
                   llround(clock->song)};
}

static int32_t unit_ticks(cq_metre metre)
{
  return cq_metre_bar(metre) / metre.count;
}

// The host's tempo in quarters, at normal speed.
static double written_tempo(const cq_clock* clock, cq_dialect dialect)
{
  return clock->beats_per_minute *
         (4 / (dialect.tempo_note ? dialect.tempo_note : clock->metre.unit));
}

// Bars are all taken to be as long as the present one: hosts tell nothing of earlier metres, and a
// place must have the same position however one gets there. NAN without a bar and a beat.
static double song_by_bars(const cq_clock* clock, const cq_host_position* position,
                           cq_dialect dialect)
{
  const double unit = unit_ticks(clock->metre);
  const double whole = floor(position->bar_beat);
  return position->bar * cq_metre_bar(clock->metre) + whole * unit +
         (position->bar_beat - whole) * (dialect.quarter_fraction ? CQ_QUARTER : unit);
}

static bool dialect_fits(const cq_clock* clock, cq_frames frame, const cq_host_position* position,
                         cq_dialect dialect)
{
  const double told =
      song_by_bars(clock, position, dialect) - song_by_bars(clock, &clock->at_anchor, dialect);
  const double elapsed = (double)(frame - clock->anchor) * clock->speed *
                         ticks_per_frame(clock, written_tempo(clock, dialect));
  return fabs(told - elapsed) <= 2 * rounding_ticks;
}

// Changes dialect if the present one does not explain how far the song has rolled, and another
// does. Returns whether it did. Ardour's tempo may count any note, and it does not say which.
static bool learn_dialect(cq_clock* clock, cq_frames frame, const cq_host_position* position)
{
  static const cq_dialect of_others[] = {{0, false}, {4, true}, {4, false}};
  static const cq_dialect of_ardour[] = {{4, true}, {2, true},  {8, true},  {1, true},  {16, true},
                                         {3, true}, {32, true}, {64, true}, {128, true}};
  const cq_dialect* dialects = position->from_ardour ? of_ardour : of_others;
  const size_t count = position->from_ardour ? CQ_COUNT(of_ardour) : CQ_COUNT(of_others);
  // After a real change of tempo, the song has rolled at both tempos since the last position.
  if (dialect_fits(clock, frame, position, clock->dialect) ||
      (position->from_ardour && position->beats_per_minute != clock->beats_per_minute)) {
    return false;
  }
  for (size_t i = 0; i < count; ++i) {
    if (dialect_fits(clock, frame, position, dialects[i])) {
      clock->dialect = dialects[i];
      return true;
    }
  }
  return false;
}

static void take_tempo_and_metre(cq_clock* clock, const cq_host_position* position)
{
  if (position->beats_per_bar >= 1) {
    clock->metre.count = (uint8_t)lround(CQ_MIN(position->beats_per_bar, UINT8_MAX));
  }
  if (position->beat_unit >= 1) {
    clock->metre.unit = (uint8_t)lround(CQ_MIN(position->beat_unit, 64));
  }
  if (position->beats_per_minute > 0) {
    clock->beats_per_minute = position->beats_per_minute;
  }
  clock->speed = fmax(or_else(position->speed, clock->speed), 0);
  const double tempo =
      written_tempo(clock, clock->dialect) * (cq_clock_rolls(clock) ? clock->speed : 1);
  clock->tempo = (float)CQ_CLAMP(tempo, CQ_SLOWEST_TEMPO, CQ_FASTEST_TEMPO);
}

// The song position, from as much as the host gives.
static double read_song(const cq_clock* clock, const cq_host_position* position, double expected,
                        bool jumped)
{
  const double by_frame =
      position->frame * ticks_per_frame(clock, written_tempo(clock, clock->dialect));
  const double guess = jumped ? by_frame : expected;
  cq_host_position full = *position;
  if (isnan(full.bar)) {
    full.bar = 0;
    const double in_bar = song_by_bars(clock, &full, clock->dialect);
    full.bar = round((guess - in_bar) / cq_metre_bar(clock->metre));
  }
  const double song = or_else(song_by_bars(clock, &full, clock->dialect), guess);

  // In a song of one tempo, frames tell the same as bars and beats without their rounding.
  const double exact = fabs(by_frame - song) <= rounding_ticks ? by_frame : song;
  return CQ_CLAMP(exact, -farthest, farthest);
}

static cq_transport_change name_change(const cq_clock* before, bool rolls, bool jumped, bool back)
{
  const bool rolled = cq_clock_rolls(before);
  if (!rolls && (rolled || !before->told)) {
    return CQ_TRANSPORT_STOP;
  }
  if (jumped) {
    return rolled && back && !before->displaced ? CQ_TRANSPORT_LOOP : CQ_TRANSPORT_LOCATE;
  }
  if (rolls && !rolled) {
    return before->displaced ? CQ_TRANSPORT_LOCATE : CQ_TRANSPORT_RESUME;
  }
  return CQ_TRANSPORT_UPDATE;
}

bool cq_clock_follow(cq_clock* clock, cq_frames frame, const cq_host_position* position,
                     cq_transport_change* change)
{
  const cq_clock before = *clock;
  const double now = exact_ticks(clock, frame);
  const double expected_song = cq_clock_rolls(clock) ? now - (double)clock->offset : clock->song;
  const double expected_frame = clock->host_frame + (double)(frame - clock->told_at) * clock->speed;
  const double leap = position->frame - expected_frame;
  bool jumped = fabs(leap) > jitter_seconds * clock->rate;

  if (position->from_ardour && !clock->dialect.quarter_fraction) {
    clock->dialect = (cq_dialect){4, true};
  }
  const bool learnt = cq_clock_rolls(clock) && !jumped && learn_dialect(clock, frame, position);
  clock->tempo_corrected = learnt && position->from_ardour;
  take_tempo_and_metre(clock, position);
  clock->song = read_song(clock, position, expected_song, jumped);

  const bool rolls = cq_clock_rolls(clock);
  const bool same_metre = cq_metre_equals(clock->metre, before.metre);
  const double error = clock->song - expected_song;
  const double step =
      CQ_MIN(CQ_QUARTER, CQ_MIN(unit_ticks(clock->metre), unit_ticks(before.metre)));
  if (isnan(leap)) {
    jumped = same_metre && !learnt && fabs(error) > step / 2;
  }
  *change = name_change(&before, rolls, jumped, or_else(leap, error) < 0);
  clock->told = true;
  clock->told_at = frame;
  clock->host_frame = or_else(position->frame, expected_frame);
  clock->displaced = !rolls && (jumped || before.displaced);

  const bool adrift = rolls && fabs(error) * cq_seconds_per_tick(clock->tempo) > jitter_seconds;
  if (*change == CQ_TRANSPORT_UPDATE && clock->tempo == before.tempo && same_metre && !adrift) {
    return false;
  }

  // While the song rolls on, an error moves the clock, so that what is cued stays on the song's
  // beats. Any whole beats of the error move the offset instead, and with it the bar line.
  if (rolls) {
    clock->offset = *change == CQ_TRANSPORT_UPDATE
                        ? clock->offset - llround(floor(error / step + longest_wait) * step)
                        : llround(now - clock->song);
  }
  clock->least = cq_clock_moment(&before, frame).ticks;
  clock->anchor = frame;
  clock->anchor_ticks = rolls ? clock->song + (double)clock->offset : now;
  clock->at_anchor = *position;
  return true;
}
