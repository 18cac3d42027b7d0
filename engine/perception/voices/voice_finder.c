#include "perception/voices/voice_finder.h"

#include "consequent/base.h"

#include <math.h>
#include <string.h>

// All in milliseconds.
enum {
  GROUP_WINDOW = 40,         // The thesis's, from one note to the next
  LONGEST_ROLL = 160,        // From a rolled chord's first note to its last
  REVISION_WINDOW = 2000,    // How long a choice stays open
  LONGEST_SILENCE = 1 << 24, // Longer than any note, and far short of the clock's wrap
};

enum {
  LARGEST_GROUP = CQ_HEARD_QUEUE_SIZE - 1
};

// One player's share of a group: the notes that get a strand each, from the top down.
typedef struct {
  cq_onset_group group;
  uint8_t places[CQ_STRANDS];
} player_share;

void cq_voice_finder_init(cq_voice_finder* finder)
{
  memset(finder, 0, offsetof(cq_voice_finder, players));
}

void cq_voice_finder_copy(cq_voice_finder* to, const cq_voice_finder* from)
{
  memcpy(to, from, offsetof(cq_voice_finder, players));
  for (unsigned channel = 0; channel < CQ_CHANNELS; ++channel) {
    if (from->channels >> channel & 1U) {
      to->players[channel] = from->players[channel];
    }
  }
}

static uint8_t place_of(uint32_t number)
{
  return number % CQ_HEARD_QUEUE_SIZE;
}

static const cq_note* note_at(const cq_voice_finder* finder, uint32_t number)
{
  return &finder->queue.notes[place_of(number)].note;
}

static double milliseconds(cq_ticks ticks, const cq_note* note)
{
  return 1000 * (double)ticks * cq_seconds_per_tick(note->tempo);
}

static uint32_t group_end(const cq_voice_finder* finder, uint32_t first)
{
  return first + finder->places[place_of(first)].group_size;
}

// A bit for each channel in a group.
static unsigned channels_of(const cq_voice_finder* finder, uint32_t first)
{
  unsigned channels = 0;
  for (uint32_t n = first; n != group_end(finder, first); ++n) {
    channels |= 1U << note_at(finder, n)->channel;
  }
  return channels;
}

static void gather(const cq_voice_finder* finder, uint32_t first, unsigned channel,
                   player_share* share)
{
  share->group.count = 0;
  for (uint32_t n = first; n != group_end(finder, first); ++n) {
    const cq_voice_place* place = &finder->places[place_of(n)];
    if (note_at(finder, n)->channel == channel && place->above == place_of(n)) {
      share->group.strikes[place->rank] = place->strike;
      share->places[place->rank] = place_of(n);
      ++share->group.count;
    }
  }
}

// The best reading's strands for a share whose first note has this number.
static void strands_of(const cq_voice_player* player, uint32_t number, const player_share* share,
                       uint8_t* strands)
{
  for (unsigned i = 0; i < share->group.count; ++i) {
    strands[i] = cq_strand_search_choice(&player->search, number + i).strand;
  }
}

// How the player's strands move in all the unsettled groups.
static cq_hand_chords look_ahead(const cq_voice_finder* finder, unsigned channel)
{
  const cq_voice_player* player = &finder->players[channel];
  cq_hand_chords ahead = player->chords;
  uint32_t number = player->settled;
  for (uint32_t n = finder->queue.settled; n != finder->grouped; n = group_end(finder, n)) {
    player_share share;
    uint8_t strands[CQ_STRANDS];
    gather(finder, n, channel, &share);
    if (share.group.count) {
      strands_of(player, number, &share, strands);
      cq_hand_chords_hear(&ahead, &share.group, strands);
      number += share.group.count;
    }
  }
  return ahead;
}

// Takes the number of the voice that has been silent longest. Returns it plus one.
static uint8_t new_voice(cq_voice_finder* finder)
{
  unsigned oldest = 0;
  for (unsigned voice = 1; voice < CQ_MOST_VOICES; ++voice) {
    oldest = finder->voice_used[voice] < finder->voice_used[oldest] ? voice : oldest;
  }
  for (unsigned channel = 0; channel < CQ_CHANNELS; ++channel) {
    for (unsigned i = 0; (finder->channels >> channel & 1U) && i < CQ_STRANDS; ++i) {
      uint8_t* voice = &finder->players[channel].voices[i];
      *voice = *voice == oldest + 1 ? 0 : *voice;
    }
  }
  return (uint8_t)(oldest + 1);
}

