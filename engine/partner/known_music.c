#include "partner/known_music.h"

#include "memory/journal/takes.h"

enum {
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
    pass->replays = cq_journal_holds(journal, &pass->last);
  } else if (event->type == CQ_EVENT_TRANSPORT && event->transport.change != CQ_TRANSPORT_UPDATE) {
    *pass = (cq_pass){0};
  } else if (event->type == CQ_EVENT_COMMAND &&
             (event->command.id == CQ_COMMAND_FILL || event->command.id == CQ_COMMAND_VARY)) {
    pass->rewrites = true;
    pass->varies = event->command.id == CQ_COMMAND_VARY;
  }
}

// Where a take's first and last notes lie in the song.
typedef struct {
  bool known; // It was played while the song rolled, and has been perceived to its end
  cq_ticks first;
  cq_ticks last;
} extent;

static extent extent_of(const cq_takes* takes, size_t index)
{
  const cq_stored_take* take = index < takes->span_count ? takes->spans[index].take : NULL;
  if (!take || take->origin != CQ_ORIGIN_PLAYED || take->annotations->song == CQ_NOWHERE ||
      take->perceived < take->count) {
    return (extent){0};
  }
  return (extent){true, take->annotations->song, take->annotations[take->count - 1].song};
}

// Of the latest takes that follow one another through the song, the first that reaches a place.
static size_t take_of_last_pass(const cq_takes* takes, cq_ticks song)
{
  size_t first = takes->span_count;
  for (cq_ticks next_start = CQ_NEVER; first; --first) {
    const extent take = extent_of(takes, first - 1);
    if (!take.known || take.last < song || take.last > next_start) {
      break;
    }
    next_start = take.first;
  }
  return first;
}

// The take that was played next, if that lies further on. Otherwise the song was recorded out of
// order, and it is the nearest that does.
static size_t take_after(const cq_takes* takes, size_t index)
{
  const cq_ticks end = extent_of(takes, index).last;
  size_t best = takes->span_count;
  cq_ticks nearest = CQ_NEVER;
  for (size_t i = 0; i < takes->span_count; ++i) {
    const extent take = extent_of(takes, i);
    if (take.known && take.first > end && i == index + 1) {
      return i;
    }
    if (take.known && take.first > end && take.first <= nearest) {
      nearest = take.first;
      best = i;
    }
  }
  return best;
}

// A take has a timeline of its own, which is moved so that its bar lines fall on the grid's.
static size_t copy_take(const cq_stored_take* take, const cq_grid* grid, cq_ticks origin,
                        cq_ticks from, cq_heard* notes, size_t most)
{
  size_t first = 0;
  for (size_t end = take->count; first < end;) {
    const size_t middle = (first + end) / 2;
    if (take->annotations[middle].song < from - origin - EARLY) {
      first = middle + 1;
    } else {
      end = middle;
    }
  }
  if (first == take->count) {
    return 0;
  }
  const cq_note* note = &take->notes[first];
  const cq_ticks bar = cq_metre_bar(grid->metre);
  const cq_ticks bar_line = origin + take->annotations[first].song - note->deviation - note->in_bar;
  const cq_ticks shift = cq_grid_next(grid, bar_line - bar / 2, bar) - (note->onset - note->in_bar);
  size_t count = 0;
  for (size_t i = first; i < take->count && count < most; ++i) {
    notes[count] = cq_percept_heard(take->annotations[i].percept, &take->notes[i]);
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
  const cq_takes* takes = cq_journal_takes(journal);
  size_t take = pass->rewrites ? take_of_last_pass(takes, from - origin - EARLY)
                               : cq_journal_find(journal, &pass->last);
  size_t count = 0;
  for (int i = 0; i < MOST_TAKES && count < most && extent_of(takes, take).known; ++i) {
    count += copy_take(takes->spans[take].take, grid, origin,
                       count ? notes[count - 1].note.onset : from, notes + count, most - count);
    take = take_after(takes, take);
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
