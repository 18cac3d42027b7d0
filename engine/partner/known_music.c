#include "partner/known_music.h"

enum {
  LONGEST_GAP_BARS = 16,   // A longer rest gets an answer of the usual length
  MOST_TAKES = 32,         // That are followed, one after another
  EARLY = CQ_QUARTER / 8,  // A note that is struck this early is still on its beat
  SPREAD = CQ_QUARTER / 4, // Keys that are this close are one chord
};

void cq_pass_hear(cq_pass* pass, const cq_journal* journal, const cq_live* live,
                  const cq_event* event)
{
  if (event->type == CQ_EVENT_KEY_DOWN) {
    pass->last = (cq_played){.note = {.channel = event->key.channel,
                                      .pitch = event->key.pitch,
                                      .velocity = event->key.velocity},
                             .song = cq_live_song(live, event->at.ticks)};
    pass->replays = pass->last.song != CQ_NOWHERE && cq_journal_holds(journal, &pass->last);
  } else if (event->type == CQ_EVENT_TRANSPORT && event->transport.change != CQ_TRANSPORT_UPDATE) {
    *pass = (cq_pass){0};
  } else if (event->type == CQ_EVENT_COMMAND &&
             (event->command.id == CQ_COMMAND_FILL || event->command.id == CQ_COMMAND_VARY)) {
    pass->rewrites = true;
    pass->varies = event->command.id == CQ_COMMAND_VARY;
  }
}

static bool is_in_song(const cq_journal* journal, size_t take)
{
  const cq_take found = cq_journal_take(journal, take);
  return found.origin == CQ_ORIGIN_PLAYED && found.song != CQ_NOWHERE &&
         cq_journal_perceived(journal, take) == found.count;
}

static cq_ticks last_song(const cq_journal* journal, size_t take)
{
  return cq_journal_song(journal, take, cq_journal_take(journal, take).count - 1);
}

// Of the latest takes that follow one another through the song, the first that reaches a place in
// it.
static size_t take_of_last_pass(const cq_journal* journal, cq_ticks song)
{
  const size_t count = cq_journal_take_count(journal);
  size_t first = count;
  while (first && is_in_song(journal, first - 1) && last_song(journal, first - 1) >= song &&
         (first == count || last_song(journal, first - 1) <= cq_journal_song(journal, first, 0))) {
    --first;
  }
  return first;
}

// The one that was played next, if that lies further on. Otherwise the song was recorded out of
// order, and it is the nearest that does.
static size_t take_after(const cq_journal* journal, size_t take)
{
  const size_t count = cq_journal_take_count(journal);
  const cq_ticks end = last_song(journal, take);
  size_t best = count;
  for (size_t i = 0; i < count; ++i) {
    if (is_in_song(journal, i) && cq_journal_song(journal, i, 0) > end) {
      if (i == take + 1) {
        return i;
      }
      best = best == count || cq_journal_song(journal, i, 0) <= cq_journal_song(journal, best, 0)
                 ? i
                 : best;
    }
  }
  return best;
}

static size_t first_note_from(const cq_journal* journal, size_t take, cq_ticks song)
{
  size_t low = 0;
  for (size_t high = cq_journal_take(journal, take).count; low < high;) {
    const size_t middle = low + (high - low) / 2;
    if (cq_journal_song(journal, take, middle) < song) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

// A take has a timeline of its own, which is moved so that its bar lines fall on the grid's.
static size_t copy_take(const cq_journal* journal, size_t take, const cq_grid* grid,
                        cq_ticks origin, cq_ticks from, cq_heard* notes, size_t most)
{
  const cq_take whole = cq_journal_take(journal, take);
  const size_t first = first_note_from(journal, take, from - origin - EARLY);
  if (first == whole.count) {
    return 0;
  }
  const cq_note* note = &whole.notes[first];
  const cq_ticks bar = cq_metre_bar(grid->metre);
  const cq_ticks bar_line =
      origin + cq_journal_song(journal, take, first) - note->deviation - note->in_bar;
  const cq_ticks shift = cq_grid_next(grid, bar_line - bar / 2, bar) - (note->onset - note->in_bar);
  size_t count = 0;
  for (size_t i = first; i < whole.count && count < most; ++i) {
    notes[count] = cq_journal_heard(journal, take, i);
    notes[count].note.onset += shift;
    count += notes[count].note.onset >= from;
  }
  return count;
}

size_t cq_known_music(const cq_pass* pass, const cq_journal* journal, const cq_live* live,
                      const cq_grid* grid, cq_ticks from, cq_heard* notes, size_t most)
{
  const cq_ticks origin = cq_live_song_origin(live, grid);
  if (origin == CQ_NOWHERE || cq_live_follows_player(live) || !(pass->replays || pass->rewrites)) {
    return 0;
  }
  size_t take = pass->rewrites ? take_of_last_pass(journal, from - origin - EARLY)
                               : cq_journal_find(journal, &pass->last);
  size_t count = 0;
  for (int i = 0; i < MOST_TAKES && count < most && take < cq_journal_take_count(journal) &&
                  is_in_song(journal, take);
       ++i) {
    count += copy_take(journal, take, grid, origin, count ? notes[count - 1].note.onset : from,
                       notes + count, most - count);
    take = take_after(journal, take);
  }
  return count;
}

cq_ticks cq_known_re_entry(const cq_pass* pass, const cq_journal* journal, const cq_live* live,
                           const cq_grid* grid)
{
  cq_heard next;
  const bool known =
      pass->replays && cq_live_is_rolling(live) &&
      cq_known_music(pass, journal, live, grid,
                     cq_live_song_origin(live, grid) + pass->last.song + SPREAD, &next, 1);
  return known ? next.note.onset : CQ_NEVER;
}

bool cq_fit_into_gap(cq_turn* turn, cq_schedule* schedule, cq_ticks re_entry)
{
  if (re_entry == CQ_NEVER) {
    return true;
  }
  const double overdue =
      cq_live_seconds_at(schedule->live, &turn->grid, re_entry) + CQ_LEAD_SECONDS;
  const cq_ticks bar = cq_metre_bar(turn->grid.metre);
  const cq_ticks beat = cq_metre_beat(turn->grid.metre);
  const cq_ticks gap = cq_grid_next(&turn->grid, re_entry - beat + 1, beat) - turn->start;
  if (schedule->live->now.seconds >= overdue || gap > LONGEST_GAP_BARS * bar) {
    return true;
  }
  if (gap < bar) {
    cq_schedule_wake_at(schedule, overdue + CQ_MOMENT_SECONDS);
    return false;
  }
  if (!turn->length || turn->length >= gap) {
    turn->length = gap;
    turn->ending = CQ_ENDING_OPEN;
  }
  return true;
}