// A chord keeps its voice when another finger comes to the top.
static void inherit_voice(cq_voice_player* player, const player_share* share,
                          const uint8_t* strands, const uint8_t* tops, unsigned top)
{
  const uint8_t strand = strands[top];
  if (player->voices[strand] && player->tops[strand] == strand) {
    return;
  }
  for (unsigned i = top; i < share->group.count && tops[i] == top; ++i) {
    const uint8_t old = player->tops[strands[i]];
    const uint8_t* found = memchr(strands, old, share->group.count);
    const bool free =
        found ? tops[found - strands] == top
              : cq_since(player->chords.releases[old], share->group.strikes[0].onset) >= 0 &&
                    (player->chords.in_chord >> old & 1U);
    if (old != strand && player->voices[old] && free) {
      const uint8_t ended = player->voices[strand];
      player->voices[strand] = player->voices[old];
      player->starting[strand] = player->starting[old];
      player->voices[old] = ended;
      player->starting[old] = true;
      return;
    }
  }
}

static void settle_share(cq_voice_finder* finder, unsigned channel)
{
  cq_voice_player* player = &finder->players[channel];
  player_share share;
  uint8_t strands[CQ_STRANDS];
  uint8_t tops[CQ_STRANDS];
  gather(finder, finder->queue.settled, channel, &share);
  strands_of(player, player->settled, &share, strands);
  const cq_hand_chords ahead = cq_hand_chords_possible(&player->chords, &share.group)
                                   ? look_ahead(finder, channel)
                                   : player->chords;
  cq_hand_chords_hear(&player->chords, &share.group, strands);
  cq_hand_chords_find(&player->chords, &ahead, &share.group, strands, tops);
  for (unsigned i = 0; i < share.group.count; ++i) {
    if (cq_strand_search_choice(&player->search, player->settled).starts) {
      player->starting[strands[i]] = true;
      player->tops[strands[i]] = strands[i];
    }
    cq_strand_search_settle(&player->search, player->settled++);
  }
  for (unsigned i = 0; i < share.group.count; ++i) {
    cq_heard* heard = &finder->queue.notes[share.places[i]];
    uint8_t* voice = &player->voices[strands[tops[i]]];
    heard->under_chord = tops[i] != i;
    if (!heard->under_chord) {
      inherit_voice(player, &share, strands, tops, i);
    }
    heard->voice_start = !heard->under_chord && (!*voice || player->starting[strands[i]]);
    player->starting[strands[i]] &= heard->under_chord;
    *voice = *voice ? *voice : new_voice(finder);
    heard->voice = *voice - 1;
    finder->voice_used[heard->voice] = ++finder->uses;
    player->tops[strands[i]] = strands[tops[i]];
  }
}

static void settle_group(cq_voice_finder* finder)
{
  const uint32_t first = finder->queue.settled;
  for (unsigned channel = 0, left = channels_of(finder, first); left; ++channel, left >>= 1U) {
    if (left & 1U) {
      settle_share(finder, channel);
    }
  }
  for (uint32_t n = first; n != group_end(finder, first); ++n) {
    const uint8_t above = finder->places[place_of(n)].above;
    if (above != place_of(n)) {
      cq_heard* heard = cq_heard_queue_at(&finder->queue, n);
      heard->voice = finder->queue.notes[above].voice;
      heard->voice_start = false;
      heard->under_chord = true;
    }
  }
  finder->queue.settled = group_end(finder, first);
}

// Whether one key was up before the other went down, as with a grace note.
static bool in_turn(const cq_note* a, const cq_note* b)
{
  return cq_note_start(a) + a->length * 2 / 3 < cq_note_start(b) ||
         cq_note_start(b) + b->length * 2 / 3 < cq_note_start(a);
}

// Ranks a player's notes in the open group. Drums, grace notes, doublings and notes beyond ten
// fingers get no strand, but join the note above.
static void rank(cq_voice_finder* finder, unsigned channel)
{
  uint8_t order[LARGEST_GROUP];
  unsigned count = 0;
  const cq_heard* notes = finder->queue.notes;
  for (uint32_t n = finder->queue.heard; n-- != finder->grouped;) {
    if (note_at(finder, n)->channel == channel) {
      unsigned i = count++;
      for (; i && notes[order[i - 1]].note.pitch < note_at(finder, n)->pitch; --i) {
        order[i] = order[i - 1];
      }
      order[i] = place_of(n);
    }
  }
  // With more notes than there are voices, every player gets an equal share.
  unsigned most = CQ_STRANDS;
  if (finder->queue.heard - finder->grouped > CQ_MOST_VOICES) {
    unsigned players = 1;
    for (unsigned left = channels_of(finder, finder->grouped); (left &= left - 1);) {
      ++players;
    }
    most = CQ_MIN(most, CQ_MOST_VOICES / players);
  }
  uint8_t ranked = 0;
  uint8_t above = 0;
  for (unsigned i = 0; i < count; ++i) {
    const cq_note* note = &notes[order[i]].note;
    const bool joins =
        i && (cq_note_is_drum(note) || ranked == most || note->pitch == notes[above].note.pitch ||
              in_turn(note, &notes[above].note));
    cq_voice_place* place = &finder->places[order[i]];
    above = place->above = joins ? above : order[i];
    place->rank = joins ? 0 : ranked++;
    place->strike = cq_strike_of(note, finder->onset);
    if (cq_note_is_drum(note)) {
      place->strike.release = finder->onset + 1;
    }
  }
}

static void search_share(cq_voice_finder* finder, unsigned channel)
{
  cq_voice_player* player = &finder->players[channel];
  if (!(finder->channels >> channel & 1U)) {
    finder->channels |= (uint16_t)(1U << channel);
    memset(player, 0, sizeof *player);
    cq_strand_search_init(&player->search);
  }
  player_share share;
  cq_onset_group* group = &share.group;
  rank(finder, channel);
  gather(finder, finder->grouped, channel, &share);
  while (player->search.notes + group->count - player->settled > CQ_OPEN_CHOICES) {
    settle_group(finder);
  }
  cq_strand_search_begin(&player->search, group);
  for (group->index = 0; group->index < group->count; ++group->index) {
    cq_strand_move moves[CQ_MOST_STRAND_MOVES];
    const size_t count = cq_strand_search_propose(&player->search, group, &finder->figures,
                                                  cq_strand_weights, moves);
    cq_strand_search_advance(&player->search, group, &finder->figures, moves, count);
  }
}

static void close_group(cq_voice_finder* finder)
{
  const uint32_t first = finder->grouped;
  finder->places[place_of(first)].group_size = (uint8_t)(finder->queue.heard - first);
  for (unsigned channel = 0, left = channels_of(finder, first); left; ++channel, left >>= 1U) {
    if (left & 1U) {
      search_share(finder, channel);
    }
  }
  finder->grouped = finder->queue.heard;
}

static bool joins_group(const cq_voice_finder* finder, const cq_note* note)
{
  const cq_note* first = note_at(finder, finder->grouped);
  const cq_note* last = note_at(finder, finder->queue.heard - 1);
  if (finder->queue.heard - finder->grouped == LARGEST_GROUP) {
    return false;
  }
  const cq_ticks apart = cq_note_start(note) - cq_note_start(last);
  return note->onset == last->onset ||
         (milliseconds(apart, note) <= GROUP_WINDOW && last->channel == note->channel &&
          !in_turn(last, note) && milliseconds(note->onset - first->onset, note) <= LONGEST_ROLL);
}

// Whether the oldest unsettled group has nothing to wait for.
static bool is_due(const cq_voice_finder* finder)
{
  const uint32_t first = finder->queue.settled;
  const cq_voice_place* place = &finder->places[place_of(first)];
  return cq_heard_queue_is_full(&finder->queue) ||
         cq_since(place->strike.onset, finder->onset) >= REVISION_WINDOW ||
         (place->group_size == 1 &&
          finder->players[note_at(finder, first)->channel].search.count == 1);
}

void cq_voice_finder_hear(cq_voice_finder* finder, const cq_heard* heard)
{
  cq_heard_queue* queue = &finder->queue;
  if (queue->heard != finder->grouped && !joins_group(finder, &heard->note)) {
    close_group(finder);
  }
  if (finder->channels || queue->heard) {
    const cq_note* last = note_at(finder, queue->heard - 1);
    const double passed = milliseconds(heard->note.onset - last->onset, last);
    finder->clock += CQ_CLAMP(passed, 0, LONGEST_SILENCE);
  }
  if (queue->heard == finder->grouped) {
    // No two groups share a time, however fast the tempo.
    finder->onset += (uint32_t)CQ_MAX(cq_since(finder->onset, (uint32_t)llround(finder->clock)), 1);
  }
  cq_heard_queue_push(queue, heard);
  while (queue->settled != finder->grouped && is_due(finder)) {
    settle_group(finder);
  }
}

void cq_voice_finder_flush(cq_voice_finder* finder)
{
  if (finder->queue.heard != finder->grouped) {
    close_group(finder);
  }
  while (finder->queue.settled != finder->grouped) {
    settle_group(finder);
  }
}

bool cq_voice_finder_next(cq_voice_finder* finder, cq_heard* heard)
{
  return cq_heard_queue_next(&finder->queue, heard);
}
